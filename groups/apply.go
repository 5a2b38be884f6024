package groups

import (
	"errors"
	"fmt"
	"slices"

	"tf-inventory/internal/expr"
)

// Host is what the rules see of one host.
type Host struct {
	// Name is inventory_hostname.
	Name string
	// Groups are those that the host is already in, in any order. They are group_names.
	Groups []string
	Vars   Vars
}

// Group is a group that a rule puts the host in. Parent, unless empty, is a group that it is a child of.
type Group struct{ Name, Parent string }

// Outcome is what one rule gave for one host.
type Outcome struct {
	// Value is the JSON of a composed variable, or "" if the rule gave nothing.
	// What a plan knows only after apply is the string rawjson.Unknown here, as it is in Vars.
	Value  string
	Groups []Group
	// Err is why the rule failed, or why Groups may lack some that are known only after apply.
	// It holds none of the host's data.
	Err error
}

var errNoExpression = errors.New(
	"the rule is not an expression; write one in a string, or put a fixed value in `vars`")

// Apply returns an Outcome for each entry of List. Compose rules see the host's own variables; the other rules
// see the composed ones too. The error is a failure under Config.Strict, or an exceeded limit, strict or not.
// A result that is known only after apply is no failure.
func (r *Rules) Apply(host Host) ([]Outcome, error) {
	if len(r.rules) == 0 {
		return nil, nil
	}
	outcomes := make([]Outcome, len(r.rules))
	vars := scopes.Get().(*scope)
	defer scopes.Put(vars)
	*vars = scope{host: host, rules: r}
	// The Groups of every outcome share this one allocation. The compose rules give none.
	found := make([]Group, 0, len(r.rules)-len(r.composePositions))
	for i := range r.rules {
		rule, outcome := &r.rules[i], &outcomes[i]
		if rule.Kind != Compose && vars.composed == nil {
			// The compose rules come first, so all of them have run.
			vars.composed = outcomes[:i]
		}
		before := len(found)
		var err error
		switch {
		case rule.program == nil:
			err = errNoExpression
		case rule.Kind == Compose:
			*outcome, err = r.compose(rule, vars)
		case rule.Kind == Conditional:
			found, err = rule.appendGroupIfTrue(found, vars)
		default:
			found, err = rule.keyed.appendGroups(found, rule.program, vars)
		}
		if len(found) > before {
			outcome.Groups = slices.Clip(found[before:])
		}
		if err == nil {
			continue
		}
		if expr.IsLimit(err) || r.strict && !expr.IsUnknown(err) {
			return nil, rule.located(fmt.Errorf("host %s: %w", host.Name, err))
		}
		outcome.Err = err
	}
	return outcomes, nil
}

func (r *rule) appendGroupIfTrue(groups []Group, vars *scope) ([]Group, error) {
	holds, err := r.program.Bool(vars)
	if holds {
		groups = append(groups, Group{Name: r.group})
	}
	return groups, err
}

func (r *Rules) compose(rule *rule, vars *scope) (Outcome, error) {
	value, err := rule.program.JSON(vars)
	switch {
	case expr.IsOmitted(err):
		return Outcome{}, nil
	case err != nil:
		return Outcome{}, err
	case r.accept != nil:
		if err := r.accept(rule.Name, value); err != nil {
			return Outcome{Err: err}, nil
		}
	}
	return Outcome{Value: value}, nil
}
