package py

import (
	"fmt"
	"strings"
)

// ErrorClass tells apart the failures that callers treat differently.
type ErrorClass uint8

const (
	// ClassInvalid is any failure without a class of its own, such as a wrong type.
	ClassInvalid ErrorClass = iota
	ClassUndefined
	// ClassBlank is the use of an inline if that chose nothing. `default` does not catch it.
	ClassBlank
	// ClassOmitted is no fault: the result is `omit`.
	ClassOmitted
	ClassLimit
	// ClassUnknown is no fault either: the result is known only after apply.
	ClassUnknown
)

// Error is a failure of an evaluation. Its text holds source code and type names, never data.
type Error struct {
	Class ErrorClass
	// Subject is the piece of source that the message is about, or "".
	Subject, Message string
	// Miss is set if a look-up in a Document found nothing. It is data, and no part of the text.
	Miss *Miss
}

// Miss is a key that a Document does not have.
type Miss struct{ Owner, Key Value }

func (e *Error) Error() string {
	subject := strings.Join(strings.Fields(e.Subject), " ")
	switch {
	case subject == "":
		return e.Message
	case e.Class == ClassUndefined || e.Class == ClassBlank:
		return subject + " " + e.Message
	}
	return subject + ": " + e.Message
}

var (
	ErrOmitted   = &Error{Class: ClassOmitted, Message: "the result is omit"}
	ErrUnknown   = &Error{Class: ClassUnknown, Message: "the result is known only after apply"}
	errSensitive = &Error{Class: ClassUndefined, Message: "a sensitive list element is undefined"}
)

// Errorf makes the error to panic with. Its text must hold no data.
func Errorf(format string, args ...any) *Error {
	return &Error{Message: fmt.Sprintf(format, args...)}
}

// NewUndefinedError says that a piece of source is undefined.
func NewUndefinedError(source string) *Error {
	return &Error{Class: ClassUndefined, Subject: source, Message: "is undefined"}
}
