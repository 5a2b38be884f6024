package output

import (
	"bufio"
	"cmp"
	"fmt"
	"strings"

	"tf-inventory/internal/diff"
	"tf-inventory/internal/terminal"
)

// Comparison is the result of --diff.
type Comparison struct {
	Differs bool          `json:"differs"`
	Before  string        `json:"before"`
	After   string        `json:"after"`
	Changes []diff.Change `json:"changes"`
	// IgnoredGroups are the groups that a static inventory does not have.
	IgnoredGroups []string `json:"ignored_groups,omitempty"`
	// CouldBeExact is set where --exact would compare more.
	CouldBeExact bool `json:"-"`
}

// Write writes the comparison for people.
func (c Comparison) Write(w *bufio.Writer, style terminal.Style) {
	fmt.Fprintln(w, style.Paint(terminal.Bold, "--- "+c.Before))
	fmt.Fprintln(w, style.Paint(terminal.Bold, "+++ "+c.After))
	counts := map[diff.Kind]int{}
	for _, change := range c.Changes {
		counts[change.Kind]++
		sign, colour := "~", terminal.Yellow
		switch change.Kind {
		case diff.Added:
			sign, colour = "+", terminal.Green
		case diff.Removed:
			sign, colour = "-", terminal.Red
		case diff.Recreated:
			sign = "!"
		}
		subject := cmp.Or(change.Host, "group "+change.Group)
		fmt.Fprintln(w, style.Paint(colour, fmt.Sprintf("%s %s %s", sign, subject, change.Kind)))
		style.Rows(w, "    ", changeRows(change))
	}
	var parts []string
	for _, kind := range []diff.Kind{diff.Added, diff.Removed, diff.Recreated, diff.Changed} {
		if counts[kind] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[kind], kind))
		}
	}
	if len(c.IgnoredGroups) > 0 {
		label := cell(terminal.Dim, "not compared, since the file does not have them:")
		fmt.Fprintln(w, style.Message(label, strings.Join(c.IgnoredGroups, " ")))
	}
	if c.CouldBeExact {
		fmt.Fprintln(w, style.Paint(terminal.Dim, "variables and child groups were not compared; --exact does that"))
	}
	fmt.Fprintln(w, cmp.Or(strings.Join(parts, ", "), "no differences"))
}

func changeRows(change diff.Change) [][]terminal.Cell {
	var rows [][]terminal.Cell
	for _, f := range change.Fields {
		before, after := cmp.Or(f.Before, "none"), cmp.Or(f.After, "none")
		if f.Unknown {
			after = "(known after apply)"
		}
		text := before + " -> " + after
		if f.IsTemplateOnOneSide {
			text = before + " (a template on one side, and text on the other)"
		}
		switch change.Kind {
		case diff.Added:
			text = after
		case diff.Removed:
			text = before
		}
		rows = append(rows, []terminal.Cell{{Text: f.Name}, {Text: text}})
	}
	if len(change.Joined) > 0 {
		rows = append(rows, []terminal.Cell{{Text: "joins"}, {Text: strings.Join(change.Joined, " ")}})
	}
	if len(change.Left) > 0 {
		rows = append(rows, []terminal.Cell{{Text: "leaves"}, {Text: strings.Join(change.Left, " ")}})
	}
	return rows
}
