package py

import (
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
)

// Entry returns the value of a key in a map.
func Entry(m, key Value) (Value, bool) {
	if !m.IsRawJSON() {
		return m.Content().Get(key)
	}
	if key.Kind != KindString {
		return None, false
	}
	raw := rawjson.Get(m.Str, key.Str)
	return FromJSON(raw), raw != ""
}

// Item is Python's container[key].
func Item(container, key Value) (Value, bool) {
	key.RequireDefined()
	switch {
	case container.Kind == KindBlank:
		panic(container.Reason())
	case container.Kind == KindMap && key.IsHashable():
		return Entry(container, key)
	case !key.IsInteger() || !container.IsIterable():
		return None, false
	}
	at := key.AsInt()
	if container.IsRawJSON() && at >= 0 {
		for element := range rawjson.Elements(container.Str) {
			if at--; at < 0 {
				return FromJSON(element), true
			}
		}
		return None, false
	}
	if container.Kind == KindString {
		character, ok := Nth(characters(container.Str), at)
		return Str(character), ok
	}
	return Nth(container.Elements(), at)
}

// Nth counts from the end if at is negative.
func Nth[T any](items []T, at int) (found T, ok bool) {
	if at < 0 {
		at += len(items)
	}
	if at < 0 || at >= len(items) {
		return found, false
	}
	return items[at], true
}

// SliceRange returns the first index and the length of Python's [start:stop:step] over length items.
func SliceRange(length int, start, stop Value, step int) (first, count int) {
	if step == 0 {
		panic(Errorf("the step of a slice cannot be zero"))
	}
	low, high := 0, length
	if step < 0 {
		low, high = -1, length-1
	}
	bound := func(v Value, fallback int) int {
		if v.Kind == KindNone {
			return fallback
		}
		at := v.AsInt()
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

func sliceOf[T any](items []T, start, stop Value, step int) []T {
	first, count := SliceRange(len(items), start, stop, step)
	picked := make([]T, count)
	for i := range picked {
		picked[i] = items[first+i*step]
	}
	return picked
}

// Slice is Python's v[start:stop:step].
func Slice(v, start, stop, step Value) Value {
	if v.Kind == KindUndefined {
		return v
	}
	if v.IsUnknown() || start.IsUnknown() || stop.IsUnknown() || step.IsUnknown() {
		return Unknown
	}
	switch v.Kind {
	case KindString:
		return Str(string(sliceOf([]rune(v.Str), start, stop, step.AsIntOr(1))))
	case KindList, KindTuple, KindRange:
		return (&Collection{Items: sliceOf(v.Elements(), start, stop, step.AsIntOr(1))}).ToValue(v.Kind)
	}
	panic(Errorf("cannot slice %s", v.Describe()))
}

// Reversed returns a string backwards, or the items of anything else as a list in reverse order.
func Reversed(v Value) Value {
	if v.Kind == KindString {
		return Slice(v, None, None, Int(-1))
	}
	items := slices.Clone(v.DefinedElements())
	slices.Reverse(items)
	return List(items)
}

func characters(s string) []string { return strings.Split(s, "") }
