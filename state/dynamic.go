package state

import (
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
)

// A state of version 4 wraps each attribute of dynamic type as {"value":…,"type":…}. Every other format shows the
// bare value, and so does this package.

// Terraform sorts the keys of real objects, so the order of these two tells a wrapper from one.
var (
	wrapperKeys       = []string{"value", "type"}
	sortedWrapperKeys = []string{"type", "value"}
)

// mayHoldWrapper is a quick test that spares nearly every instance the unwrapping.
func mayHoldWrapper(attribute string) bool {
	return rawjson.IsObject(attribute) && strings.Contains(attribute, `value"`)
}

// unwrapDynamic replaces the wrappers in an object, and in its nested blocks, by their values.
// A list needs no look inside: one with a dynamic attribute in it is wrapped as a whole.
func unwrapDynamic(object string) string {
	out := []byte{'{'}
	for name, raw := range rawjson.Members(object) {
		switch {
		case isWrapper(raw, wrapperKeys):
			raw = rawjson.Get(raw, "value")
		case mayHoldWrapper(raw):
			raw = unwrapDynamic(raw)
		}
		out = rawjson.AppendMember(out, name, raw)
	}
	return string(append(out, '}'))
}

func isWrapper(raw string, wantedKeys []string) bool {
	var keys []string
	for key := range rawjson.Members(raw) {
		keys = append(keys, key)
	}
	return slices.Equal(keys, wantedKeys) && isTypeName(rawjson.Get(raw, "type"))
}

func isTypeName(raw string) bool {
	return rawjson.IsArray(raw) || raw == `"string"` || raw == `"number"` || raw == `"bool"`
}

// unwrapSorted unwraps the attributes of a terraform_data after another program has sorted the state's keys.
// It looks only where that type has dynamic attributes, since the user's own objects can have the same two keys.
func unwrapSorted(attributes string) string {
	out := []byte{'{'}
	for name, raw := range rawjson.Members(attributes) {
		switch {
		case isWrapper(raw, sortedWrapperKeys):
			raw = rawjson.Get(raw, "value")
		case name == "store" && rawjson.IsObject(raw):
			raw = unwrapSorted(raw)
		}
		out = rawjson.AppendMember(out, name, raw)
	}
	return string(append(out, '}'))
}
