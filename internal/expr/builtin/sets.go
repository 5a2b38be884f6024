package builtin

import (
	"slices"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func setFilters() []lang.Function {
	return []lang.Function{
		{Name: "unique", Signature: "a case_sensitive=null attribute=null", Run: unique},
		setOperation("union", setUnion, func(_, _ bool) bool { return true }),
		setOperation("intersect", setIntersection, func(inA, inB bool) bool { return inA && inB }),
		setOperation("difference", setDifference, func(_, inB bool) bool { return !inB }),
		setOperation("symmetric_difference", setSymmetricDifference, func(inA, inB bool) bool { return inA != inB }),
	}
}

func unique(c lang.Call) py.Value {
	items, caseSensitive, attribute := c.Subject().DefinedElements(), c.Arg("case_sensitive"), c.Arg("attribute")
	key := sortKey(attributeGetter(c, attribute, py.None), caseSensitive)
	if !slices.ContainsFunc(items, func(item py.Value) bool { return !key(item).IsHashable() }) {
		return py.List(distinct(items, key))
	}
	if attribute.IsTruthy() || py.Equal(caseSensitive, py.Bool(false)) {
		panic(py.Errorf("cannot compare lists or maps by attribute, or without regard to case"))
	}
	return py.List(distinct(items, py.Itself))
}

// set holds values by their identity.
type set map[string]bool

func setOf(items []py.Value) set {
	s := set{}
	for _, item := range items {
		s[item.Identity()] = true
	}
	return s
}

func (s set) has(v py.Value) bool { return s[v.Identity()] }

// distinct keeps the first item for each key.
func distinct(items []py.Value, key func(py.Value) py.Value) []py.Value {
	var kept []py.Value
	seen := set{}
	for _, item := range items {
		if id := key(item).Identity(); !seen[id] {
			seen[id] = true
			kept = append(kept, item)
		}
	}
	return kept
}

// integerSet returns nil unless every item is an integer that an intSet can hold.
func integerSet(items []py.Value) *intSet {
	if slices.ContainsFunc(items, func(v py.Value) bool {
		return v.Kind != py.KindInt || v.Ref != nil || v.Num > maxSetMember || v.Num < -maxSetMember
	}) {
		return nil
	}
	return newIntSet(py.Each(items, func(v py.Value) int64 { return v.Num }))
}

// setOperation gives integers in Ansible's order.
// Other items, which Ansible shuffles, stay in the order of first appearance.
func setOperation(
	name string,
	ofIntegers func(a, b *intSet) *intSet,
	keep func(inA, inB bool) bool,
) lang.Function {
	return lang.OnPair(name, "a b", func(a, b py.Value) py.Value {
		left, right := a.DefinedElements(), b.DefinedElements()
		if x, y := integerSet(left), integerSet(right); x != nil && y != nil {
			return py.List(py.Each(ofIntegers(x, y).members(), py.Int))
		}
		inLeft, inRight := setOf(left), setOf(right)
		return py.List(slices.DeleteFunc(distinct(slices.Concat(left, right), py.Itself), func(item py.Value) bool {
			return !keep(inLeft.has(item), inRight.has(item))
		}))
	})
}
