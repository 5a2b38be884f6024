package lang

import "tf-inventory/internal/expr/py"

// DocumentVariables is an optional second method of Variables. It is called only for a name that Lookup does not have.
type DocumentVariables interface {
	// LookupDocument returns nil if there is no such variable.
	LookupDocument(name string) *Document
}

// Document is a value that many evaluations share, and that is indexed as far as they look into it.
// It is safe for concurrent use. A nil *Document has no members.
type Document struct{ value py.Value }

// NewDocument wraps a value that is safe for concurrent use.
func NewDocument(value py.Value) *Document { return &Document{value} }

// Value returns what an expression sees. A nil Document is a gap in a list.
func (d *Document) Value() py.Value {
	if d == nil {
		return py.Undefined(py.ErrGap)
	}
	return d.value
}

// IsList reports whether the document is a list.
func (d *Document) IsList() bool { return d.Value().Kind == py.KindList }

// Len returns the length of a list or map, and otherwise 0.
func (d *Document) Len() int {
	if d.Value().Document() == nil {
		return 0
	}
	return d.value.Length()
}

// Item returns an item of a list, or nil.
func (d *Document) Item(position int) *Document {
	if !d.IsList() {
		return nil
	}
	item, found := py.Nth(d.value.Elements(), position)
	if !found {
		return nil
	}
	return &Document{item}
}

// Member returns a member of a map, or nil.
func (d *Document) Member(name string) *Document {
	if d.Value().Kind != py.KindMap {
		return nil
	}
	member, found := py.Entry(d.value, py.Str(name))
	if !found {
		return nil
	}
	return &Document{member}
}

// Names returns the keys of a map in their order.
func (d *Document) Names() []string {
	if d.Value().Kind != py.KindMap {
		return nil
	}
	return py.Each(d.value.Content().Keys, py.Value.AsString)
}

// Label returns the label that a lazy list or map was made with, or "".
func (d *Document) Label() string {
	if shared := d.Value().Document(); shared != nil {
		return shared.Label
	}
	return ""
}
