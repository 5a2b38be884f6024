package expr

import (
	"slices"
	"strings"

	"tf-inventory/internal/marker"
)

// collection holds the items of a sequence, or the entries of a map in their order.
type collection struct {
	keys, items []value
	// index finds a key by its identity once a map is too long to search.
	index       map[string]int
	size, depth int
}

// searchableKeys is the length up to which a map needs no index.
const searchableKeys = 16

// seal returns the finished collection as a value, if it is within the limits.
func (c *collection) seal(k kind) value {
	checkItems(len(c.items))
	c.size, c.depth = 0, 1
	for _, values := range [2][]value{c.keys, c.items} {
		for _, v := range values {
			c.size += itemCost + v.size()
			if inner, ok := v.ref.(*collection); ok {
				c.depth = max(c.depth, inner.depth+1)
			}
		}
	}
	checkBytes(c.size)
	checkDepth(c.depth)
	return value{kind: k, ref: c}
}

func list(items []value) value { return (&collection{items: items}).seal(kindList) }

func tuple(items ...value) value { return (&collection{items: items}).seal(kindTuple) }

func stringList(texts []string) value {
	checkItems(len(texts))
	return list(each(texts, str))
}

// each converts every element of a slice.
func each[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, element := range from {
		to[i] = convert(element)
	}
	return to
}

// push appends to the items of a list that could otherwise grow far past the limit before it is sealed.
func push(items []value, more ...value) []value {
	checkItems(len(items) + len(more))
	return append(items, more...)
}

// find returns the position of a key in a map, or -1.
func (c *collection) find(key value) int {
	if c.index == nil {
		for at := range c.keys {
			// Most keys are strings that differ, which is quick to see.
			if other := &c.keys[at]; (key.kind != kindString || key.str == other.str) && equal(key, *other) {
				return at
			}
		}
	} else if at, ok := c.index[key.identity()]; ok {
		return at
	}
	return -1
}

func (c *collection) get(key value) (value, bool) {
	if at := c.find(key); at >= 0 {
		return c.items[at], true
	}
	return none, false
}

// set adds or replaces an entry of a map that is being built.
func (c *collection) set(key, item value) {
	if at := c.find(key.hashable()); at >= 0 {
		c.items[at] = item
		return
	}
	c.keys = append(c.keys, key)
	c.items = append(c.items, item)
	if len(c.keys) <= searchableKeys {
		return
	}
	if c.index == nil {
		c.index = map[string]int{}
	}
	for at := len(c.index); at < len(c.keys); at++ {
		c.index[c.keys[at].identity()] = at
	}
}

func (c *collection) update(from *collection) *collection {
	for i, key := range from.keys {
		c.set(key, from.items[i])
	}
	return c
}

func (c *collection) pairs() []value {
	pairs := make([]value, len(c.keys))
	for i, key := range c.keys {
		pairs[i] = tuple(key, c.items[i])
	}
	return pairs
}

func (v value) isHashable() bool {
	if v.kind == kindTuple {
		return !slices.ContainsFunc(v.open().items, func(item value) bool { return !item.isHashable() })
	}
	return v.defined().kind != kindList && v.kind != kindMap
}

// hashable returns v, and fails if it cannot be the key of a map.
func (v value) hashable() value {
	if !v.isHashable() {
		panic(errorf("%s cannot be a key", v.describe()))
	}
	return v
}

// isRaw reports whether v is a list or map that is still JSON text.
func (v value) isRaw() bool { return v.ref == nil && (v.kind == kindList || v.kind == kindMap) }

// open returns the content of a sequence or map, which the caller must not change.
func (v value) open() *collection {
	if v.isRaw() {
		return decodeLevel(v)
	}
	return v.ref.(*collection)
}

// elements returns what iterating gives: items, keys or characters. Some may be undefined.
func (v value) elements() []value {
	switch {
	case v.isSequence():
		return v.open().items
	case v.kind == kindMap:
		return v.open().keys
	case v.kind == kindString:
		checkItems(v.length())
		return each(characters(v.str), str)
	case v.kind == kindBlank:
		return nil
	}
	panic(v.wrongType("a list"))
}

// items is Elements for a caller that cannot use an undefined one.
func (v value) items() []value {
	items := v.elements()
	for _, item := range items {
		item.defined()
	}
	return items
}

// definedThroughout returns v, and fails if anything in it is undefined.
func (v value) definedThroughout() value {
	if v.isRaw() && strings.Contains(v.str, marker.Sensitive) {
		panic(errHidden)
	}
	if content, ok := v.defined().ref.(*collection); ok {
		for _, item := range content.items {
			item.definedThroughout()
		}
	}
	return v
}

// entries returns the content of a value that must be a map with nothing undefined in it.
func (v value) entries() *collection {
	if v.kind != kindMap {
		panic(v.wrongType("a map"))
	}
	entries := v.open()
	for _, item := range entries.items {
		item.defined()
	}
	return entries
}
