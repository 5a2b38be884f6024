package py

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

func IsASCII(s string) bool {
	for _, c := range []byte(s) {
		if c >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// IsSpace is Python's white space, which has four control characters more than Go's.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

func IsAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// IsWordRune reports whether \w matches r.
func IsWordRune(r rune) bool { return r == '_' || IsAlphanumeric(r) }

func isLowerRune(r rune) bool { return unicode.In(r, unicode.Ll, unicode.Other_Lowercase) }

func IsUpperRune(r rune) bool { return unicode.In(r, unicode.Lu, unicode.Other_Uppercase, unicode.Lt) }

// IsCased reports whether r is an upper-case or lower-case letter.
func IsCased(r rune) bool { return isLowerRune(r) || IsUpperRune(r) }

// IsLower is Python's str.islower.
func IsLower(s string) bool {
	return strings.ContainsFunc(s, isLowerRune) && !strings.ContainsFunc(s, IsUpperRune)
}

// IsUpper is Python's str.isupper.
func IsUpper(s string) bool {
	return strings.ContainsFunc(s, IsUpperRune) && !strings.ContainsFunc(s, isLowerRune)
}

// Lower is Python's str.lower.
func Lower(s string) string {
	if IsASCII(s) {
		return strings.ToLower(s)
	}
	return cases.Lower(language.Und).String(s)
}

// Upper is Python's str.upper.
func Upper(s string) string {
	if IsASCII(s) {
		return strings.ToUpper(s)
	}
	return cases.Upper(language.Und).String(s)
}

func Casefold(s string) string { return cases.Fold().String(s) }

func CutFirstRune(s string) (first, rest string) {
	_, width := utf8.DecodeRuneInString(s)
	return s[:width], s[width:]
}

// Capitalize is Python's str.capitalize.
func Capitalize(s string) string {
	first, rest := CutFirstRune(s)
	if IsASCII(first) {
		return Upper(first) + Lower(rest)
	}
	return cases.Title(language.Und).String(first) + Lower(rest)
}

// MapRuns converts each longest run of the characters that belong.
func MapRuns(s string, belongs func(rune) bool, convert func(string) string) string {
	var b strings.Builder
	for s != "" {
		run := strings.TrimLeftFunc(s, func(r rune) bool { return !belongs(r) })
		rest := strings.TrimLeftFunc(run, belongs)
		b.WriteString(s[:len(s)-len(run)])
		if run != "" {
			b.WriteString(convert(run[:len(run)-len(rest)]))
		}
		s = rest
	}
	return b.String()
}

func TrimSpace(s string) string { return strings.TrimFunc(s, IsSpace) }
