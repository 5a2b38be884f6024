package expr

import (
	"slices"
	"strings"
)

func listFilters() []function {
	return []function{
		movingItems(onValue("list", func(v value) value { return list(v.items()) })),
		{name: "first", signature: "seq", movesItems: true, run: func(c call) value { return endItem(c, 0) }},
		{name: "last", signature: "seq", movesItems: true, run: func(c call) value { return endItem(c, -1) }},
		onValue("reverse", reverse),
		{name: "join", signature: `value d="" attribute=null`, run: func(c call) value {
			return str(join(each(attributeOfEach(c, c.arg("attribute")), value.text), c.arg("d").text()))
		}},
		{name: "sum", signature: "iterable attribute=null start=0", run: sum},
		{name: "min", signature: "value case_sensitive=false attribute=null", run: func(c call) value { return extreme(c, -1) }},
		{name: "max", signature: "value case_sensitive=false attribute=null", run: func(c call) value { return extreme(c, 1) }},
		{name: "sort", signature: "value reverse=false case_sensitive=false attribute=null", run: sortFilter},
		{name: "groupby", signature: "value attribute default=null case_sensitive=false", run: groupBy},
		{name: "flatten", signature: "mylist levels=null skip_nulls=true", run: func(c call) value {
			return list(flatten(nil, c.subject(), c.arg("levels").intOr(maxNesting), c.arg("skip_nulls").truth()))
		}},
		{name: "batch", signature: "value linecount fill_with=null", run: batch},
		{name: "slice", signature: "value slices fill_with=null", run: sliceFilter},
	}
}

func endItem(c call, at int) value {
	if c.subject().kind == kindList {
		return c.subscript(c.subject(), integer(at), c.missing)
	}
	if found, ok := nth(c.subject().elements(), at); ok {
		return found
	}
	return undefined(c.missing)
}

func reverse(v value) value {
	if v.kind == kindString {
		return slice(v, none, none, integer(-1))
	}
	items := slices.Clone(v.items())
	slices.Reverse(items)
	return list(items)
}

// attributeGetter returns the function that looks up an attribute such as "nics.0.ip" in an item.
// None picks the item itself. A fallback other than None stands in for what is undefined.
func attributeGetter(c call, attribute, fallback value) func(value) value {
	if attribute.kind == kindNone {
		return itself
	}
	path := []value{attribute}
	if attribute.kind == kindString {
		path = each(strings.Split(attribute.str, "."), numberOrWord)
	}
	return func(item value) value {
		c.spend(itemCost * len(path))
		for _, step := range path {
			item = c.subscript(item, step, c.missing)
			if item.isAbsent() && fallback.kind != kindNone {
				item = fallback
			}
		}
		return item
	}
}

// attributeOfEach returns an attribute of every item of the subject.
func attributeOfEach(c call, attribute value) []value {
	return each(c.subject().items(), attributeGetter(c, attribute, none))
}

// sortKey makes a key function fail on an undefined key,
// and lower the case of a string unless caseSensitive is true.
func sortKey(key func(value) value, caseSensitive value) func(value) value {
	ignoreCase := !caseSensitive.truth()
	return func(item value) value {
		item = key(item).defined()
		if ignoreCase && item.kind == kindString {
			return str(lower(item.str))
		}
		return item
	}
}

func sum(c call) value {
	total := c.arg("start")
	if total.kind == kindString {
		panic(errorf("cannot add strings; use join"))
	}
	// Python adds floats with Neumaier's compensation.
	lost := 0.0
	for _, item := range attributeOfEach(c, c.arg("attribute")) {
		next := add(total, item)
		c.spend(next.size())
		if total.kind == kindFloat {
			larger, smaller := total.float(), item.float()
			if compare(absolute(total), absolute(item)) < 0 {
				larger, smaller = smaller, larger
			}
			lost += larger - next.float() + smaller
		}
		total = next
	}
	if isOrdinary(lost) {
		return add(total, float(lost))
	}
	return total
}

// extreme returns the smallest item if side is -1, and the largest if it is 1.
func extreme(c call, side int) value {
	items := c.subject().items()
	if len(items) == 0 {
		return undefined(c.missing)
	}
	keys, best := each(items, sortKey(attributeGetter(c, c.arg("attribute"), none), c.arg("case_sensitive"))), 0
	for i := 1; i < len(keys); i++ {
		if compare(keys[i], keys[best]) == side {
			best = i
		}
	}
	return items[best]
}

func sortFilter(c call) value {
	attributes := []value{c.arg("attribute")}
	if c.arg("attribute").kind == kindString {
		attributes = each(strings.Split(c.arg("attribute").str, ","), str)
	}
	keys := each(attributes, func(attribute value) func(value) value {
		return sortKey(attributeGetter(c, attribute, none), c.arg("case_sensitive"))
	})
	return list(sortedBy(c.subject().items(), func(item value) value {
		return tuple(each(keys, func(key func(value) value) value { return key(item) })...)
	}, c.arg("reverse").truth()))
}

func groupBy(c call) value {
	pick := attributeGetter(c, c.arg("attribute"), c.arg("default"))
	key := sortKey(pick, c.arg("case_sensitive"))
	var groups []value
	for rest := sortedBy(c.subject().items(), key, false); len(rest) > 0; {
		first, size := key(rest[0]), 1
		for size < len(rest) && equal(first, key(rest[size])) {
			size++
		}
		pair := tuple(pick(rest[0]), list(rest[:size]))
		pair.flavor = group
		groups = append(groups, pair)
		rest = rest[size:]
	}
	return list(groups)
}

func flatten(flat []value, v value, levels int, skipNulls bool) []value {
	for _, item := range v.items() {
		isNullWord := item.kind == kindString && (item.str == "None" || item.str == "null")
		switch {
		case skipNulls && (item.kind == kindNone || isNullWord):
			continue
		case item.isSequence() && levels > 0:
			flat = flatten(flat, item, min(levels, maxNesting)-1, skipNulls)
		default:
			flat = push(flat, item)
		}
	}
	return flat
}

func batch(c call) value {
	size, filler := c.arg("linecount").int(), c.arg("fill_with")
	if size < 1 {
		panic(errorf("the size must be positive"))
	}
	var batches []value
	for items := range slices.Chunk(c.subject().items(), size) {
		for filler.kind != kindNone && len(items) < size {
			items = push(items, filler)
		}
		batches = append(batches, list(items))
	}
	return list(batches)
}

func sliceFilter(c call) value {
	items, count, filler := c.subject().items(), c.arg("slices").int(), c.arg("fill_with")
	if count == 0 {
		panic(errorf("the number of slices cannot be zero"))
	}
	checkItems(count)
	var columns []value
	size, longer := len(items)/count, len(items)%count
	for i := range count {
		start := i*size + min(i, longer)
		column := items[start : start+size : start+size]
		if i < longer {
			column = items[start : start+size+1]
		} else if filler.kind != kindNone {
			column = append(column, filler)
		}
		columns = append(columns, list(column))
	}
	return list(columns)
}
