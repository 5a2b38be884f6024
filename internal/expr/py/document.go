package py

import (
	"slices"
	"strings"
	"sync"

	"tf-inventory/internal/rawjson"
)

// Document is a list or map that many evaluations share. Each level is opened once, when it is first looked into.
// It adds nothing to the size of a value, because no evaluation made it. It is safe for concurrent use.
type Document struct {
	// Label is free for the maker's use.
	Label string
	// text gives the JSON of the document. It is nil if fill gives the content instead.
	text func() string
	fill func(*Collection)
	kind Kind

	opened  sync.Once
	content Collection

	searched     sync.Once
	holdsUnknown bool
	// undefined is the reason of the first undefined value at any depth, or nil.
	undefined *Error
}

// ErrGap is the reason of a position in a list that has no item.
var ErrGap = &Error{Class: ClassUndefined, Message: "a position in the list is undefined"}

// SharedJSON is FromJSON for a value that many evaluations share. It never panics.
func SharedJSON(raw string) Value {
	raw = strings.TrimSpace(raw)
	isLongInteger := len(raw) > MaxIntDigits && strings.Trim(raw, "-0123456789") == ""
	if isLongInteger {
		return Undefined(LimitError("an integer is longer than the limit of %d digits", MaxIntDigits))
	}
	v := FromJSON(raw)
	if !v.IsRawJSON() {
		return v
	}
	return SharedText(v.Kind, func() string { return raw })
}

// SharedText makes a list or map of the JSON that text returns. Text may be called many times.
func SharedText(kind Kind, text func() string) Value {
	return Value{Kind: kind, Ref: &Document{kind: kind, text: text}}
}

// SharedCollection makes a list or map whose content fill adds on first use.
func SharedCollection(kind Kind, fill func(*Collection)) Value {
	return Value{Kind: kind, Ref: &Document{kind: kind, fill: fill}}
}

// Document returns the shared list or map that v is, or nil.
func (v Value) Document() *Document {
	document, _ := v.Ref.(*Document)
	return document
}

// JSONText returns the text of a list or map that came as JSON.
func (v Value) JSONText() (string, bool) {
	if document := v.Document(); document != nil && document.text != nil {
		return document.text(), true
	}
	return v.Str, v.IsRawJSON()
}

func (d *Document) open() *Collection {
	d.opened.Do(func() {
		content := &d.content
		switch {
		case d.text == nil:
			d.fill(content)
		case d.kind == KindMap:
			for key, member := range rawjson.Members(d.text()) {
				content.Set(Str(key), SharedJSON(member))
			}
		default:
			for element := range rawjson.Elements(d.text()) {
				content.Items = append(content.Items, SharedJSON(element))
			}
		}
		// Without spare room, an append by one evaluation cannot write where another does.
		content.Keys = slices.Clip(content.Keys)
		content.Items = slices.Clip(content.Items)
	})
	return &d.content
}

// search looks once for unknown and undefined values at any depth, and returns d.
func (d *Document) search() *Document {
	d.searched.Do(func() {
		if d.text == nil {
			d.searchItems()
			return
		}
		raw := Value{Kind: d.kind, Str: d.text()}
		d.holdsUnknown = raw.HoldsUnknown()
		if strings.Contains(raw.Str, rawjson.Sensitive) {
			d.undefined = errSensitive
		}
	})
	return d
}

func (d *Document) searchItems() {
	for _, item := range d.open().Items {
		d.holdsUnknown = d.holdsUnknown || item.HoldsUnknown()
		switch {
		case d.undefined != nil:
		case item.Kind == KindUndefined:
			d.undefined = item.Reason()
		case item.Document() != nil:
			d.undefined = item.Document().search().undefined
		}
	}
}
