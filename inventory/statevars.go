package inventory

import (
	"errors"
	"fmt"
	"slices"

	"tf-inventory/groups"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/expr"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/resources"
)

// stateVar is a compiled entry of state_vars.
type stateVar struct {
	groups.Rule
	// key is where it stands, such as groups.db.state_vars.
	key     string
	program *expr.Program
}

func (v *stateVar) title() string { return v.key + "." + v.Name }

func (v *stateVar) failure(err error) error {
	return finding.ErrorAt(v.Origin, fmt.Errorf("%s: %w", v.title(), err))
}

// compileStateVars takes the entries under a key, and the plain variables that stand beside them.
func compileStateVars(key string, rules []groups.Rule, vars []ansible.Variable) ([]stateVar, error) {
	var compiled []stateVar
	for _, rule := range rules {
		v := stateVar{Rule: rule, key: key}
		if slices.Contains([]string{FactsVar, OutputsVar, ResourcesVar}, v.Name) {
			return nil, v.failure(errors.New("this program sets that variable itself\ngive it another name"))
		}
		if _, isSet := ansible.Find(vars, v.Name); isSet {
			return nil, v.failure(errors.New("`vars` sets that variable too\nremove one of the two"))
		}
		var err error
		v.program, err = compileAt(v.Origin, v.title(), v.Expr, expr.Compile)
		if err != nil {
			return nil, err
		}
		compiled = append(compiled, v)
	}
	return compiled, nil
}

// stateScope is what an entry of state_vars sees: the shared variables, and the members of tf_resources.
type stateScope struct{ shared sharedVars }

func (stateScope) Lookup(string) (string, bool) { return "", false }

func (s stateScope) LookupDocument(name string) *expr.Document {
	if document := s.shared[name]; document != nil {
		return document
	}
	return s.shared[ResourcesVar].Member(name)
}

// evaluateStateVars records the values of state_vars. It also adds each to the shared variables,
// where later entries and the rules find it.
func evaluateStateVars(inv *Inventory, entries []stateVar) error {
	for i := range entries {
		v, err := entries[i].evaluate(inv)
		if err != nil {
			return err
		}
		if v.JSON != "" {
			inv.StateVars = append(inv.StateVars, v)
			inv.shared[v.Name] = expr.NewDocument(v.JSON)
			inv.sharedWithSecrets[v.Name] = inv.shared[v.Name]
		}
	}
	return nil
}

// evaluate returns the entry's variable, which has no JSON if it is left out.
func (v *stateVar) evaluate(inv *Inventory) (ansible.Variable, error) {
	value, err := v.program.JSON(stateScope{inv.shared})
	missing, isUndefined := expr.AsUndefined(err)
	// A destroyed state has no hosts that could miss a variable, so what it would have given is left out.
	isDestroyed := inv.hasOnlyEmptyStates() || resources.IsDestroyed(missing.Owner) ||
		slices.Contains(inv.stateVarsLeftOut, missing.Source)
	switch {
	case expr.IsOmitted(err):
		value = ""
	case isUndefined && isDestroyed:
		inv.stateVarsLeftOut = append(inv.stateVarsLeftOut, v.Name)
		value = ""
	case expr.IsUnknown(err):
		value = rawjson.Quote(rawjson.Unknown)
	default:
		if err := v.checkResult(inv, value, err); err != nil {
			return ansible.Variable{}, v.failure(err)
		}
	}
	return ansible.Variable{Name: v.Name, JSON: value, Origin: v.title()}, nil
}

// checkResult says why a playbook must not get what an entry gave, or returns nil.
func (v *stateVar) checkResult(inv *Inventory, value string, err error) error {
	revealed, revealedErr := v.program.JSON(stateScope{inv.sharedWithSecrets})
	// A whole resource may lack its sensitive attributes. A single value, such as a default, must not stand in for one.
	isWhole := rawjson.IsObject(value) || rawjson.IsArray(value)
	switch {
	case err == nil && !isWhole && revealedErr == nil && revealed != value:
		return errors.New("it needs a value that is sensitive\n" + sensitiveStateVarHint)
	case err == nil:
		return CheckAddressVar(v.Name, value)
	case !expr.IsUndefined(err):
		return fmt.Errorf("%w\nmend the expression", err)
	}
	hint := "--explain lists the state's resources; for a value that may be absent, add `| default(omit)`"
	if revealedErr == nil {
		hint = sensitiveStateVarHint
	}
	return errors.New(resources.Explain(inv.shared[ResourcesVar], err, revealedErr) + "\n" + hint)
}

const sensitiveStateVarHint = "keep the secret in Ansible's vault, or name its output or resource in include_sensitive"
