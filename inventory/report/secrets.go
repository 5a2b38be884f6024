package report

import (
	"fmt"
	"slices"

	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

// checkOutputs speaks of the outputs that nobody has marked sensitive, and that tf_outputs lacks wholly or in part.
func checkOutputs(inv *inventory.Inventory) finding.List {
	var findings finding.List
	for _, s := range inv.Sources {
		isWhole := lo.Keyify(s.VisibleOutputs)
		for _, output := range s.State.Outputs {
			if !output.Sensitive && !lo.HasKey(isWhole, output) {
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
		if slices.ContainsFunc(inv.Sources, mayHaveIt) {
			continue
		}
		hint := ""
		if len(findings) < mostHints {
			hint = suggest.Hint(entry.Text, outputsAndResources(inv))
		}
		findings.Add(finding.New(finding.SensitiveNotFound, entry.Text,
			"include_sensitive: the state has no "+entry.Text+hint,
			"write output.NAME, or a resource's address as `terraform state list` prints it",
		).At(entry.Origin))
	}
	return findings
}

// outputsAndResources returns their addresses, as include_sensitive takes them.
func outputsAndResources(inv *inventory.Inventory) []string {
	var known []string
	for _, s := range inv.Sources {
		for _, output := range s.State.Outputs {
			known = append(known, "output."+output.Name)
		}
		for _, r := range s.State.Resources {
			known = append(known, r.Address(state.Index{}))
		}
	}
	return known
}

// needsSecret is the finding that an expression would give another result if it saw the sensitive values.
func needsSecret(inv *inventory.Inventory, title, expression string, use usage) finding.Finding {
	addresses := sharedSecretsIn(inv, expression)
	owners := addresses
	if len(addresses) == 0 {
		machines := lo.Filter(use.needSecrets, func(m *inventory.Machine, _ int) bool { return m.Revealed() != nil })
		owners, addresses = titlesOf(machines), addressesOf(machines)
	}
	if len(owners) == 0 {
		owners = []string{"another rule"} // That one has a finding too, which names the output or resource.
	}
	return finding.New(finding.SensitiveRule, title,
		fmt.Sprintf("%s needs values of %s that Terraform marks sensitive", title, finding.FirstFew(owners, 5)),
		inventory.HintToReveal(addresses))
}

// sharedSecretsIn returns the addresses of the outputs and resources that an expression names, and whose sensitive
// values are not let through.
func sharedSecretsIn(inv *inventory.Inventory, expression string) []string {
	words := strings.FieldsFunc(expression, func(r rune) bool { return strings.ContainsRune(` .[]()'"|,=`, r) })
	letThrough := inv.Config.IncludeSensitive
	var addresses []string
	for _, s := range inv.Sources {
		for _, output := range s.State.Outputs {
			isNamed := lo.Every(words, []string{inventory.OutputsVar, output.Name})
			if isNamed && output.Sensitive && !letThrough.HasOutput(output.Name) {
				addresses = append(addresses, "output."+output.Name)
			}
		}
		for _, r := range s.State.Resources {
			hides := func(i state.Instance) bool {
				return i.Redacted("null") != i.Attributes && !letThrough.HasInstance(&r, i.Index)
			}
			isNamed := lo.Every(words, []string{inventory.ResourcesVar, r.Type, r.Name})
			if isNamed && slices.ContainsFunc(r.Instances, hides) {
				addresses = append(addresses, r.Address(state.Index{}))
			}
		}
	}
	return lo.Uniq(addresses)
}

func titlesOf(machines []*inventory.Machine) []string {
	return lo.Map(machines, func(m *inventory.Machine, _ int) string { return m.Title() })
}

func addressesOf(machines []*inventory.Machine) []string {
	return lo.Map(machines, func(m *inventory.Machine, _ int) string { return m.TerraformAddress() })
}
