package output

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/terminal"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

// Table writes each host with its address and groups. A terminal also gets what only people need.
func Table(w *bufio.Writer, style terminal.Style, inv *inventory.Inventory, connections *connect.Connections) {
	var shared []string
	if style.IsTerminal {
		shared = groupsOfEveryHost(inv)
	}
	rows := [][]terminal.Cell{
		{cell(terminal.Bold, "HOST"), cell(terminal.Bold, "ADDRESS"), cell(terminal.Bold, "GROUPS")},
	}
	if inv.HasChanges() {
		rows[0] = slices.Insert(rows[0], 2, cell(terminal.Bold, "CHANGE"))
		shared = slices.DeleteFunc(shared, isChangeGroup)
	}
	for _, h := range inv.Hosts {
		address := terminal.Cell{Text: cmp.Or(h.Address(), "-")}
		if style.IsTerminal {
			address = addressWithRoute(h, connections.JumpOf(h))
		}
		groups := slices.DeleteFunc(inventory.GroupNames(h.AllGroups()), func(name string) bool {
			return slices.Contains(shared, name) || inv.HasChanges() && isChangeGroup(name)
		})
		row := []terminal.Cell{{Text: h.Name}, address, cell(terminal.Dim, strings.Join(groups, " "))}
		if inv.HasChanges() {
			row = slices.Insert(row, 2, changeCell(h))
		}
		rows = append(rows, row)
	}
	style.Rows(w, "", rows)
	if len(shared) > 0 {
		label := cell(terminal.Dim, fmt.Sprintf("All %d hosts are in", len(inv.Hosts)))
		fmt.Fprintln(w, "\n"+style.Message(label, strings.Join(shared, " ")))
	}
	if len(inv.Gone) > 0 {
		names := lo.Map(inv.Gone, func(m *inventory.Machine, _ int) string { return m.HostName })
		fmt.Fprintln(w, "\n"+style.Message(cell(terminal.Dim, "Gone:"), strings.Join(names, " ")))
	}
}

func isChangeGroup(name string) bool { return slices.Contains(inventory.ChangeGroups, name) }

func changeCell(h *inventory.Host) terminal.Cell {
	if h.Machine == nil {
		return cell(terminal.Dim, "-")
	}
	colours := map[string]terminal.Colour{
		"new": terminal.Green, "leaving": terminal.Red, "updated": terminal.Yellow, "kept": terminal.Dim,
	}
	kind := string(h.Machine.Change.Kind)
	return cell(colours[kind], kind)
}

func groupsOfEveryHost(inv *inventory.Inventory) []string {
	var shared []string
	for _, g := range inv.Groups {
		if len(inv.Hosts) > 1 && len(g.AllHosts()) == len(inv.Hosts) {
			shared = append(shared, g.Name)
		}
	}
	return shared
}

func addressWithRoute(h *inventory.Host, jump *connect.Jump) terminal.Cell {
	address := terminal.Cell{Text: cmp.Or(h.Address(), "-")}
	if jump != nil {
		address.Text += " via " + cmp.Or(jump.Host, jump.Address)
	}
	if h.IsStopped() {
		address = cell(terminal.Yellow, address.Text+" (stopped)")
	}
	return address
}

func cell(colour terminal.Colour, text string) terminal.Cell {
	return terminal.Cell{Text: text, Colour: colour}
}

// Graph writes the tree of groups in the form of `ansible-inventory --graph`.
func Graph(w *bufio.Writer, style terminal.Style, inv *inventory.Inventory) {
	var write func(g *inventory.Group, indent string)
	write = func(g *inventory.Group, indent string) {
		fmt.Fprintln(w, indent+"--"+style.Paint(terminal.Bold, "@"+g.Name+":"))
		for _, child := range g.Children {
			write(child, indent+"  |")
		}
		for _, h := range g.Hosts {
			fmt.Fprintln(w, indent+"  |--"+terminal.Safe(h.Name))
		}
	}
	fmt.Fprintln(w, style.Paint(terminal.Bold, "@all:"))
	for _, g := range append([]*inventory.Group{inv.Group("ungrouped")}, topGroups(inv)...) {
		write(g, "  |")
	}
}
