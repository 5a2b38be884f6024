// Package rawjson validates, walks and writes JSON text without decoding it into Go values.
package rawjson

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/tidwall/gjson"
)

// MaxDepth is the deepest nesting that a Scanner accepts.
const MaxDepth = 500

// SyntaxError says where a document stops being JSON. It holds none of the text, which may be secret.
type SyntaxError struct {
	Line, Column int
	CutOff       bool // the text ends in the middle of a value
	TooDeep      bool
}

func (e *SyntaxError) Error() string {
	// A state is either one long line or many short ones.
	place := fmt.Sprintf("line %d", e.Line)
	if e.Line == 1 {
		place = fmt.Sprintf("column %d", e.Column)
	}
	switch {
	case e.CutOff:
		return "the JSON ends too early, at " + place
	case e.TooDeep:
		return fmt.Sprintf("the JSON is nested deeper than the limit of %d levels, at %s", MaxDepth, place)
	}
	return "invalid JSON at " + place
}

// Scanner reads one document from start to end, checking every byte once.
// After a fault all its methods do nothing, and Finish reports it.
type Scanner struct {
	src   string
	pos   int
	depth int
	err   *SyntaxError
}

// NewScanner returns a Scanner at the start of src.
func NewScanner(src string) *Scanner {
	return &Scanner{src: src, pos: skipSpace(src, 0)}
}

// Validate checks that src is one JSON value.
func Validate(src string) error {
	s := NewScanner(src)
	s.Raw()
	return s.Finish()
}

// Finish returns the first fault, counting text after the document as one.
func (s *Scanner) Finish() error {
	if end := skipSpace(s.src, s.pos); end < len(s.src) {
		s.fail(end)
	}
	if s.err != nil {
		return s.err
	}
	return nil
}

// Peek returns the first byte of the next value, or 0.
func (s *Scanner) Peek() byte {
	if s.pos < len(s.src) {
		return s.src[s.pos]
	}
	return 0
}

// Raw consumes the next value and returns its text.
func (s *Scanner) Raw() string {
	start := s.pos
	if s.err != nil {
		return ""
	}
	end, ok := s.value(start)
	if !ok {
		s.fail(end)
		return ""
	}
	s.pos = end
	return s.src[start:end]
}

// Span returns the text that read consumes.
func (s *Scanner) Span(read func()) string {
	start := s.pos
	if read(); s.err != nil {
		return ""
	}
	return s.src[start:s.pos]
}

// Object consumes the next value. If it is an object, member is called for each key and must consume the key's value.
func (s *Scanner) Object(member func(key string)) (isObject bool) {
	return s.container('{', '}', func() {
		start := s.pos
		end, next, ok := skipKey(s.src, start)
		if !ok {
			s.fail(next)
			return
		}
		s.pos = next
		member(Unquote(s.src[start:end]))
	})
}

// Array consumes the next value. If it is an array, element is called for each element and must consume it.
func (s *Scanner) Array(element func()) (isArray bool) {
	return s.container('[', ']', element)
}

func (s *Scanner) container(opener, closer byte, item func()) bool {
	if s.Peek() != opener {
		s.Raw()
		return false
	}
	s.depth++
	s.pos = skipSpace(s.src, s.pos+1)
	for more := s.Peek() != closer; more; {
		item()
		s.pos = skipSpace(s.src, s.pos)
		if more = s.Peek() == ','; more {
			s.pos = skipSpace(s.src, s.pos+1)
		}
	}
	s.depth--
	if s.Peek() != closer {
		s.fail(s.pos)
		return true
	}
	s.pos++
	return true
}

func (s *Scanner) fail(at int) {
	if s.err == nil {
		before := s.src[:min(at, len(s.src))]
		s.err = &SyntaxError{
			Line:    strings.Count(before, "\n") + 1,
			Column:  len(before) - strings.LastIndexByte(before, '\n'),
			CutOff:  at >= len(s.src),
			TooDeep: s.depth > MaxDepth,
		}
	}
	s.pos = len(s.src)
}

// value returns the end of the value at i, or the place of its fault. It is the hot loop of reading a state.
func (s *Scanner) value(i int) (int, bool) {
	src := s.src
	if i >= len(src) {
		return i, false
	}
	opener := src[i]
	switch opener {
	case '"':
		return skipString(src, i)
	case 't':
		return skipWord(src, i, "true")
	case 'f':
		return skipWord(src, i, "false")
	case 'n':
		return skipWord(src, i, "null")
	case '{', '[':
	default:
		return skipNumber(src, i)
	}
	if s.depth++; s.depth > MaxDepth {
		return i, false
	}
	closer := opener + 2 // in ASCII, for both kinds of bracket
	i = skipSpace(src, i+1)
	for more := i >= len(src) || src[i] != closer; more; {
		var ok bool
		if opener == '{' {
			if _, i, ok = skipKey(src, i); !ok {
				return i, false
			}
		}
		if i, ok = s.value(i); !ok {
			return i, false
		}
		i = skipSpace(src, i)
		if more = i < len(src) && src[i] == ','; more {
			i = skipSpace(src, i+1)
		}
	}
	if i >= len(src) || src[i] != closer {
		return i, false
	}
	s.depth--
	return i + 1, true
}

// skipKey returns the end of the key at i and the start of its value, or of its fault.
func skipKey(src string, i int) (end, next int, ok bool) {
	if i >= len(src) || src[i] != '"' {
		return i, i, false
	}
	if end, ok = skipString(src, i); !ok {
		return end, end, false
	}
	if i = skipSpace(src, end); i >= len(src) || src[i] != ':' {
		return end, i, false
	}
	if i+2 < len(src) && src[i+1] == ' ' {
		i++
	}
	return end, skipSpace(src, i+1), true
}

// Long runs of indentation and of plain text are tested eight bytes at a time.
const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

func eightBytes(src string, i int) uint64 {
	b := src[i : i+8]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

func skipSpace(src string, i int) int {
	if i < len(src) && src[i] > ' ' {
		return i
	}
	return skipIndent(src, i)
}

func skipIndent(src string, i int) int {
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

func skipString(src string, i int) (int, bool) {
	for i++; ; i++ {
		for ; i+8 <= len(src); i += 8 {
			word := eightBytes(src, i)
			special := ((word ^ '"'*eachByte) - eachByte) | ((word ^ '\\'*eachByte) - eachByte) | (word - ' '*eachByte)
			if special &= ^word & highBits; special != 0 {
				i += bits.TrailingZeros64(special) >> 3
				break
			}
		}
		switch {
		case i >= len(src) || src[i] < ' ':
			return i, false
		case src[i] == '"':
			return i + 1, true
		case src[i] == '\\':
			var ok bool
			if i, ok = lastOfEscape(src, i+1); !ok {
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
		if i++; i >= len(src) || strings.IndexByte("0123456789abcdefABCDEF", src[i]) < 0 {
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
		if i++; i < len(src) && (src[i] == '+' || src[i] == '-') {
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

// Unquote returns the text of a valid JSON string, or "" for any other value.
func Unquote(raw string) string {
	if len(raw) < 2 || raw[0] != '"' {
		return ""
	}
	if text := raw[1 : len(raw)-1]; strings.IndexByte(text, '\\') < 0 {
		return text
	}
	return gjson.Parse(raw).Str
}
