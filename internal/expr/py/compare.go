package py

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

// Equal is Python's ==.
func Equal(a, b Value) bool { return equalAt(a, b, 0) }

func equalAt(a, b Value, depth int) bool {
	switch {
	case a.Kind == KindString && b.Kind == KindString:
		return a.Str == b.Str
	case a.RequireDefined().IsNumber() && b.IsNumber():
		return compareNumbers(a, b) == 0
	case a.Kind != b.RequireDefined().Kind:
		return false
	}
	CheckDepth(depth)
	switch a.Kind {
	case KindList, KindTuple, KindRange:
		return slices.EqualFunc(a.Content().Items, b.Content().Items, func(x, y Value) bool {
			return equalAt(x, y, depth+1)
		})
	case KindMap:
		left, right := a.Content(), b.Content()
		if len(left.Keys) != len(right.Keys) {
			return false
		}
		for i, key := range left.Keys {
			if other, ok := right.Get(key); !ok || !equalAt(left.Items[i], other, depth+1) {
				return false
			}
		}
	case KindTime:
		return a.Flavor == b.Flavor && a.AsTime().Equal(b.AsTime())
	case KindDuration, KindMethod:
		return a.Num == b.Num && a.Ref == b.Ref
	}
	return true
}

func compareNumbers(a, b Value) int {
	switch {
	case a.IsSmallInt() && b.IsSmallInt():
		return cmp.Compare(a.Num, b.Num)
	case a.Kind == KindFloat && math.IsNaN(a.AsFloat()), b.Kind == KindFloat && math.IsNaN(b.AsFloat()):
		return unordered
	case a.FitsFloat() && b.FitsFloat():
		return cmp.Compare(a.AsFloat(), b.AsFloat())
	}
	return a.bigFloat().Cmp(b.bigFloat())
}

// FitsFloat reports whether a number converts to a float without rounding.
func (v Value) FitsFloat() bool {
	return v.Kind == KindFloat || v.IsSmallInt() && -1<<53 <= v.Num && v.Num <= 1<<53
}

func (v Value) bigFloat() *big.Float {
	if v.Kind == KindFloat {
		return big.NewFloat(v.AsFloat())
	}
	return new(big.Float).SetInt(v.AsBigInt())
}

// Compare returns -1, 0, 1 or unordered, and fails where Python's < does.
func Compare(a, b Value) int {
	switch {
	case a.RequireDefined().IsNumber() && b.IsNumber():
		return compareNumbers(a, b)
	case a.Kind != b.RequireDefined().Kind:
		// Values of different kinds have no order.
	case a.Kind == KindString:
		return strings.Compare(a.Str, b.Str)
	case a.Kind == KindDuration:
		return cmp.Compare(a.Num, b.Num)
	case a.Kind == KindTime && a.Flavor == b.Flavor:
		return a.AsTime().Compare(b.AsTime())
	case a.Kind == KindList || a.Kind == KindTuple:
		left, right := a.Content().Items, b.Content().Items
		for i := range min(len(left), len(right)) {
			if !Equal(left[i], right[i]) {
				return Compare(left[i], right[i])
			}
		}
		return cmp.Compare(len(left), len(right))
	}
	panic(Errorf("cannot compare %s with %s", a.Describe(), b.Describe()))
}

// Contains is Python's `item in container`.
func Contains(container, item Value) bool {
	switch {
	case container.Kind == KindString:
		if item.RequireDefined().Kind != KindString {
			panic(Errorf("cannot look for %s in a string", item.Describe()))
		}
		return strings.Contains(container.Str, item.Str)
	case container.Kind == KindMap:
		_, found := Entry(container, item.RequireHashable())
		return found
	case !container.RequireDefined().IsIterable():
		panic(Errorf("cannot look for a value in %s", container.Describe()))
	}
	return slices.ContainsFunc(container.Elements(), func(other Value) bool { return Equal(other, item) })
}

// ComparisonOperator returns the function of a comparison operator, or nil.
func ComparisonOperator(operator string) func(a, b Value) bool {
	switch operator {
	case "==":
		return Equal
	case "!=":
		return func(a, b Value) bool { return !Equal(a, b) }
	case "<":
		return func(a, b Value) bool { return Compare(a, b) < 0 }
	case "<=":
		return func(a, b Value) bool { return Compare(a, b) <= 0 }
	case ">":
		return func(a, b Value) bool { return Compare(a, b) == 1 }
	case ">=":
		return func(a, b Value) bool { order := Compare(a, b); return order == 0 || order == 1 }
	case "in":
		return func(a, b Value) bool { return Contains(b, a) }
	case "not in":
		return func(a, b Value) bool { return !Contains(b, a) }
	}
	return nil
}

// Identity returns a text that two values share exactly if they are equal, for use as the key of a Go map.
func (v Value) Identity() string { return v.identityAt(0) }

func (v Value) identityAt(depth int) string {
	CheckDepth(depth)
	inner := func(item Value) string {
		text := item.identityAt(depth + 1)
		return strconv.Itoa(len(text)) + ":" + text
	}
	switch v.Kind {
	case KindString:
		return "'" + v.Str
	case KindBool, KindInt:
		return v.AsBigInt().String()
	case KindFloat:
		if f := v.AsFloat(); f == math.Trunc(f) && !math.IsInf(f, 0) {
			return Truncate(f).Text()
		}
	case KindList, KindTuple, KindRange:
		return v.Describe() + Join(Each(v.Content().Items, inner), ",")
	case KindMap:
		entries := Each(v.Content().Pairs(), inner)
		slices.Sort(entries)
		return "{" + Join(entries, ",")
	case KindTime:
		return "@" + strconv.Itoa(int(v.Flavor)) + v.AsTime().UTC().String()
	}
	return v.Text()
}

// SortedBy returns items in the stable order of their keys.
func SortedBy(items []Value, key func(Value) Value, reverse bool) []Value {
	keys, order := Each(items, key), make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := keys[i], keys[j]
		if reverse {
			a, b = b, a
		}
		if result := Compare(a, b); result != 0 && result != unordered {
			return result
		}
		return i - j
	})
	return Each(order, func(i int) Value { return items[i] })
}

// Itself is the key function that sorts or compares items as they are.
func Itself(v Value) Value { return v }

// SortedByKey returns a copy of a map with its keys in order.
func SortedByKey(entries *Collection) *Collection {
	sorted := &Collection{}
	for _, key := range SortedBy(entries.Keys, Itself, false) {
		item, _ := entries.Get(key)
		sorted.Set(key, item)
	}
	return sorted
}
