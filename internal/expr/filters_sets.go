package expr

import "slices"

func setFilters() []function {
	return []function{
		{name: "unique", signature: "a case_sensitive=null attribute=null", run: func(c call) value {
			return list(distinct(c.subject().items(), ignoringCase(c.picker(c.args[2], none), c.args[1])))
		}},
		setOperation("union", func(_, _ bool) bool { return true }),
		setOperation("intersect", func(inA, inB bool) bool { return inA && inB }),
		setOperation("difference", func(_, inB bool) bool { return !inB }),
		setOperation("symmetric_difference", func(inA, inB bool) bool { return inA != inB }),
	}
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
			seen[id], kept = true, append(kept, item)
		}
	}
	return kept
}

// setOperation keeps the order of first appearance, where Ansible's order is arbitrary.
func setOperation(name string, keep func(inA, inB bool) bool) function {
	return onPair(name, "a b", func(a, b value) value {
		left, right := a.items(), b.items()
		inLeft, inRight := setOf(left), setOf(right)
		return list(slices.DeleteFunc(distinct(slices.Concat(left, right), itself), func(item value) bool {
			return !keep(inLeft.has(item), inRight.has(item))
		}))
	})
}
