package inventory

import (
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

// UnlistedGroup is a scaling group whose members would be hosts, but are in no state.
type UnlistedGroup struct {
	machine.UnlistedGroup
	Source  *Source
	Address string
}

// findUnlistedGroups records the scaling groups whose members are missing. It passes over the groups that a cloud was
// asked about, and those that the config leaves out.
func findUnlistedGroups(inv *Inventory, machines []*machine.Machine) {
	for _, s := range inv.Sources {
		for _, group := range inv.Catalog.UnlistedGroups(s.State, machines) {
			member := &Machine{Source: s, shared: inv.shared}
			member.setFacts(&group.AnyMember, inv.Config)
			address := member.TerraformAddress()
			if !s.LiveGroups[address] && !leavesOutEvery(inv, member) {
				inv.UnlistedGroups = append(inv.UnlistedGroups, UnlistedGroup{group, s, address})
			}
		}
	}
}

// GroupFilter tells, before a build, which scaling groups the config takes no hosts from.
type GroupFilter struct{ inv *Inventory }

// NewGroupFilter returns the filter for the groups of these sources.
func (b *Builder) NewGroupFilter(sources []Source) GroupFilter {
	return GroupFilter{newInventory(b, sources)}
}

// LeavesOut reports whether no member of a group can be a host. source is the position of the group's source.
func (f GroupFilter) LeavesOut(source int, r *state.Resource, group *state.Instance) bool {
	member := &Machine{Source: f.inv.Sources[source], shared: f.inv.shared}
	member.setFacts(new(machine.AnyMemberOf(r, group)), f.inv.Config)
	return leavesOutEvery(f.inv, member)
}

// leavesOutEvery reports whether the config leaves out a group's members whatever their own facts are.
func leavesOutEvery(inv *Inventory, member *Machine) bool {
	if inv.Config.RootModuleOnly && len(member.Resource.Module) > 0 {
		return true
	}
	results := make([]Result, len(inv.Conditions))
	for i, c := range inv.Conditions {
		vars := newScope(member)
		holds, err := c.program.Bool(vars)
		if err != nil || len(vars.missing) > 0 {
			holds = c.key == "include"
		}
		results[i].Applies = holds
	}
	return whyExcluded(inv.Config, results) != ""
}
