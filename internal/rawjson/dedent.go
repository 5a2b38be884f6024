package rawjson

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// Dedent removes, in place, the spaces that start the lines of a piece of JSON, and returns what is left.
// No JSON string holds a raw line break, so the piece may begin and end anywhere.
func Dedent(text []byte, startsLine bool) []byte {
	read, written := 0, 0
	for ; read < len(text); startsLine = true {
		if startsLine {
			read = skipSpaces(text, read)
		}
		length := bytes.IndexByte(text[read:], '\n') + 1
		if length == 0 {
			length = len(text) - read
		}
		// A move of a fixed size is much quicker, where the gap has room for the excess.
		if length <= 64 && read-written >= 64 && read+64 <= len(text) {
			line := [64]byte(text[read:])
			*(*[64]byte)(text[written:]) = line
		} else {
			copy(text[written:], text[read:read+length])
		}
		read, written = read+length, written+length
	}
	return text[:written]
}

func skipSpaces(text []byte, i int) int {
	for ; i+8 <= len(text); i += 8 {
		if other := binary.LittleEndian.Uint64(text[i:]) ^ ' '*eachByte; other != 0 {
			return i + bits.TrailingZeros64(other)>>3
		}
	}
	for i < len(text) && text[i] == ' ' {
		i++
	}
	return i
}
