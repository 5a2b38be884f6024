package lang

import (
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/expr/py"
	"tf-inventory/internal/suggest"
)

// Function is a filter, a test, a method or a global function.
type Function struct {
	// Name is the name, then its aliases, with spaces between. The tables cut it to the first.
	Name string
	// Signature lists the parameters, the subject of a filter, test or method first. As in Python, `name=JSON`
	// has a default, those before `/` cannot be named, `*` takes further positional arguments,
	// and `**` takes further named ones.
	Signature string
	// Run gives the result. It fails by a panic with the error of py.Errorf.
	Run func(c Call) py.Value
	// SeesUndefined lets an undefined or unknown argument reach Run. Otherwise the result is undefined or unknown.
	SeesUndefined bool
	// MovesItems lets a subject with unknown items reach Run, which must only pick or pass on its items.
	MovesItems bool
	// Check looks at constant arguments while the expression compiles, and may panic with a *SyntaxError.
	Check func(ConstantArguments)
	// isProperty marks an attribute that is read without a call.
	isProperty bool
	// Only limits a method to owners of one flavor.
	Only py.Flavor

	// readSignature fills in the fields below.
	parameters            []string
	defaults              []py.Value // of the last parameters
	unnameable            int        // how many of the first parameters cannot be named
	takesRest, takesNamed bool
}

func (f *Function) readSignature() {
	for word := range strings.FieldsSeq(f.Signature) {
		switch name, fallback, hasDefault := strings.Cut(word, "="); name {
		case "/":
			f.unnameable = len(f.parameters)
		case "*":
			f.takesRest = true
		case "**":
			f.takesNamed = true
		default:
			f.parameters = append(f.parameters, name)
			if hasDefault {
				f.defaults = append(f.defaults, py.FromJSON(fallback))
			}
		}
	}
}

// position returns the place of the parameter that a named argument sets, or -1.
func (f *Function) position(name string) int {
	if at := slices.Index(f.parameters, name); at >= f.unnameable {
		return at
	}
	return -1
}

// mismatch says what is wrong with a call that has these arguments, or "".
func (f *Function) mismatch(positional int, names []string) string {
	if positional > len(f.parameters) && !f.takesRest {
		return "is given too many arguments"
	}
	for _, name := range names {
		switch at := f.position(name); {
		case at < 0 && !f.takesNamed:
			return fmt.Sprintf("has no argument named %q%s", name, suggest.Hint(name, f.parameters[f.unnameable:]))
		case at >= 0 && at < positional:
			return fmt.Sprintf("is given the argument %q twice", name)
		}
	}
	for at := positional; at < len(f.parameters)-len(f.defaults); at++ {
		if !slices.Contains(names, f.parameters[at]) {
			return fmt.Sprintf("needs the argument %q", f.parameters[at])
		}
	}
	return ""
}
