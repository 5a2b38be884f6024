// Package terminal formats text for people: with colour and columns on a terminal, and plain anywhere else.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
	"golang.org/x/text/width"
)

// Style says what a stream can show. The zero Style is that of a file or a pipe.
type Style struct {
	IsTerminal, HasColour bool
	// Width is the number of columns, or 0 if it is unknown.
	Width int
}

// StyleOf looks at a stream and at NO_COLOR and TERM.
func StyleOf(w io.Writer) Style {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return Style{}
	}
	columns, _, _ := term.GetSize(int(file.Fd()))
	return Style{IsTerminal: true, HasColour: os.Getenv("NO_COLOR") == "", Width: columns}
}

// Colour is a graphic rendition code.
type Colour string

// The colours in use.
const (
	Plain  Colour = ""
	Bold   Colour = "1"
	Dim    Colour = "2"
	Red    Colour = "31"
	Green  Colour = "32"
	Yellow Colour = "33"
)

// Paint returns one line of text, made safe and coloured.
func (s Style) Paint(colour Colour, text string) string {
	text = Safe(text)
	if !s.HasColour || colour == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(colour) + "m" + text + "\x1b[0m"
}

// StatusLine returns text that replaces the current line of a terminal. Empty text clears it.
func (s Style) StatusLine(text string) string {
	runes := []rune(Safe(text))
	if s.Width > 0 && len(runes) >= s.Width {
		runes = runes[:s.Width-1]
	}
	return "\r" + string(runes) + "\x1b[K"
}

// Safe spells out the characters that would move the cursor, recolour or reorder a terminal's text.
func Safe(text string) string {
	if !strings.ContainsFunc(text, isActive) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if isActive(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// isActive reports whether a terminal would act on a character, or whether it stands for a byte that is no UTF-8.
func isActive(r rune) bool {
	if r <= '~' {
		return r < ' '
	}
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == unicode.ReplacementChar
}

// SafeLines is Safe for a message of several lines, whose later lines get an indent.
func SafeLines(text, indent string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Safe(strings.ReplaceAll(line, "\t", " "))
	}
	return strings.Join(lines, "\n"+indent)
}

// Cell is one field of a row.
type Cell struct {
	Text   string
	Colour Colour
}

// maxPadded keeps one long cell from pushing the rest of every row off the screen.
const maxPadded = 56

// Rows writes rows, aligned on a terminal and with tabs between the cells elsewhere.
func (s Style) Rows(w io.Writer, indent string, rows [][]Cell) {
	var widths map[int]int
	if s.IsTerminal {
		widths = columnWidths(rows)
	}
	for _, row := range rows {
		row = withoutEmptyEnd(row)
		line := indent
		for i, cell := range row {
			line += s.Paint(cell.Colour, cell.Text)
			if i < len(row)-1 {
				line += s.gapAfter(cell, widths[i])
			}
		}
		fmt.Fprintln(w, line)
	}
}

func (s Style) gapAfter(cell Cell, columnWidth int) string {
	if !s.IsTerminal {
		return "\t"
	}
	padding := max(columnWidth-displayWidth(cell.Text), 0)
	return strings.Repeat(" ", padding+2)
}

// columnWidths leaves out the last cell of each row, since nothing has to line up after it.
func columnWidths(rows [][]Cell) map[int]int {
	widths := map[int]int{}
	for _, row := range rows {
		row = withoutEmptyEnd(row)
		for i := range len(row) - 1 {
			if cellWidth := displayWidth(row[i].Text); cellWidth <= maxPadded {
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

// Count returns "1 host" or "2 hosts".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
