package lang

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// SyntaxError is a fault in the source, at a byte offset.
type SyntaxError struct {
	source, reason, hint string
	offset               int
}

// SyntaxErrorf makes the error for the parser, or a function's Check, to panic with.
func SyntaxErrorf(offset int, format string, args ...any) *SyntaxError {
	return &SyntaxError{offset: offset, reason: fmt.Sprintf(format, args...)}
}

func (e *SyntaxError) withHint(hint string) *SyntaxError {
	e.hint = hint
	return e
}

func (e *SyntaxError) Error() string {
	const context = 60 // characters shown on each side of the fault
	source := strings.TrimRightFunc(e.source, unicode.IsSpace)
	offset := min(e.offset, len(source))
	before := []rune(source[strings.LastIndexByte(source[:offset], '\n')+1 : offset])
	restOfLine, _, _ := strings.Cut(source[offset:], "\n")
	after := []rune(restOfLine)
	left, right := string(before), string(after)
	if len(before) > context {
		left = "..." + string(before[len(before)-context:])
	}
	if len(after) > context {
		right = string(after[:context]) + "..."
	}
	line := strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, left+right)
	text := e.reason + "\n  " + line + "\n  " + strings.Repeat(" ", utf8.RuneCountInString(left)) + "^"
	if e.hint != "" {
		text += "\n" + e.hint
	}
	return text
}
