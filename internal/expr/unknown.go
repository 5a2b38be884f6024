package expr

import (
	"slices"
	"strings"

	"tf-inventory/internal/marker"
)

var (
	// unknown is the result of an operation that depends on a value which a plan knows only after apply.
	// It may even turn out undefined, as labels.role does if the labels have no role.
	unknown = value{kind: kindUnknown}
	// unknownData is an unknown value that stands in a variable's JSON, and so is certain to be defined.
	unknownData = value{kind: kindUnknown, flavor: defined}
)

func (v value) isUnknown() bool { return v.kind == kindUnknown }

// holdsUnknown reports whether v is unknown, or is a list or map with something unknown at any depth.
func (v value) holdsUnknown() bool {
	if v.kind == kindUnknown {
		return true
	}
	return (v.kind == kindList || v.kind == kindMap || v.kind == kindTuple) && v.hasUnknownItem()
}

func (v value) hasUnknownItem() bool {
	if v.isRaw() {
		// Quotes are frequent in JSON, so the search without them is the quicker way to say no.
		return strings.Contains(v.str, marker.Unknown) && strings.Contains(v.str, `"`+marker.Unknown+`"`)
	}
	return slices.ContainsFunc(v.open().items, value.holdsUnknown)
}
