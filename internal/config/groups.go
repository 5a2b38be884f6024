package config

import (
	"math"

	"go.yaml.in/yaml/v3"

	"tf-inventory/groups"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory"
)

// group reads an entry of `groups`, which is a condition or a map.
func (r *reader) group(key, v value) {
	inv := &r.config.Inventory
	if v.Kind != yaml.MappingNode || isTemplate(v) {
		inv.Rules.Groups = append(inv.Rules.Groups, r.rule(key, v))
		return
	}
	definition := inventory.GroupDefinition{Name: key.Value, Origin: r.origin(key)}
	r.fields(v, r.groupFields(&definition))
	inv.Groups = append(inv.Groups, definition)
}

func (r *reader) groupFields(d *inventory.GroupDefinition) []field {
	rules := &r.config.Inventory.Rules
	return []field{
		{"when", func(v value) {
			rule := groups.Rule{Name: d.Name, Expr: r.requiredExpression(v), Origin: r.origin(v)}
			rules.Groups = append(rules.Groups, rule)
		}},
		{"hosts", func(v value) { d.Hosts = r.names(v) }},
		{"sort_by", func(v value) { d.SortBy = r.requiredExpression(v) }},
		{"children", func(v value) { d.Children = r.names(v) }},
		{"vars", func(v value) { d.Vars = r.vars(v) }},
		{"state_vars", func(v value) { d.StateVars = r.requiredRules(v) }},
	}
}

func (r *reader) host(key, v value) {
	definition := inventory.HostDefinition{Name: key.Value, Origin: r.origin(key)}
	r.entries(v, func(name, item value) {
		if name.Value == "state_vars" && item.Kind == yaml.MappingNode {
			definition.StateVars = r.requiredRules(item)
		} else {
			definition.Vars = append(definition.Vars, r.variable(name, item))
		}
	})
	r.config.Inventory.Hosts = append(r.config.Inventory.Hosts, definition)
}

// vars reads variables that are the user's own text.
func (r *reader) vars(v value) []ansible.Variable {
	var vars []ansible.Variable
	r.entries(v, func(key, item value) { vars = append(vars, r.variable(key, item)) })
	return vars
}

func (r *reader) variable(key, v value) ansible.Variable {
	return ansible.Variable{Name: key.Value, JSON: r.json(v), Trusted: true, Origin: r.origin(key)}
}

// expectation reads an entry of `expect`, which is the fewest hosts or a map.
func (r *reader) expectation(group, v value) {
	e := inventory.Expectation{Group: group.Value, Origin: r.origin(group)}
	if v.Kind == yaml.MappingNode {
		r.fields(v, r.expectationFields(&e))
	} else {
		e.AtLeast = r.number(v, 0, math.MaxInt32)
	}
	if e.AtMost != nil && *e.AtMost < e.AtLeast {
		r.fail(v, "`max` is less than `min`")
	}
	r.config.Inventory.Expect = append(r.config.Inventory.Expect, e)
}

func (r *reader) expectationFields(e *inventory.Expectation) []field {
	return []field{
		{"min", func(v value) { e.AtLeast = r.number(v, 0, math.MaxInt32) }},
		{"max", func(v value) { e.AtMost = new(r.number(v, 0, math.MaxInt32)) }},
	}
}

// allowedCode reads an entry of `allow`.
func (r *reader) allowedCode(v value) {
	var names []string
	for _, code := range finding.Codes {
		if code.Name == v.Value {
			r.config.Allow = append(r.config.Allow, code)
			return
		}
		names = append(names, code.Name)
	}
	r.fail(v, "expected a code as --check --json gives it"+suggest.Hint(v.Value, names))
}
