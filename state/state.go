// Package state reads Terraform and OpenTofu state into one model, whatever its format.
//
// Start with [Parse]. It takes a state of version 3 or 4, the output of `show -json` for a state or a plan, or the
// output of `output -json`. Attributes stay JSON text, to be read only when they are needed. The package does no I/O.
package state

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"tf-inventory/internal/rawjson"
)

// State is the content of one state. The zero State is a valid, empty one.
type State struct {
	Serial  uint64
	Lineage string
	// Written is when the backend stored the state, or zero. The document itself has no time.
	Written time.Time
	// Resources are ordered by module, type and name.
	Resources []Resource
	// Outputs are those of the root module, ordered by name.
	Outputs []Output
	// Planned is nil unless the document was a plan. Then Resources are what exists now,
	// and Planned is what will exist after the apply.
	Planned *State
	// Plan is set along with Planned. It says how the apply gets there.
	Plan *Plan
}

// Resource is one resource or data block in one module instance.
type Resource struct {
	Module     Module
	Data       bool
	Type, Name string
	// Instances are ordered by index, each current object before its deposed ones.
	Instances []Instance
}

// Instance is one object of a resource.
type Instance struct {
	Index   Index
	Tainted bool
	// Deposed marks an old object that awaits deletion and shares its address with the current one.
	Deposed bool
	// Attributes is a JSON object. It includes sensitive values: see [Instance.Redacted].
	Attributes string

	sensitive *mask
	// index is what [Parse] noted of the attributes while it validated them, or nil.
	index *rawjson.Index
}

// AttributeIndex returns an index that finds one of the Attributes by name, without reading the others.
func (i *Instance) AttributeIndex() rawjson.Index {
	// A caller may have changed the Attributes since they were parsed.
	if i.index != nil && i.index.Raw() == i.Attributes {
		return *i.index
	}
	return rawjson.NewIndex(i.Attributes)
}

// Output is a root output.
type Output struct {
	Name string
	// Value is JSON text.
	Value     string
	Sensitive bool
}

// Address returns the address of the resource's instance with the given index, as Terraform writes it.
func (r *Resource) Address(index Index) string {
	prefix := ""
	if len(r.Module) > 0 {
		prefix = r.Module.String() + "."
	}
	if r.Data {
		prefix += "data."
	}
	return prefix + r.Type + "." + r.Name + index.String()
}

func compareResources(a, b Resource) int {
	return cmp.Or(slices.CompareFunc(a.Module, b.Module, compareCalls),
		cmp.Compare(a.Type, b.Type), cmp.Compare(a.Name, b.Name), compareFlags(a.Data, b.Data))
}

func compareInstances(a, b Instance) int {
	return cmp.Or(a.Index.compare(b.Index), compareFlags(a.Deposed, b.Deposed))
}

func compareFlags(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// normalize brings what a format's reader collected into the documented order, with one entry for each resource.
func (s *State) normalize() error {
	s.Outputs = slices.DeleteFunc(s.Outputs, func(o Output) bool { return o.Value == "" || o.Value == "null" })
	slices.SortStableFunc(s.Outputs, func(a, b Output) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortStableFunc(s.Resources, compareResources)
	var merged []Resource
	for _, r := range s.Resources {
		if last := len(merged) - 1; last >= 0 && compareResources(merged[last], r) == 0 {
			merged[last].Instances = append(merged[last].Instances, r.Instances...)
		} else if len(r.Instances) > 0 {
			merged = append(merged, r)
		}
	}
	s.Resources = merged
	for _, r := range merged {
		slices.SortStableFunc(r.Instances, compareInstances)
		for i, instance := range r.Instances[1:] {
			if !instance.Deposed && instance.Index == r.Instances[i].Index {
				return damaged(fmt.Sprintf("it lists %q twice", r.Address(instance.Index)))
			}
		}
	}
	return nil
}
