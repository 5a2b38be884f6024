package suggest

import (
	"slices"
	"strings"
	"unicode"
)

// Words splits a name at punctuation and at the humps of camel case, and gives lower case.
func Words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// EndsInWord reports whether the last word of a name is one of the words, or its plural.
func EndsInWord(name string, words []string) bool {
	all := Words(name)
	if len(all) == 0 {
		return false
	}
	last := all[len(all)-1]
	return slices.Contains(words, last) || slices.Contains(words, strings.TrimSuffix(last, "s"))
}
