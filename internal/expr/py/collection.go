package py

import (
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
)

// Collection holds the items of a sequence, or the entries of a map in their order.
type Collection struct {
	Keys, Items []Value
	// index finds a key by its identity once a map is too long to search.
	index       map[string]int
	size, depth int
}

// searchableKeys is the length up to which a map needs no index.
const searchableKeys = 16

// ToValue returns the finished collection as a value, if it is within the limits.
func (c *Collection) ToValue(k Kind) Value {
	CheckItems(len(c.Items))
	c.size, c.depth = 0, 1
	for _, values := range [2][]Value{c.Keys, c.Items} {
		for _, v := range values {
			c.size += ItemCost + v.Size()
			if inner, ok := v.Ref.(*Collection); ok {
				c.depth = max(c.depth, inner.depth+1)
			}
		}
	}
	CheckBytes(c.size)
	CheckDepth(c.depth)
	return Value{Kind: k, Ref: c}
}

// List makes a list, and keeps the slice.
func List(items []Value) Value { return (&Collection{Items: items}).ToValue(KindList) }

// Tuple makes a tuple.
func Tuple(items ...Value) Value { return (&Collection{Items: items}).ToValue(KindTuple) }

// StringList makes a list of strings.
func StringList(texts []string) Value {
	CheckItems(len(texts))
	return List(Each(texts, Str))
}

// Each converts every element of a slice.
func Each[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, element := range from {
		to[i] = convert(element)
	}
	return to
}

// Append appends to the items of a list that could otherwise grow far past the limit before it is sealed.
func Append(items []Value, more ...Value) []Value {
	CheckItems(len(items) + len(more))
	return append(items, more...)
}

// Find returns the position of a key in a map, or -1.
func (c *Collection) Find(key Value) int {
	if c.index == nil {
		for at := range c.Keys {
			// Most keys are strings that differ, which is quick to see.
			if other := &c.Keys[at]; (key.Kind != KindString || key.Str == other.Str) && Equal(key, *other) {
				return at
			}
		}
	} else if at, ok := c.index[key.Identity()]; ok {
		return at
	}
	return -1
}

// Get returns the value of a key in a map.
func (c *Collection) Get(key Value) (Value, bool) {
	if at := c.Find(key); at >= 0 {
		return c.Items[at], true
	}
	return None, false
}

// Set adds or replaces an entry of a map that is being built.
func (c *Collection) Set(key, item Value) {
	if at := c.Find(key.RequireHashable()); at >= 0 {
		c.Items[at] = item
		return
	}
	c.Keys = append(c.Keys, key)
	c.Items = append(c.Items, item)
	if len(c.Keys) <= searchableKeys {
		return
	}
	if c.index == nil {
		c.index = map[string]int{}
	}
	for at := len(c.index); at < len(c.Keys); at++ {
		c.index[c.Keys[at].Identity()] = at
	}
}

// Update sets every entry of from in a map that is being built, and returns that map.
func (c *Collection) Update(from *Collection) *Collection {
	for i, key := range from.Keys {
		c.Set(key, from.Items[i])
	}
	return c
}

// Pairs returns each entry of a map as a tuple of its key and its value.
func (c *Collection) Pairs() []Value {
	pairs := make([]Value, len(c.Keys))
	for i, key := range c.Keys {
		pairs[i] = Tuple(key, c.Items[i])
	}
	return pairs
}

// IsHashable reports whether v can be the key of a map.
func (v Value) IsHashable() bool {
	if v.Kind == KindTuple {
		return !slices.ContainsFunc(v.Content().Items, func(item Value) bool { return !item.IsHashable() })
	}
	return v.RequireDefined().Kind != KindList && v.Kind != KindMap
}

// RequireHashable returns v, and fails if it cannot be the key of a map.
func (v Value) RequireHashable() Value {
	if !v.IsHashable() {
		panic(Errorf("%s cannot be a key", v.Describe()))
	}
	return v
}

// IsRawJSON reports whether v is a list or map that is still JSON text.
func (v Value) IsRawJSON() bool { return v.Ref == nil && (v.Kind == KindList || v.Kind == KindMap) }

// Content returns the content of a sequence or map, which the caller must not change.
func (v Value) Content() *Collection {
	if v.IsRawJSON() {
		return DecodeLevel(v)
	}
	if document := v.Document(); document != nil {
		return document.open()
	}
	return v.Ref.(*Collection)
}

// Elements returns what iterating gives: items, keys or characters. Some may be undefined.
func (v Value) Elements() []Value {
	switch {
	case v.IsSequence():
		return v.Content().Items
	case v.Kind == KindMap:
		return v.Content().Keys
	case v.Kind == KindString:
		CheckItems(v.Length())
		return Each(characters(v.Str), Str)
	case v.Kind == KindBlank:
		return nil
	}
	panic(v.WrongType("a list"))
}

// DefinedElements is Elements for a caller that cannot use an undefined one.
func (v Value) DefinedElements() []Value {
	items := v.Elements()
	for _, item := range items {
		item.RequireDefined()
	}
	return items
}

// RequireAllDefined returns v, and fails if anything in it is undefined.
func (v Value) RequireAllDefined() Value {
	if v.IsRawJSON() && strings.Contains(v.Str, rawjson.Sensitive) {
		panic(errSensitive)
	}
	if document := v.Document(); document != nil && document.search().undefined != nil {
		panic(document.undefined)
	}
	if content, ok := v.RequireDefined().Ref.(*Collection); ok {
		for _, item := range content.Items {
			item.RequireAllDefined()
		}
	}
	return v
}

// Entries returns the content of a value that must be a map with nothing undefined in it.
func (v Value) Entries() *Collection {
	if v.Kind != KindMap {
		panic(v.WrongType("a map"))
	}
	entries := v.Content()
	for _, item := range entries.Items {
		item.RequireDefined()
	}
	return entries
}
