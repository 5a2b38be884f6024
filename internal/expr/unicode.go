package expr

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

func characters(s string) []string { return strings.Split(s, "") }

func isASCII(s string) bool {
	for _, c := range []byte(s) {
		if c >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func isWordRune(r rune) bool { return r == '_' || isAlphanumeric(r) }

func isLowerRune(r rune) bool { return unicode.In(r, unicode.Ll, unicode.Other_Lowercase) }

func isUpperRune(r rune) bool { return unicode.In(r, unicode.Lu, unicode.Other_Uppercase, unicode.Lt) }

func isCased(r rune) bool { return isLowerRune(r) || isUpperRune(r) }

func isLower(s string) bool {
	return strings.ContainsFunc(s, isLowerRune) && !strings.ContainsFunc(s, isUpperRune)
}

func isUpper(s string) bool {
	return strings.ContainsFunc(s, isUpperRune) && !strings.ContainsFunc(s, isLowerRune)
}

func lower(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	return cases.Lower(language.Und).String(s)
}

func upper(s string) string {
	if isASCII(s) {
		return strings.ToUpper(s)
	}
	return cases.Upper(language.Und).String(s)
}

func casefold(s string) string { return cases.Fold().String(s) }

func cutFirstRune(s string) (first, rest string) {
	_, width := utf8.DecodeRuneInString(s)
	return s[:width], s[width:]
}

func capitalize(s string) string {
	first, rest := cutFirstRune(s)
	if isASCII(first) {
		return upper(first) + lower(rest)
	}
	return cases.Title(language.Und).String(first) + lower(rest)
}

// mapRuns converts each longest run of the characters that belong.
func mapRuns(s string, belongs func(rune) bool, convert func(string) string) string {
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

func splitLines(s string, keepEnds bool) []string {
	var lines []string
	for s != "" {
		at := strings.IndexAny(s, "\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029")
		if at < 0 {
			return append(lines, s)
		}
		ending, _ := cutFirstRune(s[at:])
		if strings.HasPrefix(s[at:], "\r\n") {
			ending = "\r\n"
		}
		next := at + len(ending)
		if keepEnds {
			at = next
		}
		checkItems(len(lines))
		lines = append(lines, s[:at])
		s = s[next:]
	}
	return lines
}

func trimSpace(s string) string { return strings.TrimFunc(s, isSpace) }
