package terminal

import (
	"bytes"
	"strings"
)

// line collects text for a terminal, and breaks it between words where it would pass the right edge.
type line struct {
	style  Style
	text   bytes.Buffer
	column int
}

// add writes a cell at the present column. Its further lines start at the column hanging.
func (l *line) add(cell Cell, hanging int) {
	pending := ""
	flush := func() {
		l.text.WriteString(l.style.Paint(cell.Colour, pending))
		l.column += displayWidth(pending)
		pending = ""
	}
	for word := range strings.SplitAfterSeq(cell.Text, " ") {
		end := l.column + displayWidth(pending+strings.TrimSuffix(word, " "))
		if l.style.Width > 0 && end > l.style.Width && l.column+displayWidth(pending) > hanging {
			pending = strings.TrimRight(pending, " ")
			flush()
			l.breakTo(hanging)
		}
		pending += word
	}
	flush()
}

func (l *line) breakTo(column int) {
	l.text.Truncate(len(bytes.TrimRight(l.text.Bytes(), " ")))
	l.text.WriteString("\n")
	l.column = 0
	l.padTo(column)
}

func (l *line) padTo(column int) {
	l.text.WriteString(strings.Repeat(" ", max(column-l.column, 0)))
	l.column = max(column, l.column)
}

// Message returns a label and a text of several lines, whose later lines get an indent. It is wrapped on a terminal,
// except for lines that are meant to be pasted.
func (s Style) Message(label Cell, text string) string {
	const indent = 2
	l := &line{style: s}
	l.add(label, 0)
	for i, part := range strings.Split(strings.ReplaceAll(text, "\t", " "), "\n") {
		if i > 0 {
			l.breakTo(indent)
		} else if label.Text != "" {
			l.padTo(l.column + 1)
		}
		l.style.Width = s.Width
		if i > 0 &&
			(strings.HasPrefix(part, " ") || strings.ContainsAny(part, "{&") || strings.Contains(part, "run: ")) {
			l.style.Width = 0
		}
		l.add(Cell{Text: part}, indent)
	}
	return l.text.String()
}
