package inventory

// Build makes the inventory of some states. Equal input gives an equal result.
//
// Each machine has one [Machine] record. The stages below fill it in, in the order of its fields.
func (b *Builder) Build(sources ...Source) (*Inventory, error) {
	inv := newInventory(b, sources)

	// statevars.go: the values of state_vars, which the rules of every machine see.
	if err := evaluateStateVars(inv, b.stateVars); err != nil {
		return nil, err
	}

	// find.go: the machines of the states, with their facts, change, and the address that the key `connect` chooses.
	findMachines(inv)

	// declarations.go: the hosts and groups that outputs and ansible_host resources declare. After `live`, each such
	// host follows its machine (follow.go).
	if err := readDeclarations(inv, b.outputs); err != nil {
		return nil, err
	}

	// changesdeclared.go and gone.go: with a plan, the change of each declared host, and the machines that are gone.
	if inv.hasChanges {
		sortDeclaredHosts(b, inv)
		findGone(b, inv)
	}

	// select.go: which machines include and exclude keep.
	selectMachines(inv)

	// hostnames.go: the name that each machine wants.
	findWantedNames(inv, b.hostnames)

	// matching.go: a declared host joins the machine that it means, or becomes a host of its own.
	if err := matchDeclaredHosts(inv); err != nil {
		return nil, err
	}

	// names.go: every host gets a name that no other has.
	kept, err := nameHosts(inv)
	if err != nil {
		return nil, err
	}

	// rules.go: the variables of each host, from ansible_host on, and the names of its groups.
	if err := applyRules(inv, b.rules, kept); err != nil {
		return nil, err
	}

	// grouping.go: the tree of groups.
	if err := makeGroups(inv, b.groups); err != nil {
		return nil, err
	}

	// ownstatevars.go: the state_vars of groups and of single hosts.
	if err := addOwnStateVars(inv, b.ownVars); err != nil {
		return nil, err
	}
	return inv, nil
}
