package inventory

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"tf-inventory/internal/parallel"
	"tf-inventory/inventory/internal/change"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

// findMachines starts a record for each machine of the states, in Terraform's order.
func findMachines(inv *Inventory) {
	var facts []*machine.Machine
	var sources []*Source
	states := lo.Map(inv.Sources, func(s *Source, _ int) *state.State { return s.State })
	for position, own := range inv.Catalog.FindInEach(states, inv.Config.IncludeSensitive) {
		facts, sources = slices.Grow(facts, len(own)), slices.Grow(sources, len(own))
		for i := range own {
			facts = append(facts, &own[i])
			sources = append(sources, inv.Sources[position])
		}
		inv.Sources[position].compareWithBaseline(facts[len(facts)-len(own):])
	}
	machine.SkipRepeats(facts)
	findUnlistedGroups(inv, facts)

	inv.Machines = make([]*Machine, len(facts))
	_ = parallel.Each(len(facts), func(i int) error {
		var verdict change.Verdict
		if inv.hasChanges {
			verdict = sources[i].verdictOn(facts[i])
		}
		inv.Machines[i] = newMachine(inv, facts[i], sources[i], verdict)
		return nil
	})
}

// newMachine starts the record of a machine or of a declared host.
func newMachine(inv *Inventory, facts *machine.Machine, from *Source, verdict change.Verdict) *Machine {
	m := &Machine{Source: from, Change: verdict, shared: inv.shared}
	m.setFacts(facts, inv.Config)
	if len(inv.Conditions)+len(inv.Config.Hostnames)+len(inv.Rules) == 0 {
		return m
	}
	revealed := facts.Revealed()
	if revealed != nil || inv.mayReadSharedSecrets {
		m.withSecrets = new(*m)
		m.withSecrets.shared = inv.sharedWithSecrets
	}
	if revealed != nil {
		m.withSecrets.setFacts(revealed, inv.Config)
	}
	return m
}

func (m *Machine) setFacts(facts *machine.Machine, config *Config) {
	m.Machine = facts
	m.ChosenAddress = chooseAddress(facts, config.Connect)
	m.TF = factsJSON(m, config, nil)
}

func chooseAddress(m *machine.Machine, connect string) string {
	switch connect {
	case "public":
		return m.PublicIP
	case "private":
		return m.PrivateIP
	case "ipv6":
		return m.IPv6
	}
	return cmp.Or(m.PublicIP, m.PrivateIP, m.IPv6)
}
