package inventory

import (
	"slices"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/change"
	"tf-inventory/state"
)

// GoneVar is the variable of `all` that lists the machines which were hosts and exist no more.
const GoneVar = "tf_gone"

// viewOf picks one of a baseline's states of what was there.
func viewOf(place int) func(*Baseline) *state.State {
	return func(b *Baseline) *state.State { return b.Views[place] }
}

func plannedState(b *Baseline) *state.State {
	if b.IsPlan() {
		return b.File.Planned
	}
	return b.File
}

// recall returns the machines and declared hosts of another time, with the names that they have then. The config was
// written for the present, so what does not fit that time is passed over.
func (b *Builder) recall(present *Inventory, pick func(*Baseline) *state.State) *Inventory {
	sources := make([]Source, len(present.Sources))
	for i, s := range present.Sources {
		sources[i] = Source{Name: s.Name, Workspace: s.Workspace, Location: s.Location, State: s.State}
		if s.Baseline != nil {
			sources[i].State = pick(s.Baseline)
		}
	}
	inv := newInventory(b, sources)
	inv.isRecalled = true
	for i := range b.stateVars {
		_ = evaluateStateVars(inv, b.stateVars[i:i+1])
	}
	findMachines(inv)
	_ = readDeclarations(inv, b.outputs)
	selectMachines(inv)
	findWantedNames(inv, b.hostnames)
	_ = matchDeclaredHosts(inv)
	_, _ = nameHosts(inv)
	return inv
}

// findGone records the machines that would be hosts, had they not gone since the baseline.
func findGone(b *Builder, inv *Inventory) {
	for place := range len(Baseline{}.Views) {
		if !mayHaveGone(inv, place) {
			continue
		}
		past := b.recall(inv, viewOf(place))
		isGone := goneTest(inv, past, place == 0)
		for _, m := range past.Machines {
			if m.IsHost() && isGone(m) {
				m.Change = change.Verdict{Kind: change.Gone}
				inv.Gone = append(inv.Gone, m)
			}
		}
	}
}

// mayHaveGone spares most runs the work on the past.
func mayHaveGone(inv *Inventory, place int) bool {
	return slices.ContainsFunc(inv.Sources, func(s *Source) bool {
		if s.outcome == nil {
			return false
		}
		hasOutputHosts := place == 0 && len(inv.Config.OutputHosts) > 0
		return hasOutputHosts || len(s.outcome.Gone) > 0 && len(s.Baseline.Views[place].Resources) > 0 ||
			place == 0 && len(inv.Declarations) > 0
	})
}

// goneTest returns a test of whether a record of the past has no counterpart now.
func goneTest(inv, past *Inventory, withDeclared bool) func(*Machine) bool {
	isGone := func(key change.Key) bool {
		return slices.ContainsFunc(inv.Sources, func(s *Source) bool { return s.outcome != nil && s.outcome.Gone[key] })
	}
	if len(past.Declarations) == 0 {
		return func(m *Machine) bool { return isGone(change.KeyOf(m.Machine)) }
	}
	backers, then, now := findBackers(past), setOf(past), setOf(inv)
	return func(m *Machine) bool {
		if !m.IsDeclared() {
			return isGone(change.KeyOf(m.Machine))
		}
		if !withDeclared || len(m.Declarations) == 0 {
			return false
		}
		if backer, isBacked := backers.of(m.Declarations[0], then); isBacked {
			return isGone(change.KeyOf(backer.facts))
		}
		return !now.has(m.Declarations[0], then)
	}
}

// goneJSON returns the value of tf_gone: each machine's facts, and the name that it had as a host.
func goneJSON(inv *Inventory) string {
	var only []string
	if len(inv.Config.Facts) > 0 {
		only = inv.Config.Facts
	}
	out := []byte{'['}
	for _, m := range inv.Gone {
		out = append(rawjson.AppendComma(out), factsJSON(m, inv.Config, only)...)
		out = rawjson.AppendKey(out[:len(out)-1], "inventory_hostname")
		out = append(rawjson.AppendString(out, m.HostName), '}')
	}
	return string(append(out, ']'))
}
