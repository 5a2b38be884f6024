package inventory

import (
	"errors"
	"fmt"
	"slices"

	"tf-inventory/groups"
	"tf-inventory/internal/expr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/resources"
	"tf-inventory/state"
)

// stateVar is a compiled entry of state_vars.
type stateVar struct {
	groups.Rule
	program *expr.Program
}

func (v *stateVar) title() string { return "state_vars." + v.Name }

func (v *stateVar) failure(err error) error {
	return located(v.Origin, fmt.Errorf("%s: %w", v.title(), err))
}

func (b *Builder) compileStateVars() error {
	for _, rule := range b.config.StateVars {
		v := stateVar{Rule: rule}
		if slices.Contains([]string{tfVar, outputsVar, resourcesVar}, v.Name) {
			return v.failure(errors.New("this program sets that variable itself\ngive it another name"))
		}
		if _, isSet := findVar(b.config.Vars, v.Name); isSet {
			return v.failure(errors.New("`vars` sets that variable too\nremove one of the two"))
		}
		var err error
		v.program, err = compileAt(v.Origin, v.title(), v.Expr, expr.Compile)
		if err != nil {
			return err
		}
		b.stateVars = append(b.stateVars, v)
	}
	return nil
}

// stateScope is what an entry of state_vars sees: the shared variables, and the members of tf_resources.
type stateScope struct{ shared sharedVars }

func (stateScope) Lookup(string) (string, bool) { return "", false }

func (s stateScope) LookupDocument(name string) *expr.Document {
	if document := s.shared[name]; document != nil {
		return document
	}
	return s.shared[resourcesVar].Member(name)
}

// evaluateStateVars returns the values of state_vars. It also adds each to the shared variables,
// where later entries and the rules find it.
func (b *Builder) evaluateStateVars(in *input) ([]Var, error) {
	var vars []Var
	// A destroyed state has no hosts that could miss a variable, so what it would have given is left out.
	var leftOut []string
	for i := range b.stateVars {
		v := &b.stateVars[i]
		value, err := v.program.JSON(stateScope{in.shared})
		missing, isUndefined := expr.AsUndefined(err)
		isDestroyed := in.isEmpty() || resources.IsDestroyed(missing.Owner) || slices.Contains(leftOut, missing.Source)
		switch {
		case expr.IsOmitted(err):
			continue
		case isUndefined && isDestroyed:
			leftOut = append(leftOut, v.Name)
			continue
		case expr.IsUnknown(err):
			value = rawjson.Quote(state.Unknown)
		default:
			if err := v.checkResult(in, value, err); err != nil {
				return nil, v.failure(err)
			}
		}
		vars = append(vars, Var{Name: v.Name, JSON: value, Origin: v.title()})
		in.shared[v.Name] = expr.NewDocument(value)
		in.sharedWithSecrets[v.Name] = in.shared[v.Name]
	}
	return vars, nil
}

// checkResult says why a playbook must not get what an entry gave, or returns nil.
func (v *stateVar) checkResult(in *input, value string, err error) error {
	revealed, revealedErr := v.program.JSON(stateScope{in.sharedWithSecrets})
	// A whole resource may lack its sensitive attributes. A single value, such as a default, must not stand in for one.
	isWhole := rawjson.IsObject(value) || rawjson.IsArray(value)
	switch {
	case err == nil && !isWhole && revealedErr == nil && revealed != value:
		return errors.New("it needs a value that Terraform marks sensitive\n" + sensitiveStateVarHint)
	case err == nil:
		return checkAddressVar(v.Name, value)
	case !expr.IsUndefined(err):
		return fmt.Errorf("%w\nmend the expression", err)
	}
	hint := "--explain lists the state's resources; for a value that may be absent, add `| default(omit)`"
	if revealedErr == nil {
		hint = sensitiveStateVarHint
	}
	return errors.New(resources.Explain(in.shared[resourcesVar], err, revealedErr) + "\n" + hint)
}

const sensitiveStateVarHint = "keep the secret in Ansible's vault, or set include_sensitive: true"
