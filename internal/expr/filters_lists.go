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
			return str(join(each(c.picked(c.args[2]), value.text), c.args[1].text()))
		}},
		{name: "sum", signature: "iterable attribute=null start=0", run: sum},
		{name: "min", signature: "value case_sensitive=false attribute=null", run: func(c call) value { return extreme(c, -1) }},
		{name: "max", signature: "value case_sensitive=false attribute=null", run: func(c call) value { return extreme(c, 1) }},
		{name: "sort", signature: "value reverse=false case_sensitive=false attribute=null", run: sortFilter},
		{name: "groupby", signature: "value attribute default=null case_sensitive=false", run: groupBy},
		{name: "flatten", signature: "mylist levels=null skip_nulls=true", run: func(c call) value {
			return list(flatten(nil, c.subject(), c.args[1].intOr(maxNesting), c.args[2].truth()))
		}},
		{name: "batch", signature: "value linecount fill_with=null", run: batch},
		{name: "slice", signature: "value slices fill_with=null", run: sliceFilter},
	}
}

func endItem(c call, at int) value {
	if c.subject().kind == kindList {
		return subscript(c.subject(), integer(at), c.missing)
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

// picker returns the function that looks up an attribute such as "nics.0.ip" in an item. None picks the item itself.
// A fallback other than None stands in for what is undefined.
func (c call) picker(attribute, fallback value) func(value) value {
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
			if item = subscript(item, step, c.missing); item.isAbsent() && fallback.kind != kindNone {
				item = fallback
			}
		}
		return item
	}
}

// picked returns an attribute of every item of the subject.
func (c call) picked(attribute value) []value {
	return each(c.subject().items(), c.picker(attribute, none))
}

// sortKey makes a key function fail on an undefined key, and lower the case of a string unless caseSensitive is true.
func sortKey(key func(value) value, caseSensitive value) func(value) value {
	ignoreCase := !caseSensitive.truth()
	return func(item value) value {
		if item = key(item).defined(); ignoreCase && item.kind == kindString {
			return str(lower(item.str))
		}
		return item
	}
}

func sum(c call) value {
	total := c.args[2]
	if total.kind == kindString {
		panic(errorf("cannot add strings; use join"))
	}
	// Python adds floats with Neumaier's compensation.
	lost := 0.0
	for _, item := range c.picked(c.args[1]) {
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

func extreme(c call, side int) value {
	items := c.subject().items()
	if len(items) == 0 {
		return undefined(c.missing)
	}
	keys, best := each(items, sortKey(c.picker(c.args[2], none), c.args[1])), 0
	for i := 1; i < len(keys); i++ {
		if compare(keys[i], keys[best]) == side {
			best = i
		}
	}
	return items[best]
}

func sortFilter(c call) value {
	attributes := []value{c.args[3]}
	if c.args[3].kind == kindString {
		attributes = each(strings.Split(c.args[3].str, ","), str)
	}
	keys := each(attributes, func(attribute value) func(value) value { return sortKey(c.picker(attribute, none), c.args[2]) })
	return list(sortedBy(c.subject().items(), func(item value) value {
		return tuple(each(keys, func(key func(value) value) value { return key(item) })...)
	}, c.args[1].truth()))
}

func groupBy(c call) value {
	pick := c.picker(c.args[1], c.args[2])
	key := sortKey(pick, c.args[3])
	var groups []value
	for rest := sortedBy(c.subject().items(), key, false); len(rest) > 0; {
		first, size := key(rest[0]), 1
		for size < len(rest) && equal(first, key(rest[size])) {
			size++
		}
		pair := tuple(pick(rest[0]), list(rest[:size]))
		pair.flavor = group
		groups, rest = append(groups, pair), rest[size:]
	}
	return list(groups)
}

func flatten(flat []value, v value, levels int, skipNulls bool) []value {
	for _, item := range v.items() {
		switch {
		case skipNulls && (item.kind == kindNone || item.kind == kindString && (item.str == "None" || item.str == "null")):
		case item.isSequence() && levels > 0:
			flat = flatten(flat, item, min(levels, maxNesting)-1, skipNulls)
		default:
			flat = push(flat, item)
		}
	}
	return flat
}

func batch(c call) value {
	size, filler := c.args[1].int(), c.args[2]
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
	items, count, filler := c.subject().items(), c.args[1].int(), c.args[2]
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
