package output

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	for _, h := range inv.Hosts {
		address := terminal.Cell{Text: cmp.Or(h.Address(), "-")}
		if style.IsTerminal {
			address = addressWithRoute(h, connections.JumpOf(h))
		}
		groups := slices.DeleteFunc(
			inventory.GroupNames(h.AllGroups()),
			func(name string) bool { return slices.Contains(shared, name) },
		)
		rows = append(rows, []terminal.Cell{{Text: h.Name}, address, cell(terminal.Dim, strings.Join(groups, " "))})
	}
	style.Rows(w, "", rows)
	if len(shared) > 0 {
		label := cell(terminal.Dim, fmt.Sprintf("All %d hosts are in", len(inv.Hosts)))
		fmt.Fprintln(w, "\n"+style.Message(label, strings.Join(shared, " ")))
	}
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
	if h.Machine != nil && h.Machine.Status == "stopped" {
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
