// Package suggest compares names: it finds the known name that a mistyped one was meant to be, and splits a name into
// its words.
package suggest

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/agext/levenshtein"
)

// maxLength keeps the quadratic comparison away from text that is no name.
const maxLength = 200

// Nearest returns the known name closest to name, or "" if none is close.
func Nearest(name string, known []string) string {
	typed := strings.ToLower(name)
	length := utf8.RuneCountInString(typed)
	if length > maxLength {
		return ""
	}
	var best match
	for _, candidate := range known {
		next := match{
			name:      candidate,
			distance:  levenshtein.Distance(typed, strings.ToLower(candidate), nil),
			lengthGap: max(len(candidate)-len(typed), len(typed)-len(candidate)),
		}
		isClose := next.distance < length && next.distance <= max(2, length/2)
		if isClose && (best.name == "" || next.isBetterThan(best)) {
			best = next
		}
	}
	return best.name
}

type match struct {
	name                string
	distance, lengthGap int
}

// isBetterThan lets the length break a tie, because two swapped letters count as two edits but keep the length.
func (m match) isBetterThan(other match) bool {
	order := cmp.Or(
		cmp.Compare(m.distance, other.distance),
		cmp.Compare(m.lengthGap, other.lengthGap),
		cmp.Compare(m.name, other.name),
	)
	return order < 0
}

// Hint returns `; did you mean "x"?` for the nearest known name, or "".
func Hint(name string, known []string) string {
	if nearest := Nearest(name, known); nearest != "" {
		return `; did you mean "` + nearest + `"?`
	}
	return ""
}

// IsSlip reports whether two names differ by no more than a slip of the fingers.
func IsSlip(typed, known string) bool {
	return known != "" && levenshtein.Distance(typed, known, nil) <= 2
}
