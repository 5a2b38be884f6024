package static

import (
	"cmp"
	"slices"

	"tf-inventory/internal/ansible"
)

const priorityVariable = "ansible_group_priority"

// EffectiveVars returns the variables that a host of this inventory has in a play, as far as the file sets them.
// Its own outrank those of its groups. Among groups the deeper one wins, then the one with the higher
// ansible_group_priority, then the one whose name sorts last.
func (inv *Inventory) EffectiveVars(host *Host) []ansible.Variable {
	var inherited []ansible.Variable
	for _, group := range inv.groupsWeakestFirst(host) {
		inherited = append(inherited, group.Vars...)
	}
	inherited = slices.DeleteFunc(inherited, func(v ansible.Variable) bool { return v.Name == priorityVariable })
	return ansible.Merge(inherited, host.Vars)
}

func (inv *Inventory) groupsWeakestFirst(host *Host) []*Group {
	groups := []*Group{inv.Group("all")}
	if len(host.Groups) == 0 {
		return append(groups, inv.Group("ungrouped"))
	}
	for _, name := range host.Groups {
		groups = append(groups, inv.Group(name))
	}
	slices.SortFunc(groups, func(a, b *Group) int {
		return cmp.Or(cmp.Compare(a.depth, b.depth), cmp.Compare(a.priority, b.priority), cmp.Compare(a.Name, b.Name))
	})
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
		var layers []ansible.Variable
		for _, group := range inv.groupsWeakestFirst(host) {
			layers = append(layers, ofGroup[group]...)
		}
		variable, _ := ansible.Host.VariableIn(append(layers, host.Vars...))
		host.Address, _ = variable.Text()
	}
}
