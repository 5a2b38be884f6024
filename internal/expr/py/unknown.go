package py

import (
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
)

var (
	// Unknown is the result of an operation that depends on a value which a plan knows only after apply.
	// It may even turn out undefined, as labels.role does if the labels have no role.
	Unknown = Value{Kind: KindUnknown}
	// unknownData is an unknown value that stands in a variable's JSON, and so is certain to be defined.
	unknownData = Value{Kind: KindUnknown, Flavor: FlavorDefined}
)

// IsUnknown reports whether v is unknown as a whole. HoldsUnknown also looks inside.
func (v Value) IsUnknown() bool { return v.Kind == KindUnknown }

// HoldsUnknown reports whether v is unknown, or is a list or map with something unknown at any depth.
func (v Value) HoldsUnknown() bool {
	// This function is short enough to be inlined, so the kinds that hold nothing cost no call.
	return mayHoldUnknown[v.Kind] && v.searchForUnknown()
}

var mayHoldUnknown = [256]bool{KindUnknown: true, KindList: true, KindTuple: true, KindMap: true}

func (v Value) searchForUnknown() bool {
	if v.IsUnknown() {
		return true
	}
	if v.IsRawJSON() {
		return strings.Contains(v.Str, rawjson.Unknown)
	}
	if document := v.Document(); document != nil {
		return document.search().holdsUnknown
	}
	return slices.ContainsFunc(v.Content().Items, Value.HoldsUnknown)
}
