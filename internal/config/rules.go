package config

import (
	"go.yaml.in/yaml/v3"

	"tf-inventory/groups"
	"tf-inventory/inventory"
)

func (r *reader) rule(key, v value) groups.Rule {
	return groups.Rule{Name: key.Value, Expr: r.expression(v), Origin: r.origin(key)}
}

func (r *reader) rules(v value) []groups.Rule {
	var rules []groups.Rule
	r.entries(v, func(key, item value) { rules = append(rules, r.rule(key, item)) })
	return rules
}

// requiredRules is like rules, but an entry that is no expression is a fault.
func (r *reader) requiredRules(v value) []groups.Rule {
	var rules []groups.Rule
	r.entries(v, func(key, item value) {
		rules = append(rules, groups.Rule{Name: key.Value, Expr: r.requiredExpression(item), Origin: r.origin(key)})
	})
	return rules
}

func (r *reader) conditions(v value) []inventory.Expression {
	var list []inventory.Expression
	r.items(v, func(item value) {
		list = append(list, inventory.Expression{Expr: r.requiredExpression(item), Origin: r.origin(item)})
	})
	return list
}

func (r *reader) keyedGroup(v value) {
	rule := groups.KeyedRule{Origin: r.origin(v)}
	if v.Kind != yaml.MappingNode {
		r.wrongType(v, "a map such as {key: labels.role, prefix: role}")
		return
	}
	r.fields(v, r.keyedFields(&rule))
	r.require(v, rule.Key, "key")
	r.config.Inventory.Rules.KeyedGroups = append(r.config.Inventory.Rules.KeyedGroups, rule)
}

func (r *reader) keyedFields(rule *groups.KeyedRule) []field {
	return []field{
		{"key", func(v value) { rule.Key = r.requiredExpression(v) }},
		{"prefix", r.setText(&rule.Prefix)},
		{"separator", func(v value) { rule.Separator = new(r.text(v)) }},
		{"parent_group", r.setText(&rule.ParentGroup)},
		{"default_value", func(v value) { rule.DefaultValue = new(r.text(v)) }},
		{"trailing_separator", func(v value) { rule.TrailingSeparator = new(r.boolean(v)) }},
	}
}

func (r *reader) hostname(v value) {
	h := inventory.Hostname{Separator: "_", Origin: r.origin(v)}
	if v.Kind == yaml.MappingNode && len(v.Content) > 0 && v.Content[0].Kind == yaml.ScalarNode {
		r.fields(v, r.hostnameFields(&h))
		r.require(v, h.Name, "name")
	} else {
		h.Name = r.requiredExpression(v)
	}
	r.config.Inventory.Hostnames = append(r.config.Inventory.Hostnames, h)
}

func (r *reader) hostnameFields(h *inventory.Hostname) []field {
	return []field{
		{"name", r.setName(&h.Name)},
		{"prefix", r.setText(&h.Prefix)},
		{"separator", r.setText(&h.Separator)},
	}
}
