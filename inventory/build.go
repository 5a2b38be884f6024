package inventory

import (
	"slices"

	"tf-inventory/state"
)

// Source is one state and where it was read.
type Source struct {
	// Name is tf.source, and must be unique. Workspace is tf.workspace; "" means unknown.
	Name, Workspace string
	// Location names the source in messages.
	Location string
	State    *state.State
	// Moves are set if State is a copy that `live` has refreshed, and then cover every machine of the source.
	// A host that an output or an ansible_host resource declares follows its machine.
	Moves []Move
}

// record is what the stages of one build returned. Warnings, checks and explanations only read it.
type record struct {
	*Builder
	input  *input
	roster *roster
	// hosts are those that the states gave, whatever a caller does to Inventory.Hosts.
	hosts    []*Host
	grouping *grouping
	routing  *routing
}

// Build makes the inventory of some states. Equal input gives an equal result.
//
// A machine passes through the stages below. Each wraps it in a new value, which also records why:
// machine.Machine has the facts (Name is the cloud's), foundMachine the address that `connect` chose, chosenMachine the
// name that it wishes for, namedMachine the name that it gets, and ruledMachine what the rules gave.
func (b *Builder) Build(sources ...Source) (*Inventory, error) {
	// input.go: what all machines share, such as the outputs and state_vars.
	in, err := b.newInput(sources)
	if err != nil {
		return nil, err
	}

	// find.go: the machines of the states, with their facts.
	found := b.findMachines(in)

	// choose.go: which of them include and exclude keep, and the name that each wants.
	chosen, err := b.chooseMachines(found)
	if err != nil {
		return nil, err
	}

	// roster.go: the hosts that the states declare join the machines, and every host gets a name of its own.
	roster, err := b.makeRoster(in, chosen)
	if err != nil {
		return nil, err
	}

	// rules.go: the variables of each host, from ansible_host on, and its group memberships.
	hosts, err := b.applyRules(roster.kept)
	if err != nil {
		return nil, err
	}

	// grouping.go: the tree of groups, which links the hosts into an inventory.
	inv, grouping, err := b.assemble(in, hosts, roster)
	if err != nil {
		return nil, err
	}

	// routing.go: the way to each host, and the key that it must show.
	routing, err := b.planRoutes(inv, roster)
	if err != nil {
		return nil, err
	}
	routing.apply()

	inv.record = &record{Builder: b, input: in, roster: roster, hosts: hosts, grouping: grouping, routing: routing}
	inv.Warnings = inv.record.warnings()
	inv.Unmet = slices.Concat(routing.unreachable, b.unmetExpectations(inv))
	return inv, nil
}
