// Package machine finds the machines in a state and gives them the same facts on every cloud.
// All that differs between providers is in the table of rows.
package machine

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/suggest"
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
	kinds   map[string]*kind
	dropped map[string]bool
	logins  loginCache
}

// kind is a compiled row.
type kind struct {
	row
	facts     [factCount][]probe
	userData  []probe
	joins     []join
	isExcused *expr.Program
}

// NewCatalog compiles the overrides.
func NewCatalog(overrides []Override) (*Catalog, error) {
	c := &Catalog{kinds: map[string]*kind{}, dropped: map[string]bool{}}
	for _, o := range overrides {
		if c.dropped[o.Type] = o.Drop; o.Drop {
			c.kinds[o.Type] = nil
			continue
		}
		r := findRow(strings.TrimPrefix(o.Type, "data."))
		if r == nil {
			r = &row{}
		}
		k := compileRow(r)
		if err := k.amend("resource_types."+o.Type, o.Facts); err != nil {
			return nil, err
		}
		c.kinds[o.Type] = k
	}
	return c, nil
}

func compileRow(r *row) *kind {
	k := &kind{row: *r, userData: compilePaths(r.userData), joins: slices.Clone(r.joins)}
	for fact, list := range r.factPaths() {
		k.facts[fact] = compilePaths(list)
	}
	if r.guestReported {
		for _, fact := range []Fact{PublicIP, PrivateIP, IPv6} {
			accepting(remoteIPOnly, k.facts[fact])
		}
	}
	k.facts[PublicIP] = append(k.facts[PublicIP], accepting(publicRangeOnly, compilePaths(r.eitherIP))...)
	k.facts[PrivateIP] = append(k.facts[PrivateIP], accepting(privateRangeOnly, compilePaths(r.eitherIP))...)
	if r.unless != "" {
		k.isExcused = mustCompile(r.unless)
	}
	return k
}

func accepting(filter addressFilter, probes []probe) []probe {
	for i := range probes {
		probes[i].accepts = filter
	}
	return probes
}

// amend replaces whole facts: nothing of the row's way to find them is left.
func (k *kind) amend(what string, rules []FactRule) error {
	for _, rule := range rules {
		fact := Fact(slices.Index(FactNames, rule.Fact))
		if fact < 0 {
			return fmt.Errorf("%s: %s: unknown key %q%s", rule.Origin, what, rule.Fact, suggest.Hint(rule.Fact, FactNames))
		}
		program, err := expr.Compile(rule.Expr)
		if err != nil {
			return fmt.Errorf("%s: %s.%s: %w", rule.Origin, what, rule.Fact, err)
		}
		k.facts[fact] = []probe{{source: rule.Expr, program: program, title: rule.Origin + ": " + what + "." + rule.Fact}}
		k.joins = slices.DeleteFunc(k.joins, func(j join) bool { return j.gives == fact })
		switch fact {
		case User:
			k.userData = nil
		case Labels:
			k.labelsAreMetadata = false
		}
	}
	return nil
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
		if builtIn := findRow(name); builtIn != nil && !builtIn.optIn {
			k = compileRow(builtIn)
		}
		c.kinds[name] = k
	}
	return k
}

// Knows reports whether the resource is of a machine type, or of one that the config drops.
func (c *Catalog) Knows(r *state.Resource) bool {
	return c.kindOf(r) != nil || c.Drops(r)
}

// Drops reports whether the config drops the resource's type.
func (c *Catalog) Drops(r *state.Resource) bool { return c.dropped[TypeOf(r)] }

// IsBuiltIn reports whether the table has a row for the type, even one that is off by default.
func IsBuiltIn(resourceType string) bool { return findRow(resourceType) != nil }

// IsOptional reports whether the type is built in, but gives hosts only when resource_types names it.
func IsOptional(resourceType string) bool {
	r := findRow(resourceType)
	return r != nil && r.optIn
}

// IsScalingGroup reports whether the type stands for machines that the state does not list.
func IsScalingGroup(resourceType string) bool { return slices.Contains(scalingGroups, resourceType) }

// WhyNot says why an instance gave no machine.
func (c *Catalog) WhyNot(r *state.Resource, instance *state.Instance) string {
	switch k := c.kindOf(r); {
	case c.Drops(r):
		return "resource_types drops this type"
	case k != nil && instance.Deposed:
		return "a deposed object: the old copy that awaits deletion"
	case k != nil:
		return "a group with no members in the state"
	case r.Data && IsBuiltIn(r.Type):
		return fmt.Sprintf("a data source; `%s: true` under resource_types makes it one", TypeOf(r))
	case r.Data:
		return "a data source"
	case IsBuiltIn(r.Type):
		return fmt.Sprintf("off by default; `%s: true` under resource_types makes it one", r.Type)
	case IsScalingGroup(r.Type):
		return "the cloud creates its machines, so they are not in the state"
	}
	return "not a machine type"
}
