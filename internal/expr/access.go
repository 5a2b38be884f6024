package expr

import (
	"strconv"

	"github.com/tidwall/gjson"
)

// entry returns the value of a key in a map.
func entry(m, key value) (value, bool) {
	if !m.isRaw() {
		return m.open().get(key)
	}
	if key.kind != kindString {
		return none, false
	}
	return rawEntry(m.str, key.str)
}

// item is Python's container[key].
func item(container, key value) (value, bool) {
	key.defined()
	switch {
	case container.kind == kindBlank:
		panic(container.reason())
	case container.kind == kindMap && key.isHashable():
		return entry(container, key)
	case !key.isInteger() || !container.isIterable():
		return none, false
	}
	at := key.int()
	if container.isRaw() && at >= 0 {
		found := gjson.Get(container.str, strconv.Itoa(at))
		return fromResult(found), found.Exists()
	}
	if container.kind == kindString {
		character, ok := nth(characters(container.str), at)
		return str(character), ok
	}
	return nth(container.elements(), at)
}

// nth counts from the end if at is negative.
func nth[T any](items []T, at int) (found T, ok bool) {
	if at < 0 {
		at += len(items)
	}
	if at < 0 || at >= len(items) {
		return found, false
	}
	return items[at], true
}

// attribute is Python's getattr: a method, or a property such as a date's year.
func (e *env) attribute(owner value, name string) (value, bool) {
	f := e.Library.Methods().byKey[methodKey{owner.kind, name}]
	switch {
	case f == nil, f.only != plain && f.only != owner.flavor:
		return none, false
	case f.isProperty:
		return f.run(call{env: e, function: f, args: []value{owner}}), true
	}
	return value{kind: kindMethod, ref: &boundMethod{f, owner}}, true
}

// subscript is Jinja's owner[key]: an item, or else an attribute. An undefined owner stays as it is.
func (e *env) subscript(owner, key value, missing *evalError) value {
	if owner.kind == kindUndefined {
		return owner
	}
	if owner.isUnknown() || key.holdsUnknown() {
		key.defined()
		return unknown
	}
	found, ok := item(owner, key)
	if !ok && key.kind == kindString {
		found, ok = e.attribute(owner, key.str)
	}
	if !ok {
		return undefined(missing)
	}
	return found
}

// span returns the first index and the length of Python's [start:stop:step] over length items.
func span(length int, start, stop value, step int) (first, count int) {
	if step == 0 {
		panic(errorf("the step of a slice cannot be zero"))
	}
	low, high := 0, length
	if step < 0 {
		low, high = -1, length-1
	}
	bound := func(v value, fallback int) int {
		if v.kind == kindNone {
			return fallback
		}
		at := v.int()
		if at < 0 {
			at += length
		}
		return max(low, min(at, high))
	}
	if step < 0 {
		first = bound(start, high)
		return first, max(0, (first-bound(stop, low)-step-1)/-step)
	}
	first = bound(start, low)
	return first, max(0, (bound(stop, high)-first+step-1)/step)
}

func sliceOf[T any](items []T, start, stop value, step int) []T {
	first, count := span(len(items), start, stop, step)
	picked := make([]T, count)
	for i := range picked {
		picked[i] = items[first+i*step]
	}
	return picked
}

func slice(v, start, stop, step value) value {
	if v.kind == kindUndefined {
		return v
	}
	if v.isUnknown() || start.isUnknown() || stop.isUnknown() || step.isUnknown() {
		return unknown
	}
	switch v.kind {
	case kindString:
		return str(string(sliceOf([]rune(v.str), start, stop, step.intOr(1))))
	case kindList, kindTuple, kindRange:
		return (&collection{items: sliceOf(v.elements(), start, stop, step.intOr(1))}).seal(v.kind)
	}
	panic(errorf("cannot slice %s", v.describe()))
}
