package inventory

import (
	"tf-inventory/inventory/internal/machine"
)

// UnlistedGroup is a scaling group whose members would be hosts, but are in no state.
type UnlistedGroup struct {
	machine.UnlistedGroup
	Source  *Source
	Address string
}

// findUnlistedGroups passes over the groups that a cloud was asked about, and those that the config leaves out.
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
