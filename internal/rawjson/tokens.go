package rawjson

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// skipKey returns the end of the key at i and the start of its value, or of its fault.
func skipKey(src string, i int) (end, next int, ok bool) {
	if i >= len(src) || src[i] != '"' {
		return i, i, false
	}
	// Nearly every key has no escape, and ends as Terraform writes it.
	quote := skipPlain(src, i+1)
	if quote+3 < len(src) && src[quote:quote+3] == `": ` && src[quote+3] > ' ' {
		return quote + 1, quote + 3, true
	}
	end, ok = skipString(src, i)
	if !ok {
		return end, end, false
	}
	i = skipSpace(src, end)
	if i >= len(src) || src[i] != ':' {
		return end, i, false
	}
	return end, skipSpace(src, i+1), true
}

// isCommaAndLineBreak is true between nearly any two items of a state that has lost its indentation.
func isCommaAndLineBreak(src string, i int) bool {
	return i+2 < len(src) && src[i:i+2] == ",\n" && src[i+2] > ' '
}

// Long runs of indentation and of plain text are tested eight bytes at a time.
const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

func eightBytes(src string, i int) uint64 {
	return binary.LittleEndian.Uint64([]byte(src[i : i+8]))
}

func skipSpace(src string, i int) int {
	if i < len(src) && src[i] > ' ' {
		return i
	}
	return skipIndent(src, i)
}

func skipIndent(src string, i int) int {
	// A state that has lost its indentation has a lone line break between its tokens.
	if i+1 < len(src) && src[i] == '\n' && src[i+1] > ' ' {
		return i + 1
	}
	for i < len(src) {
		if c := src[i]; c != '\n' && c != ' ' && c != '\r' && c != '\t' {
			break
		}
		for i++; i+8 <= len(src); i += 8 {
			if other := eightBytes(src, i) ^ ' '*eachByte; other != 0 {
				i += bits.TrailingZeros64(other) >> 3
				break
			}
		}
	}
	return i
}

// specialBytes sets the high bit of the first byte that is a quote, a backslash or a control character.
func specialBytes(word uint64) uint64 {
	special := ((word ^ '"'*eachByte) - eachByte) | ((word ^ '\\'*eachByte) - eachByte) | (word - ' '*eachByte)
	return special & ^word & highBits
}

// skipPlain goes to the next quote, backslash or control character. It may stop short in the last bytes of the text.
func skipPlain(src string, i int) int {
	for ; i+8 <= len(src); i += 8 {
		if special := specialBytes(eightBytes(src, i)); special != 0 {
			return i + bits.TrailingZeros64(special)>>3
		}
	}
	return i
}

func skipString(src string, i int) (int, bool) {
	for {
		i = skipPlain(src, i+1)
		switch {
		case i >= len(src) || src[i] < ' ':
			return i, false
		case src[i] == '"':
			return i + 1, true
		case src[i] == '\\':
			var ok bool
			i, ok = lastOfEscape(src, i+1)
			if !ok {
				return i, false
			}
		}
	}
}

func lastOfEscape(src string, i int) (int, bool) {
	if i >= len(src) || src[i] != 'u' {
		return i, i < len(src) && strings.IndexByte(`n"\/bfrt`, src[i]) >= 0
	}
	for range 4 {
		i++
		if i >= len(src) || strings.IndexByte("0123456789abcdefABCDEF", src[i]) < 0 {
			return i, false
		}
	}
	return i, true
}

func skipWord(src string, i int, word string) (int, bool) {
	if strings.HasPrefix(src[i:], word) {
		return i + len(word), true
	}
	if strings.HasPrefix(word, src[i:]) {
		return len(src), false
	}
	return i, false
}

func skipNumber(src string, i int) (int, bool) {
	if src[i] == '-' {
		i++
	}
	ok := true
	if i < len(src) && src[i] == '0' {
		i++
	} else {
		i, ok = skipDigits(src, i)
	}
	if ok && i < len(src) && src[i] == '.' {
		i, ok = skipDigits(src, i+1)
	}
	if ok && i < len(src) && src[i]|0x20 == 'e' {
		i++
		if i < len(src) && (src[i] == '+' || src[i] == '-') {
			i++
		}
		i, ok = skipDigits(src, i)
	}
	return i, ok
}

func skipDigits(src string, start int) (int, bool) {
	i := start
	for i < len(src) && src[i]-'0' <= 9 {
		i++
	}
	return i, i > start
}
