// Package suggest compares names: it finds the known name that a mistyped one was meant to be, and splits a name into
// its words.
package suggest

import (
	"cmp"
	"strings"
	"unicode"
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

// SureSlip returns the known name that name is almost certainly a mistyping of, or "". Names that people choose to
// be alike are not, such as role_db and role_lb, or node1 and node2.
func SureSlip(name string, known []string) string {
	for _, candidate := range known {
		if candidate != name && isSureSlip(name, candidate) {
			return candidate
		}
	}
	return ""
}

// isSureSlip is true for a wrong case, for two swapped letters, and for one wrong letter in a long word.
func isSureSlip(typed, known string) bool {
	const shortWord, longWord = 3, 6
	if strings.EqualFold(typed, known) {
		return true
	}
	typedWord, knownWord := differingWords(typed, known)
	isWord := func(word string) bool { return len(word) >= shortWord && !strings.ContainsFunc(word, isNoLetter) }
	if !isWord(typedWord) || !isWord(knownWord) {
		return false
	}
	for i := 1; i < len(typedWord); i++ {
		if typedWord[:i-1]+typedWord[i:i+1]+typedWord[i-1:i]+typedWord[i+1:] == knownWord {
			return true
		}
	}
	return max(len(typedWord), len(knownWord)) >= longWord && levenshtein.Distance(typedWord, knownWord, nil) == 1
}

// differingWords takes from two names the words that both start with, and those that both end with.
func differingWords(a, b string) (string, string) {
	start, end := 0, 0
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if isNoLetter(rune(a[i])) {
			start = i + 1
		}
	}
	a, b = a[start:], b[start:]
	for i := 1; i <= min(len(a), len(b)) && a[len(a)-i] == b[len(b)-i]; i++ {
		if isNoLetter(rune(a[len(a)-i])) {
			end = i
		}
	}
	return a[:len(a)-end], b[:len(b)-end]
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }
