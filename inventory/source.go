package inventory

import (
	"slices"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/inventory/internal/change"
	"tf-inventory/state"
)

// Source is one state and where it was read.
type Source struct {
	// Name is tf.source, and must be unique. Workspace is tf.workspace; "" means unknown.
	Name, Workspace string
	// Location names the source in messages.
	Location string
	State    *state.State
	// Moves say what became of the machines, if a cloud has brought State up to date.
	Moves []Move
	// OutputsAsRead are set with Moves. They still have the old addresses, which tie an output's host to its machine.
	OutputsAsRead []state.Output
	// LiveGroups has the addresses of the groups whose members a cloud has listed.
	LiveGroups map[string]bool
	// Baseline, unless it is nil, is the plan or the earlier state that the machines are sorted against.
	Baseline *Baseline

	// VisibleOutputs are those in tf_outputs, without what is withheld of them. Build sets them.
	VisibleOutputs []state.Output
	// hasSiblings is set if the inventory has other sources too.
	hasSiblings bool
	// outcome is how State stands to Baseline, or nil.
	outcome *change.Outcome
}

// IsEmpty reports whether the state was destroyed or never applied.
func (s *Source) IsEmpty() bool { return len(s.State.Resources)+len(s.State.Outputs) == 0 }

// newInventory returns an inventory that has its sources and the compiled config, and no machine yet.
func newInventory(b *Builder, sources []Source) *Inventory {
	inv := &Inventory{Compiled: &b.Compiled, bySource: b.Config.BySource || len(sources) > 1}
	for _, s := range sources {
		inv.hasChanges = inv.hasChanges || s.Baseline != nil
		s.hasSiblings = len(sources) > 1
		s.VisibleOutputs = visibleOutputs(inv, s.State)
		inv.Sources = append(inv.Sources, &s)
	}
	inv.shared = newSharedVars(inv, b.Config.IncludeSensitive)
	inv.sharedWithSecrets = newSharedVars(inv, secret.Selection{All: true})
	return inv
}

// hasOnlyEmptyStates reports whether every state was destroyed or never applied. No name can be found in those.
func (inv *Inventory) hasOnlyEmptyStates() bool {
	return !slices.ContainsFunc(inv.Sources, func(s *Source) bool { return !s.IsEmpty() })
}

// outputsJSON returns the value of tf_outputs.
func outputsJSON(inv *Inventory) string {
	out := []byte{'{'}
	for _, s := range inv.Sources {
		if inv.bySource {
			out = rawjson.AppendKey(out, s.Name)
			out = append(out, '{')
		}
		for _, output := range s.VisibleOutputs {
			out = rawjson.AppendKey(out, output.Name)
			out = rawjson.AppendCompact(out, output.Value)
		}
		if inv.bySource {
			out = append(out, '}')
		}
	}
	return string(append(out, '}'))
}
