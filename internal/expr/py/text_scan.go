package py

import (
	"strings"
	"unicode"
)

// IsASCIIWordOr reports whether r is an ASCII letter or digit, an underscore, or one of others.
func IsASCIIWordOr(r rune, others string) bool {
	return r <= 'z' && IsWordRune(r) || strings.ContainsRune(others, r)
}

// IsNameRune reports whether r can be part of an identifier.
func IsNameRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

func IsASCIILetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

const (
	DecimalDigits = "0123456789"
	HexDigits     = "0123456789abcdefABCDEF"
)

// PrefixBase returns the base that a leading 0b, 0o or 0x names, with its digits; or else 10.
func PrefixBase(s string) (base int, digits string) {
	switch strings.ToLower(s[:min(2, len(s))]) {
	case "0b":
		return 2, "01"
	case "0o":
		return 8, "01234567"
	case "0x":
		return 16, HexDigits
	}
	return 10, DecimalDigits
}

// Leading returns the start of s that consists of the given characters, at most limit of them.
func Leading(s, characters string, limit int) string {
	s = s[:min(limit, len(s))]
	return s[:len(s)-len(strings.TrimLeft(s, characters))]
}
