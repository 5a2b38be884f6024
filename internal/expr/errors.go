package expr

import (
	"errors"

	"tf-inventory/internal/expr/py"
)

func classOf(err error) py.ErrorClass {
	if problem, ok := errors.AsType[*py.Error](err); ok {
		return problem.Class
	}
	return py.ClassInvalid
}

// IsUndefined reports whether an evaluation failed because it needed an undefined value.
func IsUndefined(err error) bool {
	class := classOf(err)
	return class == py.ClassUndefined || class == py.ClassBlank
}

// IsOmitted reports whether an evaluation gave `omit`.
func IsOmitted(err error) bool { return classOf(err) == py.ClassOmitted }

// IsLimit reports whether an evaluation went past a limit on size or time.
func IsLimit(err error) bool { return classOf(err) == py.ClassLimit }

// IsUnknown reports whether an evaluation depends on a value that is known only after apply.
func IsUnknown(err error) bool { return classOf(err) == py.ClassUnknown }

// ErrUnknown says that a result depends on a value which a plan knows only after apply.
var ErrUnknown error = py.ErrUnknown
