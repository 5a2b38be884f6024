package builtin

import (
	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func selectionFilters() []lang.Function {
	return []lang.Function{
		{Name: "map", Signature: "value * **", MovesItems: true, Run: mapFilter, Check: checkMap},
		selection("select", true, false),
		selection("reject", false, false),
		selection("selectattr", true, true),
		selection("rejectattr", false, true),
	}
}

// itemsToSelect returns the items that map or select goes through. Anything false counts as an empty list.
func itemsToSelect(c lang.Call) []py.Value {
	if !c.Subject().IsTruthy() {
		return nil
	}
	return c.Subject().Elements()
}

func checkMap(args lang.ConstantArguments) { args.CheckName(args.Library.Filters(), 1) }

func mapFilter(c lang.Call) py.Value {
	items := itemsToSelect(c)
	if len(items) == 0 {
		return py.List(nil)
	}
	if len(c.Rest) > 0 {
		f := c.Library.Filters().Find(c.Rest[0])
		return py.List(py.Each(items, func(item py.Value) py.Value { return c.Apply(f, item, c.Rest[1:]) }))
	}
	attribute, ok := c.Option("attribute")
	fallback, hasFallback := c.Option("default")
	if !ok || len(c.Named.Keys) > 2 || len(c.Named.Keys) == 2 && !hasFallback {
		panic(py.Errorf("needs the name of a filter, or attribute= and perhaps default="))
	}
	return py.List(py.Each(items, attributeGetter(c, attribute, fallback)))
}

// selection makes select or one of its kin. It keeps the items whose test gives keep.
func selection(name string, keep, byAttribute bool) lang.Function {
	signature, testPosition := "value * **", 1
	if byAttribute {
		signature, testPosition = "value attribute / * **", 2
	}
	run := func(c lang.Call) py.Value {
		pick := py.Itself
		if byAttribute {
			pick = attributeGetter(c, c.Arg("attribute"), py.None)
		}
		var kept []py.Value
		for _, item := range itemsToSelect(c) {
			verdict := pick(item)
			if len(c.Rest) > 0 {
				verdict = c.Apply(c.Library.Tests().Find(c.Rest[0]), verdict, c.Rest[1:])
			}
			if verdict.IsTruthy() == keep {
				kept = append(kept, item)
			}
		}
		return py.List(kept)
	}
	check := func(args lang.ConstantArguments) { args.CheckName(args.Library.Tests(), testPosition) }
	return lang.Function{Name: name, Signature: signature, MovesItems: true, Run: run, Check: check}
}
