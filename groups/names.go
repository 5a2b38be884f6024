package groups

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// CleanName makes a group name as Ansible does: a leading digit, and each character that is not a letter, a digit
// or an underscore, becomes an underscore. With keepDashes, dashes, dots and a leading digit stay.
func CleanName(name string, keepDashes bool) string {
	if first, width := utf8.DecodeRuneInString(name); !keepDashes && unicode.IsDigit(first) {
		name = "_" + name[width:]
	}
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || unicode.IsLetter(r) || unicode.IsNumber(r) || keepDashes && (r == '-' || r == '.') {
			return r
		}
		return '_'
	}, name)
}
