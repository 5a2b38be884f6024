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
	if text = Safe(text); !s.HasColour || colour == Plain || text == "" {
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
	isActive := func(r rune) bool {
		return r < ' ' || r > '~' && (unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == unicode.ReplacementChar)
	}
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
	var widths []int
	for i, row := range rows {
		for len(row) > 0 && row[len(row)-1].Text == "" {
			row = row[:len(row)-1]
		}
		for rows[i] = row; len(widths) < len(row); {
			widths = append(widths, 0)
		}
		for j := 0; s.IsTerminal && j < len(row)-1; j++ {
			if n := columns(row[j].Text); n <= maxPadded {
				widths[j] = max(widths[j], n)
			}
		}
	}
	for _, row := range rows {
		line := indent
		for j, cell := range row {
			switch line += s.Paint(cell.Colour, cell.Text); {
			case j == len(row)-1:
			case s.IsTerminal:
				line += strings.Repeat(" ", max(widths[j]-columns(cell.Text), 0)+2)
			default:
				line += "\t"
			}
		}
		fmt.Fprintln(w, line)
	}
}

func columns(text string) int {
	n := 0
	for _, r := range Safe(text) {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n += 2
		} else if !unicode.Is(unicode.Mn, r) {
			n++
		}
	}
	return n
}

// Count returns "1 host" or "2 hosts".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
