package inventory

import (
	"tf-inventory/internal/secret"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

// Move says where a machine was according to its state, and where the cloud has it now. The two may be equal.
// Before is empty for a machine that only the cloud has, and After is empty for one that is gone.
type Move struct {
	Name          string
	Before, After Addresses
	IsGone        bool
}

// Addresses are all that lead to one machine.
type Addresses struct {
	PublicIP, PrivateIP, IPv6 string
	DNSNames                  []string
}

// MovesBetween returns one Move for every machine of a state or of its refreshed copy, moved or not. It is for `live`,
// which cannot take the addresses from its own attributes: an Elastic IP outranks a machine's own address, and
// resource_types can put an address elsewhere.
func (b *Builder) MovesBetween(asRead, refreshed *state.State) []Move {
	type identity struct{ address, member, id string }
	identify := func(m *machine.Machine) identity {
		return identity{m.Resource.Address(m.Instance.Index), m.Member, m.ID}
	}
	addresses := func(m *machine.Machine) Addresses { return Addresses{m.PublicIP, m.PrivateIP, m.IPv6, m.DNSNames()} }

	before := b.Catalog.Find(asRead, secret.Selection{All: true})
	moves := make([]Move, len(before))
	positions := make(map[identity]int, len(before))
	for i := range before {
		moves[i] = Move{Name: before[i].Name, Before: addresses(&before[i]), IsGone: true}
		positions[identify(&before[i])] = i
	}
	after := b.Catalog.Find(refreshed, secret.Selection{All: true})
	for i := range after {
		m := &after[i]
		if position, isInState := positions[identify(m)]; isInState {
			moves[position].After, moves[position].IsGone = addresses(m), false
		} else {
			moves = append(moves, Move{Name: m.Name, After: addresses(m)})
		}
	}
	return moves
}
