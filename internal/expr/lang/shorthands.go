package lang

import "tf-inventory/internal/expr/py"

// Property makes an attribute that is read without a call.
func Property(name string, get func(py.Value) py.Value) Function {
	return Function{Name: name, isProperty: true, Run: func(c Call) py.Value { return get(c.Subject()) }}
}

// OnValue makes a function of its subject alone.
func OnValue(name string, convert func(py.Value) py.Value) Function {
	return Function{Name: name, Signature: "value", Run: func(c Call) py.Value { return convert(c.Subject()) }}
}

// OnText makes a function that converts its subject, taken as text.
func OnText(name string, convert func(string) string) Function {
	return OnValue(name, func(v py.Value) py.Value { return py.Str(convert(v.Text())) })
}

// OnString is OnText for a subject that must be a string already.
func OnString(name string, convert func(string) string) Function {
	return OnValue(name, func(v py.Value) py.Value { return py.Str(convert(v.AsString())) })
}

// OnPair makes a function of its subject and one argument.
func OnPair(name, signature string, combine func(a, b py.Value) py.Value) Function {
	return Function{Name: name, Signature: signature, Run: func(c Call) py.Value {
		return combine(c.Args[0], c.Args[1])
	}}
}

// Predicate is OnValue for a yes or no.
func Predicate(name string, holds func(py.Value) bool) Function {
	return OnValue(name, func(v py.Value) py.Value { return py.Bool(holds(v)) })
}

// Relation is OnPair for a yes or no.
func Relation(name, signature string, holds func(a, b py.Value) bool) Function {
	return OnPair(name, signature, func(a, b py.Value) py.Value { return py.Bool(holds(a, b)) })
}

// MovingItems marks a function that only picks or passes on the items of its subject, so that known ones stay known.
func MovingItems(f Function) Function {
	f.MovesItems = true
	return f
}
