package expr

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// unordered is the result of comparing with NaN.
const unordered = 2

// equal is Python's ==.
func equal(a, b value) bool { return equalAt(a, b, 0) }

func equalAt(a, b value, depth int) bool {
	switch {
	case a.kind == kindString && b.kind == kindString:
		return a.str == b.str
	case a.defined().isNumber() && b.isNumber():
		return compareNumbers(a, b) == 0
	case a.kind != b.defined().kind:
		return false
	}
	checkDepth(depth)
	switch a.kind {
	case kindList, kindTuple, kindRange:
		return slices.EqualFunc(a.open().items, b.open().items, func(x, y value) bool { return equalAt(x, y, depth+1) })
	case kindMap:
		left, right := a.open(), b.open()
		if len(left.keys) != len(right.keys) {
			return false
		}
		for i, key := range left.keys {
			if other, ok := right.get(key); !ok || !equalAt(left.items[i], other, depth+1) {
				return false
			}
		}
	case kindTime:
		return a.flavor == b.flavor && a.time().Equal(b.time())
	case kindDuration, kindMethod:
		return a.num == b.num && a.ref == b.ref
	}
	return true
}

func compareNumbers(a, b value) int {
	switch {
	case a.isSmallInt() && b.isSmallInt():
		return cmp.Compare(a.num, b.num)
	case a.kind == kindFloat && math.IsNaN(a.float()), b.kind == kindFloat && math.IsNaN(b.float()):
		return unordered
	case a.fitsFloat() && b.fitsFloat():
		return cmp.Compare(a.float(), b.float())
	}
	return a.bigFloat().Cmp(b.bigFloat())
}

// fitsFloat reports whether a number converts to a float without rounding.
func (v value) fitsFloat() bool {
	return v.kind == kindFloat || v.isSmallInt() && -1<<53 <= v.num && v.num <= 1<<53
}

func (v value) bigFloat() *big.Float {
	if v.kind == kindFloat {
		return big.NewFloat(v.float())
	}
	return new(big.Float).SetInt(v.big())
}

// compare returns -1, 0, 1 or unordered, and fails where Python's < does.
func compare(a, b value) int {
	switch {
	case a.defined().isNumber() && b.isNumber():
		return compareNumbers(a, b)
	case a.kind != b.defined().kind:
		// Values of different kinds have no order.
	case a.kind == kindString:
		return strings.Compare(a.str, b.str)
	case a.kind == kindDuration:
		return cmp.Compare(a.num, b.num)
	case a.kind == kindTime && a.flavor == b.flavor:
		return a.time().Compare(b.time())
	case a.kind == kindList || a.kind == kindTuple:
		left, right := a.open().items, b.open().items
		for i := range min(len(left), len(right)) {
			if !equal(left[i], right[i]) {
				return compare(left[i], right[i])
			}
		}
		return cmp.Compare(len(left), len(right))
	}
	panic(errorf("cannot compare %s with %s", a.describe(), b.describe()))
}

// contains is Python's `item in container`.
func contains(container, item value) bool {
	switch {
	case container.kind == kindString:
		if item.defined().kind != kindString {
			panic(errorf("cannot look for %s in a string", item.describe()))
		}
		return strings.Contains(container.str, item.str)
	case container.kind == kindMap:
		_, found := entry(container, item.hashable())
		return found
	case !container.defined().isIterable():
		panic(errorf("cannot look for a value in %s", container.describe()))
	}
	return slices.ContainsFunc(container.elements(), func(other value) bool { return equal(other, item) })
}

// comparison returns the function of a comparison operator, or nil.
func comparison(operator string) func(a, b value) bool {
	switch operator {
	case "==":
		return equal
	case "!=":
		return func(a, b value) bool { return !equal(a, b) }
	case "<":
		return func(a, b value) bool { return compare(a, b) < 0 }
	case "<=":
		return func(a, b value) bool { return compare(a, b) <= 0 }
	case ">":
		return func(a, b value) bool { return compare(a, b) == 1 }
	case ">=":
		return func(a, b value) bool { order := compare(a, b); return order == 0 || order == 1 }
	case "in":
		return func(a, b value) bool { return contains(b, a) }
	case "not in":
		return func(a, b value) bool { return !contains(b, a) }
	}
	return nil
}

// identity returns a text that two values share exactly if they are equal, for use as the key of a Go map.
func (v value) identity() string { return v.identityAt(0) }

func (v value) identityAt(depth int) string {
	checkDepth(depth)
	inner := func(item value) string {
		text := item.identityAt(depth + 1)
		return strconv.Itoa(len(text)) + ":" + text
	}
	switch v.kind {
	case kindString:
		return "'" + v.str
	case kindBool, kindInt:
		return v.big().String()
	case kindFloat:
		if f := v.float(); f == math.Trunc(f) && !math.IsInf(f, 0) {
			return truncate(f).text()
		}
	case kindList, kindTuple, kindRange:
		return v.describe() + join(each(v.open().items, inner), ",")
	case kindMap:
		entries := each(v.open().pairs(), inner)
		slices.Sort(entries)
		return "{" + join(entries, ",")
	case kindTime:
		return "@" + strconv.Itoa(int(v.flavor)) + v.time().UTC().String()
	}
	return v.text()
}

// sortedBy returns items in the stable order of their keys.
func sortedBy(items []value, key func(value) value, reverse bool) []value {
	keys, order := each(items, key), make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := keys[i], keys[j]
		if reverse {
			a, b = b, a
		}
		if result := compare(a, b); result != 0 && result != unordered {
			return result
		}
		return i - j
	})
	return each(order, func(i int) value { return items[i] })
}

func itself(v value) value { return v }

func sortedByKey(entries *collection) *collection {
	sorted := &collection{}
	for _, key := range sortedBy(entries.keys, itself, false) {
		item, _ := entries.get(key)
		sorted.set(key, item)
	}
	return sorted
}
