package expr

import (
	"errors"
	"strings"
	"sync"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

// Document is a large value that many evaluations share. Each list or map in it is indexed when it is first looked
// into, so a look-up costs the same whatever the size. It is safe for concurrent use.
type Document = lang.Document

// DocumentVars is an optional second method of Vars. It is called only for a name that Lookup does not have.
type DocumentVars = lang.DocumentVariables

// NewDocument makes a Document of valid JSON text.
func NewDocument(json string) *Document { return lang.NewDocument(py.SharedJSON(json)) }

// LazyObject makes a Document of the JSON object that json returns. It calls json at most once, on first use.
func LazyObject(json func() string) *Document {
	return lang.NewDocument(py.SharedText(py.KindMap, sync.OnceValue(json)))
}

// Member is an entry of a LazyMap.
type Member struct {
	Name  string
	Value *Document
}

// LazyMap makes a map. It calls members at most once, on first use. The label is only kept for Document.Label.
func LazyMap(label string, members func() []Member) *Document {
	return lazyCollection(py.KindMap, label, func(content *py.Collection) {
		for _, member := range members() {
			if member.Value != nil {
				content.Set(py.Str(member.Name), member.Value.Value())
			}
		}
	})
}

// LazyList is LazyMap for a list. A nil item is undefined, and keeps the others in their positions.
func LazyList(label string, items func() []*Document) *Document {
	return lazyCollection(py.KindList, label, func(content *py.Collection) {
		content.Items = py.Each(items(), (*Document).Value)
	})
}

func lazyCollection(kind py.Kind, label string, fill func(*py.Collection)) *Document {
	value := py.SharedCollection(kind, fill)
	value.Document().Label = label
	return lang.NewDocument(value)
}

// Undefined says where an evaluation met an undefined value.
type Undefined struct {
	// Source is the piece of the expression that is undefined, on one line. It is "" for an item of a list that was
	// not picked by its position.
	Source string
	// Owner is the Document that lacks the member or item, or nil if the value is undefined for another reason.
	Owner *Document
	// Key is the key that Owner lacks, or "" if that is no string. It may have been computed from data.
	Key string
}

// AsUndefined returns the details of an error for which IsUndefined holds.
func AsUndefined(err error) (Undefined, bool) {
	problem, ok := errors.AsType[*py.Error](err)
	if !ok || problem.Class != py.ClassUndefined {
		return Undefined{}, false
	}
	details := Undefined{Source: strings.Join(strings.Fields(problem.Subject), " ")}
	if miss := problem.Miss; miss != nil {
		details.Owner = lang.NewDocument(miss.Owner)
		if miss.Key.Kind == py.KindString {
			details.Key = miss.Key.Str
		}
	}
	return details, true
}
