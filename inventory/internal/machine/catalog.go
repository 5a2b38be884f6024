// Package machine finds the machines in a state and gives them the same facts on every cloud.
//
// Start with [Catalog.Find]. All that differs between providers is in the rows of package table. A row is compiled
// into a kind, whose probes read the facts from a resource's attributes.
package machine

import (
	"fmt"
	"strings"
	"sync"

	"tf-inventory/inventory/internal/machine/table"
	"tf-inventory/state"
)

// Override adds, amends or drops a type.
type Override struct {
	// Type is a resource type, or "data." and the type of a data source.
	Type  string
	Drop  bool
	Facts []FactRule
}

// FactRule is the user's expression for one fact.
type FactRule struct {
	Fact, Expr, Origin string
}

// Catalog is the table with the user's overrides. It is safe for concurrent use.
type Catalog struct {
	mutex sync.Mutex
	// kinds is filled as types are met, so that start-up compiles nothing. nil marks what is no machine.
	kinds map[string]*kind
	// named has the types that the config names, and dropped those of them that it drops.
	named, dropped map[string]bool
	logins         loginCache
}

// NewCatalog compiles the overrides.
func NewCatalog(overrides []Override) (*Catalog, error) {
	c := &Catalog{kinds: map[string]*kind{}, named: map[string]bool{}, dropped: map[string]bool{}}
	for _, o := range overrides {
		c.named[o.Type], c.dropped[o.Type] = true, o.Drop
		name := strings.TrimPrefix(o.Type, "data.")
		row := table.Find(name)
		// To switch a scaling group on asks for its members. The group itself would be a host with no address.
		if o.Drop || row == nil && len(o.Facts) == 0 && IsScalingGroup(name) {
			c.kinds[o.Type] = nil
			continue
		}
		if row == nil {
			row = &table.Row{}
		}
		k := compileRow(row)
		if err := k.amend("resource_types."+o.Type, o.Facts); err != nil {
			return nil, err
		}
		c.kinds[o.Type] = k
	}
	return c, nil
}

// TypeOf returns a resource's type as the config spells it.
func TypeOf(r *state.Resource) string {
	if r.Data {
		return "data." + r.Type
	}
	return r.Type
}

func (c *Catalog) kindOf(r *state.Resource) *kind {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	name := TypeOf(r)
	k, known := c.kinds[name]
	if !known {
		if row := table.Find(name); row != nil && !row.Optional {
			k = compileRow(row)
		}
		c.kinds[name] = k
	}
	return k
}

// Knows reports whether the resource is of a machine type, a scaling group, or of a type that the config drops.
func (c *Catalog) Knows(r *state.Resource) bool {
	return c.kindOf(r) != nil || !r.Data && IsScalingGroup(r.Type) || c.Drops(r)
}

// Drops reports whether the config drops the resource's type.
func (c *Catalog) Drops(r *state.Resource) bool { return c.dropped[TypeOf(r)] }

// IsBuiltIn reports whether the table has a row for the type, even one that is off by default.
func IsBuiltIn(resourceType string) bool { return table.Find(resourceType) != nil }

// WhyNot says why an instance gave no machine.
func (c *Catalog) WhyNot(r *state.Resource, instance *state.Instance) string {
	isMachineType := c.kindOf(r) != nil
	switch {
	case c.Drops(r):
		return "resource_types drops this type"
	case !r.Data && IsScalingGroup(r.Type) && !instance.Deposed:
		return "a scaling group: the cloud creates its machines, so they are not in the state"
	case isMachineType && instance.Deposed:
		return "a deposed object: the old copy that awaits deletion"
	case isMachineType:
		return "a group with no members in the state"
	case r.Data && IsBuiltIn(r.Type):
		return fmt.Sprintf("a data source; `%s: true` under resource_types makes it one", TypeOf(r))
	case r.Data:
		return "a data source"
	case IsBuiltIn(r.Type):
		return fmt.Sprintf("off by default; `%s: true` under resource_types makes it one", r.Type)
	}
	return "not a machine type"
}
