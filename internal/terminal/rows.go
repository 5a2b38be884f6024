package terminal

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Cell is one field of a row.
type Cell struct {
	Text   string
	Colour Colour
}

const (
	gap = 2
	// maxPadded keeps one long cell from pushing the rest of every row off the screen.
	maxPadded = 56
	// narrowest is the least room that is worth wrapping a cell in. With less, it goes on below the row's start.
	narrowest = 24
)

// Rows writes rows: with tabs between the cells for a pipe, and on a terminal aligned and within its width.
func (s Style) Rows(w io.Writer, indent string, rows [][]Cell) {
	if s.IsTerminal {
		widths := s.columnWidths(rows)
		for _, row := range rows {
			fmt.Fprintln(w, s.alignedRow(len(indent), withoutEmptyEnd(row), widths))
		}
		return
	}
	for _, row := range rows {
		var texts []string
		for _, cell := range withoutEmptyEnd(row) {
			texts = append(texts, Safe(cell.Text))
		}
		fmt.Fprintln(w, indent+strings.Join(texts, "\t"))
	}
}

func (s Style) alignedRow(indent int, row []Cell, widths map[int]int) string {
	l := &line{style: s}
	start := indent
	for i, cell := range row {
		l.padTo(start)
		hanging := l.column
		if s.Width > 0 && s.Width-hanging < min(displayWidth(cell.Text), max(narrowest, longestWord(cell.Text))) {
			hanging = min(hanging, indent+2*gap)
			if i > 0 {
				l.breakTo(hanging)
			}
		}
		l.add(cell, hanging)
		start += widths[i] + gap
		if i < len(row)-1 {
			l.padTo(l.column + gap)
		}
	}
	return l.text.String()
}

func longestWord(text string) int {
	longest := 0
	for word := range strings.SplitSeq(text, " ") {
		longest = max(longest, displayWidth(word))
	}
	return longest
}

// columnWidths leaves out the last cell of each row, since nothing has to line up after it.
func (s Style) columnWidths(rows [][]Cell) map[int]int {
	widest := maxPadded
	if s.Width > 0 {
		widest = min(widest, s.Width*5/8)
	}
	widths := map[int]int{}
	for _, row := range rows {
		row = withoutEmptyEnd(row)
		for i := range len(row) - 1 {
			if cellWidth := displayWidth(row[i].Text); cellWidth <= widest {
				widths[i] = max(widths[i], cellWidth)
			}
		}
	}
	return widths
}

func withoutEmptyEnd(row []Cell) []Cell {
	for len(row) > 0 && row[len(row)-1].Text == "" {
		row = row[:len(row)-1]
	}
	return row
}

// displayWidth counts two columns for a wide character, and none for a combining mark.
func displayWidth(text string) int {
	columns := 0
	for _, r := range Safe(text) {
		kind := width.LookupRune(r).Kind()
		switch {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			columns += 2
		case !unicode.Is(unicode.Mn, r):
			columns++
		}
	}
	return columns
}
