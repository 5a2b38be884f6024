package config

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"tf-inventory/groups"
	"tf-inventory/internal/yamldoc"
	"tf-inventory/inventory"
)

// factFields are the members of `tf` that the config can give as expressions, except the name.
func (r *reader) factFields(facts *[]groups.Rule) []field {
	var fields []field
	for _, name := range strings.Fields("id zone public_ip private_ip ipv6 labels tags status user fqdn os created") {
		fields = append(fields, r.factField(facts, name))
	}
	return fields
}

func (r *reader) factField(facts *[]groups.Rule, name string) field {
	return field{name, func(v value) {
		*facts = append(*facts, groups.Rule{Name: name, Expr: r.requiredExpression(v), Origin: r.origin(v)})
	}}
}

func (r *reader) typeFields(t *inventory.ResourceType) []field {
	return append(r.factFields(&t.Facts), r.factField(&t.Facts, "name"))
}

func (r *reader) resourceType(key, v value) {
	t := inventory.ResourceType{Type: key.Value}
	switch {
	case strings.ContainsAny(strings.TrimPrefix(t.Type, "data."), ". *"):
		r.fail(v, "expected a type such as docker_container, or data.TYPE for a data source")
	case v.Kind == yaml.ScalarNode && !yamldoc.IsNull(v.Node):
		t.Drop = !r.boolean(v)
	default:
		r.fields(v, r.typeFields(&t))
	}
	r.config.Inventory.ResourceTypes = append(r.config.Inventory.ResourceTypes, t)
}

// outputHosts takes a list of entries, or a map from the outputs' names to entries.
func (r *reader) outputHosts(v value) {
	add := func(output string, entry value) {
		o := inventory.OutputHosts{Output: output, Origin: r.origin(entry)}
		switch {
		case entry.Kind != yaml.ScalarNode || yamldoc.IsNull(entry.Node):
			r.fields(entry, r.outputFields(&o))
		case output == "":
			o.Output = r.name(entry)
		default:
			o.Name = r.name(entry)
		}
		r.require(entry, o.Output, "output")
		r.config.Inventory.OutputHosts = append(r.config.Inventory.OutputHosts, o)
	}
	if v.Kind == yaml.MappingNode && scalarAt(v.Node, "output") == "" {
		r.entries(v, func(key, entry value) { add(key.Value, entry) })
	} else {
		r.items(v, func(entry value) { add("", entry) })
	}
}

func (r *reader) outputFields(o *inventory.OutputHosts) []field {
	return append([]field{
		{"output", r.setName(&o.Output)},
		{"name", r.setName(&o.Name)},
		{"groups", func(v value) { o.Groups = r.names(v) }},
	}, r.factFields(&o.Facts)...)
}
