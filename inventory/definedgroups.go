package inventory

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"tf-inventory/groups"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/pattern"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/suggest"
)

// groupDefinition is a compiled GroupDefinition.
type groupDefinition struct {
	*GroupDefinition
	// name is the group's name in the inventory.
	name string
	// pattern is nil if the definition has no `hosts`.
	pattern *pattern.Pattern
}

// HostsKey names the definition's pattern in a message.
func (d *GroupDefinition) HostsKey() string { return "groups." + d.Name + ".hosts" }

// unknownName is a child group, or a term of a pattern, that names nothing.
type unknownName struct {
	// key is where it stands, such as groups.web.hosts.
	key, origin, term string
}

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

// reportUnknownNames warns of names that may be misspelt, since a group would then have the wrong hosts.
func reportUnknownNames(inv *Inventory, unknown []unknownName) {
	if len(unknown) == 0 {
		return
	}
	// A group that a condition makes is known even while no host meets the condition.
	isKnown := map[string]bool{}
	for _, rule := range inv.Rules {
		if rule.Kind == groups.Conditional {
			isKnown[inv.Config.GroupName(rule.Name)] = true
		}
	}
	names := slices.Concat(GroupNames(inv.Groups), HostNames(inv.Hosts))
	for _, u := range unknown {
		name, _, _ := strings.Cut(strings.TrimLeft(u.term, "!&"), "[")
		if isKnown[name] {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other == name })
		code := finding.UnknownName
		// A group such as status_stopped exists only while it has hosts, and leaving it out is fine either way.
		if u.term[0] == '!' && !suggest.IsSlip(name, suggest.Nearest(name, others)) {
			code = finding.EmptyExclusion
		}
		inv.Findings.Add(finding.New(code, u.term,
			fmt.Sprintf("%s: %q names no host and no group%s", u.key, u.term, suggest.Hint(name, others)),
			"--graph shows the names; a group that may be empty can be defined as `NAME: {}`",
		).At(u.origin))
	}
}
