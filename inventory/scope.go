package inventory

import (
	"slices"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/rawjson"
)

// scope is what an expression sees of one machine: `tf`, the variables so far, the attributes,
// and last the variables that all machines share.
type scope struct {
	machine *foundMachine
	vars    []Var
	// missing has the names that expressions asked for in vain.
	missing []string
}

// newScope returns the scope of a machine whose only variable is the address that `connect` chose.
func newScope(m *foundMachine) *scope { return &scope{machine: m} }

// connectOrigin is the origin of an ansible_host that no rule or declaration gave.
const connectOrigin = "connect"

// Lookup returns the JSON of a variable.
func (s *scope) Lookup(name string) (string, bool) {
	if name == tfVar {
		return s.machine.tf, true
	}
	if v, found := findVar(s.vars, name); found {
		return v.JSON, true
	}
	if name == hostVar && s.machine.address != "" {
		return rawjson.Quote(s.machine.address), true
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
func (s *scope) LookupDocument(name string) *expr.Document { return s.machine.sharedVars()[name] }

// takeMissing returns the names that were asked for in vain since the last call.
func (s *scope) takeMissing() []string {
	missing := s.missing
	s.missing = nil
	return missing
}
