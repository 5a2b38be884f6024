package inventory

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/rawjson"
	"tf-inventory/state"
)

// Fallback is a kind of name that needs no config. A machine tries them in order, after the entries of `hostnames`.
type Fallback int

// Each is the name in the Terraform code, with more added to tell machines apart.
const (
	Plain Fallback = iota
	WithSource
	WithType
	WithSourceAndType
	WithDigest
)

// Localhost is the name by which plays mean the control node. A machine that took it would capture those plays.
const Localhost = "localhost"

// nameHosts gives each machine that becomes a host a name of its own. It returns those machines in Terraform's order.
func nameHosts(inv *Inventory) ([]*Machine, error) {
	kept := make([]*Machine, 0, len(inv.Machines))
	for _, m := range inv.Machines {
		// It is known only now which declared hosts are hosts of their own, so only now do their failures count.
		if err := cmp.Or(conditionError(inv, m), hostnameError(m)); err != nil {
			return nil, err
		}
		m.HostName = m.WantedName
		if m.IsHost() {
			kept = append(kept, m)
		}
	}
	names, err := distinctNames(kept)
	if err != nil {
		return nil, err
	}
	inv.LostNames = map[string][]*Machine{}
	for i, m := range kept {
		m.HostName = names[i].name
		if m.IsRenamed() && m.WantedName != Localhost {
			inv.LostNames[m.WantedName] = append(inv.LostNames[m.WantedName], m)
		}
		if rank := names[i].rank; rank < len(m.nameEntries) {
			m.NameEntry = m.nameEntries[rank].Name
		} else {
			m.NameFallback = Fallback(rank - len(m.nameEntries))
		}
	}
	if len(inv.Declarations) > 0 {
		sortAsTerraformDoes(inv.Sources, kept)
	}
	return kept, nil
}

// distinctNames returns a name for each machine. No two are the same.
func distinctNames(machines []*Machine) ([]nameChoice, error) {
	wanted := make([]nameChoice, len(machines))
	reserved := []string{Localhost}
	for i, m := range machines {
		wanted[i] = nameChoice{m.WantedName, m.wantedRank}
		if m.WantedName == Localhost && m.IsDeclared() {
			reserved = nil // Whoever declares a host of that name means it.
		}
	}
	return settleClashes(wanted, reserved, func(i, afterRank int) (nameChoice, error) {
		return nextName(machines[i], afterRank)
	})
}

// nextName returns a machine's first choice after the given rank that gives a name.
func nextName(m *Machine, afterRank int) (nameChoice, error) {
	entries := len(m.nameEntries)
	for rank := afterRank + 1; rank <= entries+int(WithDigest); rank++ {
		name := ""
		if rank >= entries {
			name = fallbackName(m, Fallback(rank-entries))
		} else if given, _ := m.nameEntries[rank].of(m); !strings.Contains(given, rawjson.Unknown) {
			name = given
		}
		if clean := ansible.CleanHostName(name); clean != "" {
			return nameChoice{clean, rank}, nil
		}
	}
	return nameChoice{}, fmt.Errorf("%s is in the inventory twice, with nothing to tell the two apart\n"+
		"name each source and each output only once", m.Title())
}

// fallbackName returns "" if that kind of name would tell nothing apart.
func fallbackName(m *Machine, kind Fallback) string {
	base := m.HCLName()
	if m.IsDeclared() && ansible.CleanHostName(m.Name) != "" {
		base = m.Name
	}
	switch {
	case kind == Plain:
		return base
	case kind == WithSource && m.Source.hasSiblings:
		return m.Source.Name + "-" + base
	case kind == WithType:
		return base + "-" + m.Resource.Type
	case kind == WithSourceAndType && m.Source.hasSiblings:
		return m.Source.Name + "-" + base + "-" + m.Resource.Type
	case kind == WithDigest:
		identity := fmt.Appendf(nil, "%q %q %q %q", m.Source.Name, m.Title(), m.ID, m.PrivateIP+m.PublicIP)
		digest := sha256.Sum256(identity)
		return fmt.Sprintf("%s-%x", base, digest[:6])
	}
	return ""
}

// sortAsTerraformDoes orders machines by source and resource, with the hosts from outputs last in their source.
func sortAsTerraformDoes(sources []*Source, machines []*Machine) {
	sourcePlaces := map[*Source]int{}
	// These places are negative, so that an output, which has none, sorts after every resource.
	places := map[*state.Resource]int{}
	for place, s := range sources {
		sourcePlaces[s] = place
		for i := range s.State.Resources {
			places[&s.State.Resources[i]] = i - len(s.State.Resources)
		}
	}
	slices.SortStableFunc(machines, func(x, y *Machine) int {
		return cmp.Or(
			cmp.Compare(sourcePlaces[x.Source], sourcePlaces[y.Source]),
			cmp.Compare(places[x.Resource], places[y.Resource]),
		)
	})
}
