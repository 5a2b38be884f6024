package groups

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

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
	Value  string
	Groups []Group
	// Err is why the rule failed. It holds none of the host's data.
	Err error
}

var errNoExpression = errors.New("the rule is not an expression; write one in a string, or put a fixed value in `vars`")

// Apply returns an Outcome for each entry of List. Compose rules see the host's own variables; the other rules
// see the composed ones too. The error is a failure under Config.Strict, or an exceeded limit, strict or not.
func (r *Rules) Apply(host Host) ([]Outcome, error) {
	if len(r.rules) == 0 {
		return nil, nil
	}
	outcomes := make([]Outcome, len(r.rules))
	vars := &scope{host: host, rules: r.rules}
	found := make([]Group, 0, len(r.rules)) // backs the Groups of every outcome
	for i := range r.rules {
		rule, outcome, before := &r.rules[i], &outcomes[i], len(found)
		if rule.Kind != Compose && vars.composed == nil {
			vars.composed = outcomes[:i]
		}
		var err error
		switch {
		case rule.program == nil:
			err = errNoExpression
		case rule.Kind == Compose:
			*outcome, err = r.compose(rule, vars)
		case rule.Kind == Conditional:
			var holds bool
			if holds, err = rule.program.Bool(vars); holds {
				found = append(found, Group{Name: rule.group})
			}
		default:
			found, err = rule.keyed.appendGroups(found, rule.program, vars)
		}
		if len(found) > before {
			outcome.Groups = slices.Clip(found[before:])
		}
		if err == nil {
			continue
		}
		if outcome.Err = err; r.strict || expr.IsLimit(err) {
			return nil, rule.located(fmt.Errorf("host %s: %w", host.Name, err))
		}
	}
	return outcomes, nil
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

// scope lays Ansible's own variables over the composed ones, and those over the host's.
type scope struct {
	host     Host
	rules    []rule
	composed []Outcome // of the first rules
}

func (s *scope) Lookup(name string) (string, bool) {
	switch name {
	case "inventory_hostname":
		return encode(s.host.Name), true
	case "inventory_hostname_short":
		return encode(shortName(s.host.Name)), true
	case "group_names":
		names := append([]string{}, s.host.Groups...)
		slices.Sort(names)
		return encode(slices.DeleteFunc(slices.Compact(names), func(group string) bool { return group == "all" })), true
	}
	for i := len(s.composed) - 1; i >= 0; i-- {
		if s.rules[i].Name == name && s.composed[i].Value != "" {
			return s.composed[i].Value, true
		}
	}
	if s.host.Vars == nil {
		return "", false
	}
	return s.host.Vars.Lookup(name)
}

func shortName(host string) string {
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	short, _, _ := strings.Cut(host, ".")
	return short
}

func encode[T string | []string](value T) string {
	text, _ := json.Marshal(value) // strings always encode
	return string(text)
}
