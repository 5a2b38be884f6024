package static

import (
	"slices"

	"tf-inventory/internal/ansible"
)

// EffectiveVars returns the variables that a host of this inventory has in a play, as far as the file sets them.
func (inv *Inventory) EffectiveVars(host *Host) []ansible.Variable {
	return inv.Layers(host).Merged()
}

// Layers returns the places that give a host variables, with the group_vars/ and host_vars/ of some directories.
func (inv *Inventory) Layers(host *Host, dirs ...*ansible.VarsDir) ansible.Layers {
	return inv.layersOf(host, func(g *Group) []ansible.Variable { return g.Vars }, dirs...)
}

func (inv *Inventory) layersOf(
	host *Host, varsOf func(*Group) []ansible.Variable, dirs ...*ansible.VarsDir,
) ansible.Layers {
	names := host.Groups
	if len(names) == 0 {
		names = []string{"ungrouped"}
	}
	groups := make([]ansible.Group, len(names))
	for i, name := range names {
		g := inv.Group(name)
		groups[i] = ansible.Group{Name: name, Vars: varsOf(g), Depth: g.depth, Priority: g.priority}
	}
	return ansible.LayersOf(host.Name, host.Vars, ansible.Vars{Variables: varsOf(inv.Group("all"))}, groups, dirs)
}

// WithAncestors returns those of the named groups that exist, and the groups above them except `all`.
func (inv *Inventory) WithAncestors(names []string) []ansible.Group {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !inv.HasGroup(name) })
	var groups []ansible.Group
	for _, g := range inv.reach(names, func(g *Group) []string { return g.parents }) {
		if g.Name != "all" {
			groups = append(groups, ansible.Group{Name: g.Name, Vars: g.Vars, Depth: g.depth, Priority: g.priority})
		}
	}
	return groups
}

// setAddresses picks out each group's address variables once, so that a host does not go through all its variables.
func (inv *Inventory) setAddresses() {
	ofGroup := map[*Group][]ansible.Variable{}
	for _, group := range inv.groups {
		ofGroup[group] = slices.DeleteFunc(slices.Clone(group.Vars), func(v ansible.Variable) bool {
			return !slices.Contains(ansible.Host.Variables, v.Name)
		})
	}
	for _, host := range inv.hosts {
		layers := inv.layersOf(host, func(g *Group) []ansible.Variable { return ofGroup[g] })
		variable, _ := layers.Lookup(ansible.Host.Variables...)
		host.Address = variable.Text()
	}
}
