package output

import (
	"bufio"
	"cmp"
	"fmt"
	"strings"

	"tf-inventory/internal/terminal"
	"tf-inventory/inventory"
)

// Table writes each host with its address and groups.
func Table(w *bufio.Writer, style terminal.Style, inv *inventory.Inventory) {
	rows := [][]terminal.Cell{
		{cell(terminal.Bold, "HOST"), cell(terminal.Bold, "ADDRESS"), cell(terminal.Bold, "GROUPS")},
	}
	for _, h := range inv.Hosts {
		rows = append(rows, []terminal.Cell{
			{
				Text: h.Name,
			},
			{Text: cmp.Or(h.Address(), "-")},
			cell(terminal.Dim, strings.Join(groupNames(h.AllGroups()), " ")),
		})
	}
	style.Rows(w, "", rows)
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
