package builtin

import (
	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func generalFilters() []lang.Function {
	return []lang.Function{
		{Name: "default d", Signature: `value default_value="" boolean=false`, SeesUndefined: true, Run: defaultFilter},
		{Name: "mandatory", Signature: "a msg=null", SeesUndefined: true, Run: mandatory},
		{Name: "ternary", Signature: "value true_val false_val none_val=null", SeesUndefined: true, Run: ternary},
		{Name: "type_debug", Signature: "obj", SeesUndefined: true, Run: func(c lang.Call) py.Value {
			return py.Str(c.Subject().TypeName())
		}},
		{Name: "bool", Signature: "value", Run: toBool},
		{Name: "string", Signature: "value", Run: func(c lang.Call) py.Value {
			if c.Subject().Kind == py.KindString {
				return c.Subject()
			}
			return py.Str(c.Subject().Text())
		}},
		{Name: "length count", Signature: "obj /", Run: func(c lang.Call) py.Value {
			return py.Int(c.Subject().Length())
		}},
		{Name: "attr", Signature: "obj name", Run: func(c lang.Call) py.Value {
			if found, ok := c.Attribute(c.Subject(), c.Arg("name").AsString()); ok {
				return found
			}
			return py.Undefined(c.Missing)
		}},
	}
}

func defaultFilter(c lang.Call) py.Value {
	if subject := c.Subject(); !subject.IsMissing() && (!c.Arg("boolean").IsTruthy() || subject.IsTruthy()) {
		return subject
	}
	return c.Arg("default_value")
}

func mandatory(c lang.Call) py.Value {
	if subject := c.Subject(); subject.IsMissing() {
		// The message argument is left out: it may be built from data.
		panic(py.Errorf("%v", subject.Reason()))
	}
	return c.Subject()
}

func ternary(c lang.Call) py.Value {
	switch {
	case c.Subject().Kind == py.KindNone && c.Arg("none_val").Kind != py.KindNone:
		return c.Arg("none_val")
	case c.Subject().IsTruthy():
		return c.Arg("true_val")
	}
	return c.Arg("false_val")
}

func toBool(c lang.Call) py.Value {
	subject := c.Subject()
	if subject.Kind != py.KindString {
		return py.Bool(py.Equal(subject.RequireAllDefined(), py.Int(1)))
	}
	word := py.Lower(subject.Str)
	return py.Bool(word == "yes" || word == "on" || word == "true" || word == "1")
}
