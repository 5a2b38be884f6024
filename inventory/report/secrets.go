package report

import (
	"fmt"
	"slices"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/secret"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

// checkOutputs speaks of the outputs that nobody has marked sensitive, and that tf_outputs lacks wholly or in part.
func checkOutputs(inv *inventory.Inventory) finding.List {
	var findings finding.List
	for _, s := range inv.Sources {
		for _, output := range s.State.Outputs {
			if !output.Sensitive && !slices.Contains(s.VisibleOutputs, output) {
				findings.Add(finding.New(finding.UnmarkedSecret, output.Name,
					fmt.Sprintf("the output %s of %s seems to hold a secret, which is left out of tf_outputs",
						output.Name, s.Location),
					"if a playbook needs it, add output."+output.Name+" to include_sensitive"))
			}
		}
	}
	return findings
}

// warnOfUnknownSecrets speaks of the entries of include_sensitive that name nothing.
// An empty state may have had it, so that is no slip.
func warnOfUnknownSecrets(inv *inventory.Inventory) finding.List {
	var findings finding.List
	for _, entry := range inv.Config.IncludeSensitive.Entries {
		mayHaveIt := func(s *inventory.Source) bool { return s.IsEmpty() || entry.IsIn(s.State) }
		if !slices.ContainsFunc(inv.Sources, mayHaveIt) {
			findings.Add(unknownSecret(inv, entry))
		}
	}
	return findings
}

func unknownSecret(inv *inventory.Inventory, entry secret.Entry) finding.Finding {
	var known []string
	for _, s := range inv.Sources {
		for _, output := range s.State.Outputs {
			known = append(known, "output."+output.Name)
		}
		for _, r := range s.State.Resources {
			known = append(known, r.Address(state.Index{}))
		}
	}
	return finding.New(finding.SensitiveNotFound, entry.Text,
		"include_sensitive: the state has no "+entry.Text+suggest.Hint(entry.Text, known),
		"write output.NAME, or a resource's address as `terraform state list` prints it",
	).At(entry.Origin)
}
