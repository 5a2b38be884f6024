package inventory

import (
	"slices"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/expr"
	"tf-inventory/internal/rawjson"
)

// scope is what an expression sees of one machine: `tf`, the variables so far, the attributes,
// and last the variables that all machines share.
type scope struct {
	machine *Machine
	vars    []ansible.Variable
	// missing has the names that expressions asked for in vain.
	missing []string
}

// newScope returns the scope of a machine whose only variable is the address that `connect` chose.
func newScope(m *Machine) *scope { return &scope{machine: m} }

// Lookup returns the JSON of a variable.
func (s *scope) Lookup(name string) (string, bool) {
	if name == FactsVar {
		return s.machine.TF, true
	}
	if v, found := ansible.Find(s.vars, name); found {
		return v.JSON, true
	}
	if name == HostVar && s.machine.ChosenAddress != "" {
		return rawjson.Quote(s.machine.ChosenAddress), true
	}
	if value, found := s.machine.Attributes.Lookup(name); found {
		return value, true
	}
	if s.LookupDocument(name) == nil && !slices.Contains(s.missing, name) {
		s.missing = append(s.missing, name)
	}
	return "", false
}

// LookupDocument returns a shared variable, or nil. An expression asks for it when Lookup has no such name.
func (s *scope) LookupDocument(name string) *expr.Document { return s.machine.shared[name] }

// Lookup returns the JSON of a variable or an attribute, as include and exclude see it.
func (m *Machine) Lookup(name string) (string, bool) { return newScope(m).Lookup(name) }

// IsSharedVar reports whether the rules of every machine see one variable of that name, such as tf_outputs.
func (inv *Inventory) IsSharedVar(name string) bool { return inv.shared[name] != nil }
