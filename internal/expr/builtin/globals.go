package builtin

import (
	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

// Globals lists the functions that are called by name alone.
func Globals() []lang.Function {
	return []lang.Function{
		{Name: "range", Signature: "a b=null step=1 /", Run: makeRange},
		{Name: "dict", Signature: "pairs=[] / **", Run: makeDict},
		{Name: "undef", Signature: "hint=null", Run: func(c lang.Call) py.Value { return py.Undefined(c.Missing) }},
	}
}

func makeRange(c lang.Call) py.Value {
	start, stop, step := c.Arg("a"), c.Arg("b"), c.Arg("step")
	if stop.Kind == py.KindNone {
		// A single argument is the stop.
		start, stop = py.Int(0), start
	}
	spelling := "range(" + start.Text() + ", " + stop.Text()
	if step.AsInt() != 1 {
		spelling += ", " + step.Text()
	}
	length := rangeLength(start, stop, step).AsInt()
	py.CheckItems(length)
	items := make([]py.Value, 0, length)
	for next := py.Positive(start); len(items) < length; next = py.Add(next, step) {
		items = append(items, next)
	}
	result := (&py.Collection{Items: items}).ToValue(py.KindRange)
	result.Str = spelling + ")"
	return result
}

func rangeLength(start, stop, step py.Value) py.Value {
	for _, bound := range [...]py.Value{start, stop, step} {
		if !bound.IsInteger() {
			panic(bound.WrongType("an integer"))
		}
	}
	if !step.IsTruthy() {
		panic(py.Errorf("the step cannot be zero"))
	}
	if length := py.Negate(py.FloorDivide(py.Subtract(start, stop), step)); length.AsInt() > 0 {
		return length
	}
	return py.Int(0)
}

func makeDict(c lang.Call) py.Value {
	result := &py.Collection{}
	source := c.Arg("pairs")
	if source.Kind == py.KindMap {
		result.Update(source.Entries())
	} else {
		for _, pair := range source.DefinedElements() {
			result.Set(splitPair(pair))
		}
	}
	if c.Named != nil {
		result.Update(c.Named)
	}
	return result.ToValue(py.KindMap)
}

func splitPair(pair py.Value) (key, item py.Value) {
	parts := pair.DefinedElements()
	if len(parts) != 2 {
		panic(py.Errorf("needs pairs of a key and a value"))
	}
	return parts[0], parts[1]
}
