package inventory

import (
	"slices"
	"sync"

	"tf-inventory/internal/finding"
	"tf-inventory/inventory/internal/change"
	"tf-inventory/inventory/internal/declared"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

// Declaration is a host from an output, or from the resources of an Ansible provider.
type Declaration struct {
	*declared.Host
	Source *Source
	// Means is the machine that the declaration turned out to mean, or else its own record.
	Means *Machine

	// address is where the declaration says that the host is, or "".
	address string
	// own is the record that the declared host has if it is none of the machines.
	own *Machine
}

// machinesAndDeclaredHosts returns all the records that may become hosts, before the declared hosts are matched.
func (inv *Inventory) machinesAndDeclaredHosts() []*Machine {
	all := slices.Clip(inv.Machines)
	for _, d := range inv.Declarations {
		all = append(all, d.own)
	}
	return all
}

// readDeclarations puts the hosts from outputs first, because an ansible_host resource may name one of them.
func readDeclarations(inv *Inventory, outputReaders []*machine.OutputReader) error {
	moves := sync.OnceValue(func() map[*Source]moves { return findMoves(inv) })
	if len(outputReaders) > 0 && !inv.hasOnlyEmptyStates() {
		if err := readOutputHosts(inv, outputReaders, moves()); err != nil {
			return err
		}
	}
	var sensitive []string
	for _, s := range inv.Sources {
		own := declared.Read(s.State, inv.Config.IncludeSensitive, inv.ReadsDeclarationsOf)
		for _, host := range own.Hosts {
			asRead := &Declaration{Host: host, Source: s, address: host.Text(HostVar)}
			addDeclaration(inv, moves()[s], asRead, moves()[s].follow(asRead))
		}
		inv.DeclaredGroups = append(inv.DeclaredGroups, own.Groups...)
		sensitive = append(sensitive, own.Sensitive...)
	}
	if len(sensitive) > 0 {
		inv.Findings.Add(finding.New(finding.SensitiveDeclaration, sensitive[0],
			"Terraform marks groups or variables of "+finding.FirstFew(sensitive, 5)+" sensitive, so they are left out",
			HintToReveal(sensitive)))
	}
	return nil
}

// addDeclaration leaves out a host whose machine is gone. asRead is the host as the state has it, and present as it
// is now.
func addDeclaration(inv *Inventory, moved moves, asRead, present *Declaration) {
	if moved.isGone(asRead) {
		inv.Findings.Add(goneDeclaration(asRead))
		return
	}
	present.own = newMachine(inv, &present.Machine, present.Source, change.Verdict{})
	inv.Declarations = append(inv.Declarations, present)
}

// ReadsDeclarationsOf is false for a type that the config drops. The data source counts only on request,
// since it is often made for one playbook that Terraform runs itself.
func (c *Compiled) ReadsDeclarationsOf(r *state.Resource) bool {
	isRequested := func(t ResourceType) bool { return t.Type == declared.InventoryType }
	if machine.TypeOf(r) == declared.InventoryType && !slices.ContainsFunc(c.Config.ResourceTypes, isRequested) {
		return false
	}
	return !c.Catalog.Drops(r)
}
