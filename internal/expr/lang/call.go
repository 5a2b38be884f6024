package lang

import (
	"slices"
	"strings"

	"tf-inventory/internal/expr/py"
)

// Call is what a function runs with.
type Call struct {
	*env
	function *Function
	// Args has a value for each parameter, and Rest the positional arguments after them.
	Args, Rest []py.Value
	// Named has the named arguments that are no parameter. It is nil if the call names none at all.
	Named *py.Collection
	// Missing is the reason for an undefined result.
	Missing *py.Error
}

// Subject returns the first argument: what stands before a filter, a test or a method.
func (c Call) Subject() py.Value { return c.Args[0] }

// Arg returns the argument for a parameter of the function's signature.
func (c Call) Arg(parameter string) py.Value {
	return c.Args[slices.Index(c.function.parameters, parameter)]
}

// Option returns a named argument that is no parameter.
func (c Call) Option(name string) (py.Value, bool) {
	if c.Named == nil {
		return py.None, false
	}
	return c.Named.Get(py.Str(name))
}

// Options returns the arguments that can only be named, or their fallbacks, and refuses other names.
func (c Call) Options(names []string, fallbacks ...py.Value) []py.Value {
	if c.Named == nil {
		return fallbacks
	}
	for i, key := range c.Named.Keys {
		fallbacks[py.IndexOfWord(key, "the name of an argument", names...)] = c.Named.Items[i]
	}
	return fallbacks
}

// OnlyOption is Options for a function that has one.
func (c Call) OnlyOption(name string, fallback py.Value) py.Value {
	return c.Options([]string{name}, fallback)[0]
}

// invoke calls f with the positional arguments that are on the stack from base on, and takes them off.
// As in Ansible, a failure becomes the result, so that it only counts if the result is used.
func (e *env) invoke(f *Function, base int, named *py.Collection, missing *py.Error) (result py.Value) {
	defer func() {
		e.stack = e.stack[:base]
		if problem := recover(); problem != nil {
			result = panicAsResult(problem, f)
		}
	}()
	c := e.bind(f, base, named)
	c.Missing = missing
	cost := py.CallCost
	for _, argument := range e.stack[base:] {
		if !f.SeesUndefined && argument.Kind == py.KindUndefined {
			return argument
		}
		cost += argument.Size()
	}
	e.Spend(cost)
	if !f.SeesUndefined && dependsOnUnknown(f, e.stack[base:], c.Named) {
		return py.Unknown
	}
	result = f.Run(c)
	py.CheckBytes(len(result.Str))
	e.Spend(result.Size())
	return result
}

// dependsOnUnknown reports whether a call would look at an unknown value.
func dependsOnUnknown(f *Function, positional []py.Value, named *py.Collection) bool {
	if f.MovesItems && !positional[0].IsUnknown() {
		positional = positional[1:]
	}
	if named != nil && slices.ContainsFunc(named.Items, py.Value.HoldsUnknown) {
		return true
	}
	for i := range positional {
		if positional[i].HoldsUnknown() {
			return true
		}
	}
	return false
}

// panicAsResult turns the panic of a call into its result. Only an exceeded limit and a bug go on as a panic.
func panicAsResult(problem any, f *Function) py.Value {
	failure, ok := problem.(*py.Error)
	if !ok {
		panic(problem)
	}
	if failure.Class == py.ClassUnknown {
		return py.Unknown
	}
	if failure.Subject == "" && failure.Class != py.ClassUndefined {
		failure = &py.Error{Class: failure.Class, Subject: f.Name, Message: failure.Message}
	}
	if failure.Class == py.ClassLimit {
		panic(failure)
	}
	return py.Undefined(failure)
}

// bind completes the arguments on the stack with defaults and named arguments.
func (e *env) bind(f *Function, base int, named *py.Collection) Call {
	given, required := len(e.stack)-base, len(f.parameters)-len(f.defaults)
	var names []string
	if named != nil {
		names = py.Each(named.Keys, py.Value.AsString)
	}
	if f.mismatch(given, names) != "" {
		// The details could quote the keys of a **map, which are data.
		panic(py.Errorf("the arguments do not fit (%s)", strings.Join(f.parameters, ", ")))
	}
	for at := given; at < len(f.parameters); at++ {
		fallback := py.None
		if at >= required {
			fallback = f.defaults[at-required]
		}
		e.stack = append(e.stack, fallback)
	}
	end := base + len(f.parameters)
	c := Call{env: e, function: f, Args: e.stack[base:end], Rest: e.stack[end:]}
	if named == nil {
		return c
	}
	c.Named = &py.Collection{}
	for i, name := range names {
		if at := f.position(name); at >= 0 {
			c.Args[at] = named.Items[i]
			continue
		}
		c.Named.Set(named.Keys[i], named.Items[i])
		if !f.SeesUndefined {
			named.Items[i].RequireDefined()
		}
	}
	return c
}

// Apply calls another function from inside this one, as map and select do.
func (c Call) Apply(f *Function, subject py.Value, args []py.Value) py.Value {
	base := len(c.stack)
	c.stack = append(append(c.stack, subject), args...)
	return c.invoke(f, base, c.Named, c.Missing)
}
