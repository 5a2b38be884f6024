package inventory

import (
	"errors"
	"fmt"
	"slices"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/pattern"
	"tf-inventory/internal/expr"
	"tf-inventory/internal/finding"
)

// groupDefinition is a compiled GroupDefinition.
type groupDefinition struct {
	*GroupDefinition
	// name is the group's name in the inventory.
	name string
	// pattern is nil if the definition has no `hosts`.
	pattern *pattern.Pattern
	// sortBy is nil if it has no sort_by.
	sortBy *expr.Program
}

// HostsKey names the definition's pattern in a message.
func (d *GroupDefinition) HostsKey() string { return "groups." + d.Name + ".hosts" }

func compileGroupDefinitions(config *Config) ([]groupDefinition, error) {
	var definitions []groupDefinition
	for i := range config.Groups {
		entry := &config.Groups[i]
		d := groupDefinition{GroupDefinition: entry, name: ansible.WithoutMarker(config.GroupName(entry.Name))}
		var err error
		switch {
		case d.name == "" || d.name == "ungrouped":
			err = errors.New("only Ansible decides what is in this group\ngive the group another name")
		case slices.Contains(entry.Children, "all") || slices.Contains(entry.Children, "ungrouped"):
			err = errors.New("`all` and `ungrouped` cannot be children\nselect their hosts with `hosts`")
		case len(entry.Hosts) > 0:
			d.pattern, err = pattern.ParseList(entry.Hosts)
		}
		if err != nil {
			return nil, finding.ErrorAt(entry.Origin, fmt.Errorf("groups.%s: %w", entry.Name, err))
		}
		if entry.SortBy != "" {
			if d.sortBy, err = compileAt(entry.Origin, entry.SortKey(), entry.SortBy, expr.Compile); err != nil {
				return nil, err
			}
		}
		definitions = append(definitions, d)
	}
	return definitions, nil
}

// addDefinedGroups adds the config's groups with their variables and children. It returns the children that
// nothing else makes.
func addDefinedGroups(t *tree, config *Config, definitions []groupDefinition) []unknownName {
	for _, d := range definitions {
		g := t.group(d.name)
		if d.name == "all" {
			g = t.all
		}
		g.Vars = ansible.Merge(g.Vars, d.Vars)
		t.origins[d.name] = d.Origin
	}
	var unknown []unknownName
	for _, d := range definitions {
		for place, child := range d.Children {
			name := config.GroupName(child)
			if t.groups[name] == nil {
				unknown = append(unknown, unknownName{"groups." + d.Name + ".children", d.Origin, name})
			}
			t.link(t.group(d.name), t.group(name), place)
		}
	}
	return unknown
}
