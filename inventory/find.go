package inventory

import (
	"cmp"
	"slices"
	"strings"

	"tf-inventory/internal/parallel"
	"tf-inventory/inventory/internal/machine"
)

// foundMachine is a machine of one of the states.
type foundMachine struct {
	*machine.Machine
	source *source
	// tf is the JSON of its facts.
	tf string
	// address is the one that `connect` chose, or "".
	address string
	// seesSecrets marks a view of the machine that [Builder.withSecrets] made.
	seesSecrets bool
}

// findMachines returns the machines of all states, in Terraform's order.
func (b *Builder) findMachines(in *input) []*foundMachine {
	var machines []*machine.Machine
	var sources []*source
	for _, s := range in.sources {
		own := b.catalog.Find(s.State, b.config.IncludeSensitive)
		machines, sources = slices.Grow(machines, len(own)), slices.Grow(sources, len(own))
		for i := range own {
			machines = append(machines, &own[i])
			sources = append(sources, s)
		}
	}
	machine.SkipRepeats(machines)

	found := make([]*foundMachine, len(machines))
	_ = parallel.Each(len(found), func(i int) error {
		found[i] = b.describe(machines[i], sources[i])
		return nil
	})
	return found
}

func (b *Builder) describe(m *machine.Machine, from *source) *foundMachine {
	found := &foundMachine{Machine: m, source: from, address: chooseAddress(m, b.config.Connect)}
	found.tf = b.factsJSON(found, nil)
	return found
}

// withSecrets returns the machine as it is with its sensitive values, or nil if its rules can meet none.
// Rules are tried on it only to find out whether such a value would matter to them.
func (b *Builder) withSecrets(m *foundMachine) *foundMachine {
	revealed := m.Revealed()
	if revealed == nil && !b.mayReadSharedSecrets {
		return nil
	}
	view := new(*m)
	if revealed != nil {
		view = b.describe(revealed, m.source)
	}
	view.seesSecrets = true
	return view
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

// terraformAddress returns the address of the resource instance or output that the machine comes from.
func (m *foundMachine) terraformAddress() string {
	if m.Resource.Type == machine.OutputType {
		return "output." + m.Resource.Name
	}
	return m.Resource.Address(m.Instance.Index)
}

// title names the machine in a message, even among the members of a group.
func (m *foundMachine) title() string {
	if m.Member != "" {
		return m.terraformAddress() + " (" + m.Member + ")"
	}
	return m.terraformAddress()
}

// hclName joins the names and keys that the machine has in the Terraform code.
func (m *foundMachine) hclName() string {
	parts := make([]string, 0, 8)
	add := func(more ...string) {
		for _, part := range more {
			if part != "" {
				parts = append(parts, part)
			}
		}
	}
	for _, call := range m.Resource.Module {
		add(call.Name, call.Index.Text())
	}
	add(m.Resource.Name, m.Instance.Index.Text(), m.Member)
	return strings.Join(parts, "-")
}
