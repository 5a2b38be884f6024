// Package terminal formats text for people: with colour and columns on a terminal, and plain anywhere else.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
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

// Count returns "1 host" or "2 hosts".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
