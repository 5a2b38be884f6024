// Package rawjson validates, walks and writes JSON text without decoding it into Go values.
package rawjson

import (
	"fmt"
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
	// wasReadAhead is set by [ReadAhead].
	wasReadAhead bool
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

// Object consumes the next value. If it is an object, member is called for each key and must consume the key's value.
func (s *Scanner) Object(member func(key string)) (isObject bool) {
	if s.Peek() != '{' {
		s.Raw()
		return false
	}
	for more := s.enter('}'); more; more = s.next('}') {
		if quoted, ok := s.key(); ok {
			member(Unquote(quoted))
		}
	}
	return true
}

// key consumes a member's key and its colon, and returns the key with its quotes.
func (s *Scanner) key() (quoted string, ok bool) {
	start := s.pos
	end, next, ok := skipKey(s.src, start)
	if !ok {
		s.fail(next)
		return "", false
	}
	s.pos = next
	return s.src[start:end], true
}

// Array consumes the next value. If it is an array, element is called for each element and must consume it.
func (s *Scanner) Array(element func()) (isArray bool) {
	if s.Peek() != '[' {
		s.Raw()
		return false
	}
	for more := s.enter(']'); more; more = s.next(']') {
		element()
	}
	return true
}

// enter consumes an opening bracket, and reports whether an item follows.
func (s *Scanner) enter(closer byte) bool {
	s.depth++
	if s.depth > MaxDepth {
		s.fail(s.pos)
		return false
	}
	s.pos = skipSpace(s.src, s.pos+1)
	if s.Peek() == closer {
		s.pos++
		s.depth--
		return false
	}
	return true
}

// next consumes the comma or the closing bracket after an item, and reports whether another item follows.
func (s *Scanner) next(closer byte) bool {
	if isCommaAndLineBreak(s.src, s.pos) {
		s.pos += 2
		return true
	}
	s.pos = skipSpace(s.src, s.pos)
	if s.Peek() == ',' {
		s.pos = skipSpace(s.src, s.pos+1)
		return true
	}
	s.depth--
	if s.Peek() == closer {
		s.pos++
	} else {
		s.fail(s.pos)
	}
	return false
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
	switch src[i] {
	case '"':
		return skipString(src, i)
	case 't':
		return skipWord(src, i, "true")
	case 'f':
		return skipWord(src, i, "false")
	case 'n':
		return skipWord(src, i, "null")
	case '{', '[':
		return s.skipContainer(i)
	}
	return skipNumber(src, i)
}

// skipContainer is value for an object or an array.
func (s *Scanner) skipContainer(i int) (int, bool) {
	src := s.src
	opener := src[i]
	s.depth++
	if s.depth > MaxDepth {
		return i, false
	}
	closer := opener + 2 // in ASCII, for both kinds of bracket
	i = skipSpace(src, i+1)
	for more := i >= len(src) || src[i] != closer; more; {
		var ok bool
		if opener == '{' {
			_, i, ok = skipKey(src, i)
			if !ok {
				return i, false
			}
		}
		i, ok = s.value(i)
		if !ok {
			return i, false
		}
		if isCommaAndLineBreak(src, i) {
			i += 2
			continue
		}
		i = skipSpace(src, i)
		more = i < len(src) && src[i] == ','
		if more {
			i = skipSpace(src, i+1)
		}
	}
	if i >= len(src) || src[i] != closer {
		return i, false
	}
	s.depth--
	return i + 1, true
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
