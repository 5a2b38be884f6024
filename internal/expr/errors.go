package expr

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// errorClass tells apart the failures that callers treat differently.
type errorClass uint8

const (
	classInvalid errorClass = iota
	classUndefined
	// classBlank is the use of an inline if that chose nothing. `default` does not catch it.
	classBlank
	classOmitted
	classLimit
	classUnknown
)

// evalError is a failure of an evaluation. Its text holds source code and type names, never data.
type evalError struct {
	class errorClass
	// subject is the piece of source that the message is about, or "".
	subject, message string
}

func (e *evalError) Error() string {
	subject := strings.Join(strings.Fields(e.subject), " ")
	switch {
	case subject == "":
		return e.message
	case e.class == classUndefined || e.class == classBlank:
		return subject + " " + e.message
	}
	return subject + ": " + e.message
}

var (
	errOmitted = &evalError{class: classOmitted, message: "the result is omit"}
	errUnknown = &evalError{class: classUnknown, message: "the result is known only after apply"}
	errHidden  = &evalError{class: classUndefined, message: "a sensitive list element is undefined"}
)

// errorf makes the error to panic with. Its text must hold no data.
func errorf(format string, args ...any) *evalError {
	return &evalError{message: fmt.Sprintf(format, args...)}
}

func undefinedError(source string) *evalError {
	return &evalError{class: classUndefined, subject: source, message: "is undefined"}
}

func classOf(err error) errorClass {
	if problem, ok := errors.AsType[*evalError](err); ok {
		return problem.class
	}
	return classInvalid
}

// IsUndefined reports whether an evaluation failed because it needed an undefined value.
func IsUndefined(err error) bool {
	class := classOf(err)
	return class == classUndefined || class == classBlank
}

// IsOmitted reports whether an evaluation gave `omit`.
func IsOmitted(err error) bool { return classOf(err) == classOmitted }

// IsLimit reports whether an evaluation went past a limit on size or time.
func IsLimit(err error) bool { return classOf(err) == classLimit }

// IsUnknown reports whether an evaluation depends on a value that is known only after apply.
func IsUnknown(err error) bool { return classOf(err) == classUnknown }

// syntaxError is a fault in the source, at a byte offset.
type syntaxError struct {
	source, reason, hint string
	offset               int
}

func syntaxErrorf(offset int, format string, args ...any) *syntaxError {
	return &syntaxError{offset: offset, reason: fmt.Sprintf(format, args...)}
}

func (e *syntaxError) withHint(hint string) *syntaxError {
	e.hint = hint
	return e
}

func (e *syntaxError) Error() string {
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
