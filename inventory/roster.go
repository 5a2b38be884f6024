package inventory

import (
	"cmp"
	"slices"

	"tf-inventory/inventory/internal/naming"
	"tf-inventory/state"
)

// roster is who becomes a host, and under which name.
type roster struct {
	// all has every machine in the order that it was found, and kept has those that become hosts.
	all, kept      []*namedMachine
	declaredHosts  []*declaredHost
	declaredGroups []*declaredGroup
	// machineOf says which machine each declared host turned out to be.
	machineOf map[*declaredHost]*namedMachine
	warnings  []Finding
}

// namedMachine is a machine with its final name and all that the states declare about it.
type namedMachine struct {
	*chosenMachine
	// name is the host's. For a machine that is no host, it is the name that the machine wished for.
	name         naming.Choice
	declarations []*declaredHost
}

// isRenamed reports whether the machine did not get the name that it wanted.
func (m *namedMachine) isRenamed() bool { return m.name.Name != m.wish.Name }

// makeRoster names the machines, and then adds the hosts that the states name outright.
// Those come second, because one that is named like a machine is that machine.
func (b *Builder) makeRoster(in *input, chosen []chosenMachine) (*roster, error) {
	r := &roster{all: make([]*namedMachine, len(chosen)), machineOf: map[*declaredHost]*namedMachine{}}
	named := make([]namedMachine, len(chosen))
	for i := range chosen {
		named[i] = namedMachine{chosenMachine: &chosen[i], name: chosen[i].wish.Choice}
		r.all[i] = &named[i]
	}
	if err := r.nameHosts(); err != nil {
		return nil, err
	}

	declarations, err := b.readDeclarations(in)
	if err != nil {
		return nil, err
	}
	r.declaredHosts = declarations.hosts
	r.declaredGroups = declarations.groups
	r.warnings = declarations.warnings
	if len(r.declaredHosts) == 0 {
		return r, nil
	}
	if err := b.matchDeclaredHosts(r); err != nil {
		return nil, err
	}
	// Matching has added the declared hosts that are no machine, and they need names of their own too.
	if err := r.nameHosts(); err != nil {
		return nil, err
	}
	sortAsTerraformDoes(in, r.kept)
	return r, nil
}

// nameHosts gives a name of its own to each machine that becomes a host, and lists those machines in r.kept.
func (r *roster) nameHosts() error {
	r.kept = make([]*namedMachine, 0, len(r.all))
	chosen := make([]*chosenMachine, 0, len(r.all))
	for _, m := range r.all {
		if m.whyNot == "" {
			r.kept = append(r.kept, m)
			chosen = append(chosen, m.chosenMachine)
		}
	}
	names, err := settleNames(chosen)
	for i, name := range names {
		r.kept[i].name = name
	}
	return err
}

// sortAsTerraformDoes orders machines by source and resource, with the hosts from outputs last in their source.
func sortAsTerraformDoes(in *input, machines []*namedMachine) {
	// The positions are negative, so that an output, which has none, sorts after every resource.
	positions := map[*state.Resource]int{}
	for _, s := range in.sources {
		for i := range s.State.Resources {
			positions[&s.State.Resources[i]] = i - len(s.State.Resources)
		}
	}
	slices.SortStableFunc(machines, func(x, y *namedMachine) int {
		return cmp.Or(
			cmp.Compare(x.source.position, y.source.position),
			cmp.Compare(positions[x.Resource], positions[y.Resource]),
		)
	})
}
