package secret

import (
	"errors"
	"slices"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/state"
)

// Selection is the value of include_sensitive: the outputs and resources whose secrets the user lets through.
// The zero Selection has none.
type Selection struct {
	All     bool
	Entries []Entry

	// byName has the Entries by the last name in their addresses, since every machine is looked up.
	byName map[string][]Entry
}

// Select returns the Selection of some entries.
func Select(entries ...Entry) Selection {
	return Selection{Entries: entries, byName: lo.GroupBy(entries, func(e Entry) string { return e.resource.Name })}
}

// Entry is an output or a resource. As in Terraform's -target, an index that is left out stands for every index.
type Entry struct {
	// Text is the entry as the user wrote it, and Origin is its place in the config.
	Text, Origin string

	resource state.Resource
	index    state.Index
}

const outputType = "output"

// ParseEntry reads output.NAME, or the address of a resource or of one of its instances.
func ParseEntry(text, origin string) (Entry, error) {
	resource, index, isAddress := state.ParseAddress(text)
	if !isAddress {
		// Rules write a key in single quotes.
		resource, index, isAddress = state.ParseAddress(strings.ReplaceAll(text, "'", `"`))
	}
	isPlain := len(resource.Module) == 0 && !resource.Data && index == state.Index{}
	if !isAddress || resource.Type == outputType && !isPlain {
		return Entry{}, errors.New("expected true, false, or a list of outputs and resources\n" +
			"name each as a whole, as in [output.db_password, module.db.random_password.admin]")
	}
	return Entry{Text: text, Origin: origin, resource: resource, index: index}, nil
}

// IsEmpty reports whether nothing is let through.
func (s Selection) IsEmpty() bool { return !s.All && len(s.Entries) == 0 }

// HasOutput reports whether a root output is let through.
func (s Selection) HasOutput(name string) bool {
	return s.All || slices.ContainsFunc(s.byName[name], func(e Entry) bool { return e.isOutput(name) })
}

// HasInstance reports whether the sensitive attributes of a resource's instance are let through.
func (s Selection) HasInstance(r *state.Resource, index state.Index) bool {
	return s.All || slices.ContainsFunc(s.byName[r.Name], func(e Entry) bool { return e.isInstance(r, index) })
}

// IsIn reports whether a state has what the entry names.
func (e Entry) IsIn(s *state.State) bool {
	for i := range s.Resources {
		r := &s.Resources[i]
		if slices.ContainsFunc(r.Instances, func(i state.Instance) bool { return e.isInstance(r, i.Index) }) {
			return true
		}
	}
	return slices.ContainsFunc(s.Outputs, func(o state.Output) bool { return e.isOutput(o.Name) })
}

func (e Entry) isOutput(name string) bool {
	return e.resource.Type == outputType && e.resource.Name == name
}

func (e Entry) isInstance(r *state.Resource, index state.Index) bool {
	isSameCall := func(named, call state.ModuleCall) bool {
		return named.Name == call.Name && covers(named.Index, call.Index)
	}
	return e.resource.Type == r.Type && e.resource.Name == r.Name && e.resource.Data == r.Data &&
		covers(e.index, index) && slices.EqualFunc(e.resource.Module, r.Module, isSameCall)
}

func covers(named, index state.Index) bool { return named == state.Index{} || named == index }
