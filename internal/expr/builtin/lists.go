package builtin

import (
	"slices"
	"strings"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func listFilters() []lang.Function {
	return []lang.Function{
		lang.MovingItems(lang.OnValue("list", func(v py.Value) py.Value { return py.List(v.DefinedElements()) })),
		{Name: "first", Signature: "seq", MovesItems: true, Run: func(c lang.Call) py.Value { return endItem(c, 0) }},
		{Name: "last", Signature: "seq", MovesItems: true, Run: func(c lang.Call) py.Value { return endItem(c, -1) }},
		lang.OnValue("reverse", py.Reversed),
		{Name: "join", Signature: `value d="" attribute=null`, Run: func(c lang.Call) py.Value {
			return py.Str(py.Join(py.Each(attributeOfEach(c, c.Arg("attribute")), py.Value.Text), c.Arg("d").Text()))
		}},
		{Name: "sum", Signature: "iterable attribute=null start=0", Run: sum},
		{Name: "min", Signature: "value case_sensitive=false attribute=null", Run: func(c lang.Call) py.Value {
			return minOrMax(c, -1)
		}},
		{Name: "max", Signature: "value case_sensitive=false attribute=null", Run: func(c lang.Call) py.Value {
			return minOrMax(c, 1)
		}},
		{Name: "sort", Signature: "value reverse=false case_sensitive=false attribute=null", Run: sortFilter},
		{Name: "groupby", Signature: "value attribute default=null case_sensitive=false", Run: groupBy},
		{Name: "flatten", Signature: "mylist levels=null skip_nulls=true", Run: func(c lang.Call) py.Value {
			levels := c.Arg("levels").AsIntOr(py.MaxNesting)
			return py.List(flatten(nil, c.Subject(), levels, c.Arg("skip_nulls").IsTruthy()))
		}},
		{Name: "batch", Signature: "value linecount fill_with=null", Run: batch},
		{Name: "slice", Signature: "value slices fill_with=null", Run: sliceFilter},
	}
}

func endItem(c lang.Call, at int) py.Value {
	if c.Subject().Kind == py.KindList {
		return c.Subscript(c.Subject(), py.Int(at), c.Missing)
	}
	if found, ok := py.Nth(c.Subject().Elements(), at); ok {
		return found
	}
	return py.Undefined(c.Missing)
}

// attributeGetter returns the function that looks up an attribute such as "nics.0.ip" in an item.
// None picks the item itself. A fallback other than None stands in for what is undefined.
func attributeGetter(c lang.Call, attribute, fallback py.Value) func(py.Value) py.Value {
	if attribute.Kind == py.KindNone {
		return py.Itself
	}
	path := []py.Value{attribute}
	if attribute.Kind == py.KindString {
		path = py.Each(strings.Split(attribute.Str, "."), py.NumberOrWord)
	}
	return func(item py.Value) py.Value {
		c.Spend(py.ItemCost * len(path))
		for _, step := range path {
			item = c.Subscript(item, step, c.Missing)
			if item.IsMissing() && fallback.Kind != py.KindNone {
				item = fallback
			}
		}
		return item
	}
}

// attributeOfEach returns an attribute of every item of the subject.
func attributeOfEach(c lang.Call, attribute py.Value) []py.Value {
	return py.Each(c.Subject().DefinedElements(), attributeGetter(c, attribute, py.None))
}

// sortKey makes a key function fail on an undefined key,
// and lower the case of a string unless caseSensitive is true.
func sortKey(key func(py.Value) py.Value, caseSensitive py.Value) func(py.Value) py.Value {
	ignoreCase := !caseSensitive.IsTruthy()
	return func(item py.Value) py.Value {
		item = key(item).RequireDefined()
		if ignoreCase && item.Kind == py.KindString {
			return py.Str(py.Lower(item.Str))
		}
		return item
	}
}

func sum(c lang.Call) py.Value {
	total := c.Arg("start")
	if total.Kind == py.KindString {
		panic(py.Errorf("cannot add strings; use join"))
	}
	// Python adds floats with Neumaier's compensation.
	lost := 0.0
	for _, item := range attributeOfEach(c, c.Arg("attribute")) {
		next := py.Add(total, item)
		c.Spend(next.Size())
		if total.Kind == py.KindFloat {
			larger, smaller := total.AsFloat(), item.AsFloat()
			if py.Compare(absolute(total), absolute(item)) < 0 {
				larger, smaller = smaller, larger
			}
			lost += larger - next.AsFloat() + smaller
		}
		total = next
	}
	if py.IsFiniteNonZero(lost) {
		return py.Add(total, py.Float(lost))
	}
	return total
}

// minOrMax returns the smallest item if side is -1, and the largest if it is 1.
func minOrMax(c lang.Call, side int) py.Value {
	items := c.Subject().DefinedElements()
	if len(items) == 0 {
		return py.Undefined(c.Missing)
	}
	keys, best := py.Each(items, sortKey(attributeGetter(c, c.Arg("attribute"), py.None), c.Arg("case_sensitive"))), 0
	for i := 1; i < len(keys); i++ {
		if py.Compare(keys[i], keys[best]) == side {
			best = i
		}
	}
	return items[best]
}

func sortFilter(c lang.Call) py.Value {
	attributes := []py.Value{c.Arg("attribute")}
	if c.Arg("attribute").Kind == py.KindString {
		attributes = py.Each(strings.Split(c.Arg("attribute").Str, ","), py.Str)
	}
	keys := py.Each(attributes, func(attribute py.Value) func(py.Value) py.Value {
		return sortKey(attributeGetter(c, attribute, py.None), c.Arg("case_sensitive"))
	})
	return py.List(py.SortedBy(c.Subject().DefinedElements(), func(item py.Value) py.Value {
		return py.Tuple(py.Each(keys, func(key func(py.Value) py.Value) py.Value { return key(item) })...)
	}, c.Arg("reverse").IsTruthy()))
}

func groupBy(c lang.Call) py.Value {
	pick := attributeGetter(c, c.Arg("attribute"), c.Arg("default"))
	key := sortKey(pick, c.Arg("case_sensitive"))
	var groups []py.Value
	for rest := py.SortedBy(c.Subject().DefinedElements(), key, false); len(rest) > 0; {
		first, size := key(rest[0]), 1
		for size < len(rest) && py.Equal(first, key(rest[size])) {
			size++
		}
		pair := py.Tuple(pick(rest[0]), py.List(rest[:size]))
		pair.Flavor = py.FlavorGroup
		groups = append(groups, pair)
		rest = rest[size:]
	}
	return py.List(groups)
}

func flatten(flat []py.Value, v py.Value, levels int, skipNulls bool) []py.Value {
	for _, item := range v.DefinedElements() {
		isNullWord := item.Kind == py.KindString && (item.Str == "None" || item.Str == "null")
		switch {
		case skipNulls && (item.Kind == py.KindNone || isNullWord):
			continue
		case item.IsSequence() && levels > 0:
			flat = flatten(flat, item, min(levels, py.MaxNesting)-1, skipNulls)
		default:
			flat = py.Append(flat, item)
		}
	}
	return flat
}

func batch(c lang.Call) py.Value {
	size, filler := c.Arg("linecount").AsInt(), c.Arg("fill_with")
	if size < 1 {
		panic(py.Errorf("the size must be positive"))
	}
	var batches []py.Value
	for items := range slices.Chunk(c.Subject().DefinedElements(), size) {
		for filler.Kind != py.KindNone && len(items) < size {
			items = py.Append(items, filler)
		}
		batches = append(batches, py.List(items))
	}
	return py.List(batches)
}

func sliceFilter(c lang.Call) py.Value {
	items, count, filler := c.Subject().DefinedElements(), c.Arg("slices").AsInt(), c.Arg("fill_with")
	if count == 0 {
		panic(py.Errorf("the number of slices cannot be zero"))
	}
	py.CheckItems(count)
	var columns []py.Value
	size, longer := len(items)/count, len(items)%count
	for i := range count {
		start := i*size + min(i, longer)
		column := items[start : start+size : start+size]
		if i < longer {
			column = items[start : start+size+1]
		} else if filler.Kind != py.KindNone {
			column = append(column, filler)
		}
		columns = append(columns, py.List(column))
	}
	return py.List(columns)
}
