package expr

import (
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/suggest"
)

// function is a filter, a test, a method or a global function.
type function struct {
	// name is the name, then its aliases, with spaces between. The tables cut it to the first.
	name string
	// signature lists the parameters, the subject of a filter, test or method first. As in Python, `name=JSON`
	// has a default, those before `/` cannot be named, `*` takes further positional arguments,
	// and `**` takes further named ones.
	signature string
	// run gives the result. It fails by a panic with the error of py.Errorf.
	run func(c call) value
	// seesUndefined lets an undefined or unknown argument reach run. Otherwise the result is undefined or unknown.
	seesUndefined bool
	// movesItems lets a subject with unknown items reach run, which must only pick or pass on its items.
	movesItems bool
	// check looks at constant arguments while the expression compiles, and may panic with a *syntaxError.
	check func(constantArguments)
	// isProperty marks an attribute that is read without a call.
	isProperty bool
	// only limits a method to owners of one flavor.
	only flavor

	// readSignature fills in the fields below.
	parameters            []string
	defaults              []value // of the last parameters
	unnameable            int     // how many of the first parameters cannot be named
	takesRest, takesNamed bool
}

func (f *function) readSignature() {
	for word := range strings.FieldsSeq(f.signature) {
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
				f.defaults = append(f.defaults, fromJSON(fallback))
			}
		}
	}
}

// position returns the place of the parameter that a named argument sets, or -1.
func (f *function) position(name string) int {
	if at := slices.Index(f.parameters, name); at >= f.unnameable {
		return at
	}
	return -1
}

// mismatch says what is wrong with a call that has these arguments, or "".
func (f *function) mismatch(positional int, names []string) string {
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

// call is what a function runs with.
type call struct {
	*env
	function *function
	// args has a value for each parameter, and rest the positional arguments after them.
	args, rest []value
	// named has the named arguments that are no parameter. It is nil if the call names none at all.
	named *collection
	// missing is the reason for an undefined result.
	missing *evalError
}

// subject returns the first argument: what stands before a filter, a test or a method.
func (c call) subject() value { return c.args[0] }

// arg returns the argument for a parameter of the function's signature.
func (c call) arg(parameter string) value {
	return c.args[slices.Index(c.function.parameters, parameter)]
}

// option returns a named argument that is no parameter.
func (c call) option(name string) (value, bool) {
	if c.named == nil {
		return none, false
	}
	return c.named.get(str(name))
}

// invoke calls f with the positional arguments that are on the stack from base on, and takes them off.
// As in Ansible, a failure becomes the result, so that it only counts if the result is used.
func (e *env) invoke(f *function, base int, named *collection, missing *evalError) (result value) {
	defer func() {
		e.stack = e.stack[:base]
		if problem := recover(); problem != nil {
			result = absorb(problem, f)
		}
	}()
	c := e.bind(f, base, named)
	c.missing = missing
	cost := callCost
	for _, argument := range e.stack[base:] {
		if !f.seesUndefined && argument.kind == kindUndefined {
			return argument
		}
		cost += argument.size()
	}
	e.spend(cost)
	if !f.seesUndefined && dependsOnUnknown(f, e.stack[base:], c.named) {
		return unknown
	}
	result = f.run(c)
	checkBytes(len(result.str))
	e.spend(result.size())
	return result
}

// dependsOnUnknown reports whether a call would look at an unknown value.
func dependsOnUnknown(f *function, positional []value, named *collection) bool {
	if f.movesItems && !positional[0].isUnknown() {
		positional = positional[1:]
	}
	if named != nil && slices.ContainsFunc(named.items, value.holdsUnknown) {
		return true
	}
	return slices.ContainsFunc(positional, value.holdsUnknown)
}

// absorb turns the panic of a call into its result. Only an exceeded limit and a bug go on as a panic.
func absorb(problem any, f *function) value {
	failure, ok := problem.(*evalError)
	if !ok {
		panic(problem)
	}
	if failure.class == classUnknown {
		return unknown
	}
	if failure.subject == "" && failure.class != classUndefined {
		failure = &evalError{class: failure.class, subject: f.name, message: failure.message}
	}
	if failure.class == classLimit {
		panic(failure)
	}
	return undefined(failure)
}

// bind completes the arguments on the stack with defaults and named arguments.
func (e *env) bind(f *function, base int, named *collection) call {
	given, required := len(e.stack)-base, len(f.parameters)-len(f.defaults)
	var names []string
	if named != nil {
		names = each(named.keys, value.string)
	}
	if f.mismatch(given, names) != "" {
		// The details could quote the keys of a **map, which are data.
		panic(errorf("the arguments do not fit (%s)", strings.Join(f.parameters, ", ")))
	}
	for at := given; at < len(f.parameters); at++ {
		fallback := none
		if at >= required {
			fallback = f.defaults[at-required]
		}
		e.stack = append(e.stack, fallback)
	}
	end := base + len(f.parameters)
	c := call{env: e, function: f, args: e.stack[base:end], rest: e.stack[end:]}
	if named == nil {
		return c
	}
	c.named = &collection{}
	for i, name := range names {
		if at := f.position(name); at >= 0 {
			c.args[at] = named.items[i]
			continue
		}
		c.named.set(named.keys[i], named.items[i])
		if !f.seesUndefined {
			named.items[i].defined()
		}
	}
	return c
}

// apply calls another function from inside this one, as map and select do.
func (c call) apply(f *function, subject value, args []value) value {
	base := len(c.stack)
	c.stack = append(append(c.stack, subject), args...)
	return c.invoke(f, base, c.named, c.missing)
}
