// Package suggest finds the known name that a mistyped one was meant to be.
package suggest

import "strings"

// maxLength keeps the quadratic comparison away from text that is no name.
const maxLength = 200

// Nearest returns the known name closest to name, or "" if none is close.
func Nearest(name string, known []string) string {
	typed := []rune(strings.ToLower(name))
	if len(typed) > maxLength {
		return ""
	}
	best, bestDistance := "", max(2, len(typed)/2)+1
	for _, candidate := range known {
		d := distance(typed, []rune(strings.ToLower(candidate)))
		if d >= len(typed) {
			continue
		}
		if d < bestDistance || d == bestDistance && candidate < best {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// Hint returns `; did you mean "x"?` for the nearest known name, or "".
func Hint(name string, known []string) string {
	if nearest := Nearest(name, known); nearest != "" {
		return `; did you mean "` + nearest + `"?`
	}
	return ""
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := previous[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
		older, previous, row = previous, row, older
	}
	return previous[len(b)]
}
