package py

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// StripTest returns the test for the characters to strip: the given ones, or white space for None.
func StripTest(characters Value) func(rune) bool {
	if characters.Kind == KindNone {
		return IsSpace
	}
	sorted := []rune(characters.AsString())
	slices.Sort(sorted)
	return func(r rune) bool {
		_, found := slices.BinarySearch(sorted, r)
		return found
	}
}

// Replace is Python's str.replace, within the size limit. A negative limit replaces all.
func Replace(s, old, replacement string, limit int) string {
	count := strings.Count(s, old)
	if limit >= 0 {
		count = min(count, limit)
	}
	CheckBytes(len(s) + SizeProduct(count, len(replacement)-len(old)))
	return strings.Replace(s, old, replacement, count)
}

// Padding returns what s lacks to be width characters long.
func Padding(s string, width int, fill string) string {
	return Repeat(fill, width-utf8.RuneCountInString(s))
}

// Center is Python's str.center.
func Center(s string, width int, fill string) string {
	missing := max(0, width-utf8.RuneCountInString(s))
	left := missing/2 + missing&width&1 // Python's rule for an odd remainder
	return Repeat(fill, left) + s + Repeat(fill, missing-left)
}

// RequireSeparator returns a string to split at, and fails if it is empty.
func RequireSeparator(v Value) string {
	if v.AsString() == "" {
		panic(Errorf("the separator is empty"))
	}
	return v.Str
}

// Split is Python's str.split. A separator of None splits at white space.
func Split(s string, separator Value, cuts int) []string {
	if cuts < 0 || cuts > MaxItems {
		cuts = MaxItems
	}
	if separator.Kind != KindNone {
		return strings.SplitN(s, separator.Str, min(cuts, strings.Count(s, RequireSeparator(separator)))+1)
	}
	var words []string
	for s = strings.TrimLeftFunc(s, IsSpace); s != ""; s = strings.TrimLeftFunc(s, IsSpace) {
		end := strings.IndexFunc(s, IsSpace)
		if end < 0 || len(words) == cuts {
			end = len(s)
		}
		words = append(words, s[:end])
		s = s[end:]
	}
	return words
}

// SplitLines is Python's str.splitlines.
func SplitLines(s string, keepEnds bool) []string {
	var lines []string
	for s != "" {
		at := strings.IndexAny(s, "\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029")
		if at < 0 {
			return append(lines, s)
		}
		ending, _ := CutFirstRune(s[at:])
		if strings.HasPrefix(s[at:], "\r\n") {
			ending = "\r\n"
		}
		next := at + len(ending)
		if keepEnds {
			at = next
		}
		CheckItems(len(lines))
		lines = append(lines, s[:at])
		s = s[next:]
	}
	return lines
}
