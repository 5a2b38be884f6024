package expr

import (
	"slices"

	"tf-inventory/internal/expr/pyset"
)

func setFilters() []function {
	return []function{
		{name: "unique", signature: "a case_sensitive=null attribute=null", run: unique},
		setOperation("union", pyset.Union, func(_, _ bool) bool { return true }),
		setOperation("intersect", pyset.Intersection, func(inA, inB bool) bool { return inA && inB }),
		setOperation("difference", pyset.Difference, func(_, inB bool) bool { return !inB }),
		setOperation("symmetric_difference", pyset.SymmetricDifference, func(inA, inB bool) bool { return inA != inB }),
	}
}

func unique(c call) value {
	items, caseSensitive, attribute := c.subject().items(), c.arg("case_sensitive"), c.arg("attribute")
	key := sortKey(attributeGetter(c, attribute, none), caseSensitive)
	if !slices.ContainsFunc(items, func(item value) bool { return !key(item).isHashable() }) {
		return list(distinct(items, key))
	}
	if attribute.truth() || equal(caseSensitive, boolean(false)) {
		panic(errorf("cannot compare lists or maps by attribute, or without regard to case"))
	}
	return list(distinct(items, itself))
}

// set holds values by their identity.
type set map[string]bool

func setOf(items []value) set {
	s := set{}
	for _, item := range items {
		s[item.identity()] = true
	}
	return s
}

func (s set) has(v value) bool { return s[v.identity()] }

// distinct keeps the first item for each key.
func distinct(items []value, key func(value) value) []value {
	var kept []value
	seen := set{}
	for _, item := range items {
		if id := key(item).identity(); !seen[id] {
			seen[id] = true
			kept = append(kept, item)
		}
	}
	return kept
}

// integerSet returns nil unless every item is an integer that pyset can hold.
func integerSet(items []value) *pyset.Set {
	if slices.ContainsFunc(items, func(v value) bool {
		return v.kind != kindInt || v.ref != nil || v.num > pyset.Max || v.num < -pyset.Max
	}) {
		return nil
	}
	return pyset.Of(each(items, func(v value) int64 { return v.num }))
}

// setOperation gives integers in Ansible's order.
// Other items, which Ansible shuffles, stay in the order of first appearance.
func setOperation(name string, ofIntegers func(a, b *pyset.Set) *pyset.Set, keep func(inA, inB bool) bool) function {
	return onPair(name, "a b", func(a, b value) value {
		left, right := a.items(), b.items()
		if x, y := integerSet(left), integerSet(right); x != nil && y != nil {
			return list(each(ofIntegers(x, y).Members(), integer))
		}
		inLeft, inRight := setOf(left), setOf(right)
		return list(slices.DeleteFunc(distinct(slices.Concat(left, right), itself), func(item value) bool {
			return !keep(inLeft.has(item), inRight.has(item))
		}))
	})
}
