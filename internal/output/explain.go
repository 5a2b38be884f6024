package output

import (
	"bufio"
	"fmt"

	"tf-inventory/internal/terminal"
	"tf-inventory/inventory/report"
)

// Verdicts writes what became of each object.
func Verdicts(w *bufio.Writer, style terminal.Style, verdicts []report.Verdict, withSource bool) {
	var rows [][]terminal.Cell
	for _, v := range verdicts {
		row := []terminal.Cell{{Text: v.Address}, cell(terminal.Dim, "no host"), cell(terminal.Dim, v.Reason)}
		if v.Host != nil {
			row[1], row[2] = cell(terminal.Green, "host "+v.Host.Name), cell(terminal.Yellow, v.Reason)
		}
		// A terminal has little room, so the reason follows its verdict closely.
		if style.IsTerminal && v.Reason != "" {
			row = []terminal.Cell{row[0], cell(row[2].Colour, row[1].Text+": "+v.Reason)}
		}
		if withSource {
			row = append([]terminal.Cell{{Text: v.Source}}, row...)
		}
		rows = append(rows, row)
	}
	style.Rows(w, "", rows)
}

// Explanation writes where everything about one host came from.
func Explanation(w *bufio.Writer, style terminal.Style, name string, e report.Explanation, live []report.Cause) {
	section := func(title string, causes []report.Cause, hasValues bool) {
		if len(causes) == 0 {
			return
		}
		fmt.Fprintln(w, style.Paint(terminal.Bold, title))
		var rows [][]terminal.Cell
		for _, c := range causes {
			row := []terminal.Cell{{Text: c.Subject}, {Text: c.Value}, cell(terminal.Dim, c.Because)}
			if c.Failed {
				row[1].Colour, row[2].Colour = terminal.Yellow, terminal.Yellow
			}
			if !hasValues {
				row = []terminal.Cell{row[0], row[2]}
			}
			rows = append(rows, row)
		}
		style.Rows(w, "  ", rows)
	}
	section(name, e.Facts, true)
	section("in the cloud now", live, true)
	section("connection", e.Connection, true)
	section("rules", e.Rules, true)
	section("variables", e.Vars, true)
	section("groups", e.Groups, false)
}
