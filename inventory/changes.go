package inventory

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tf-inventory/internal/finding"
	"tf-inventory/inventory/internal/change"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

// Baseline is a plan or an earlier state, against which the machines of a source are sorted.
type Baseline = change.Baseline

// NewBaseline reads a plan or an earlier state for [Source.Baseline].
func (b *Builder) NewBaseline(location string, file *state.State) *Baseline {
	return change.NewBaseline(location, file, b.Catalog)
}

// ChangeGroups exist, even when they are empty, if a source has a baseline.
var ChangeGroups = []string{"change_new", "change_leaving", "change_updated", "change_kept"}

// changeGroupKind is the Kind of the GivenGroup that tf.change gives.
const changeGroupKind = "change"

// HasChanges reports whether the machines are sorted against a plan or an earlier state.
func (inv *Inventory) HasChanges() bool { return inv.hasChanges }

// AwaitsFirstApply reports whether a source has no machine only because its first plan is still to be applied.
func (inv *Inventory) AwaitsFirstApply() bool {
	return slices.ContainsFunc(inv.Sources, func(s *Source) bool {
		return s.Baseline != nil && s.IsEmpty() && s.Baseline.File.IsFirstPlan()
	})
}

// DependsOnChanges reports whether a group is a change_* one, or the config makes it of those or of tf.change.
// Such a group is often empty, and always so without a plan.
func (c *Config) DependsOnChanges(group string) bool {
	isChangeGroup := func(term string) bool {
		return slices.ContainsFunc(ChangeGroups, func(name string) bool { return strings.Contains(term, name) })
	}
	for _, d := range c.Groups {
		if c.GroupName(d.Name) == group && slices.ContainsFunc(slices.Concat(d.Hosts, d.Children), isChangeGroup) {
			return true
		}
	}
	for _, rule := range c.Rules.Groups {
		if c.GroupName(rule.Name) == group && ReadsChange(rule.Expr) {
			return true
		}
	}
	return slices.Contains(ChangeGroups, group)
}

// ReadsChange reports whether an expression's result depends on the plan.
func ReadsChange(expression string) bool {
	return strings.Contains(expression, "tf.change") || strings.Contains(expression, "'change_")
}

// compareWithBaseline records how a source's state stands to its baseline, if it has one.
func (s *Source) compareWithBaseline(machines []*machine.Machine) {
	if s.Baseline != nil {
		s.outcome = s.Baseline.Compare(s.State, machines)
	}
}

// verdictOn says what happens to a machine of the source.
func (s *Source) verdictOn(m *machine.Machine) change.Verdict {
	if s.outcome == nil {
		return change.Verdict{Kind: change.Kept, Reason: "no plan is given for its source"}
	}
	if verdict, isKnown := s.outcome.Verdicts[change.KeyOf(m)]; isKnown {
		return verdict
	}
	return s.Baseline.ByAge(m)
}

// reportDoubts says what the baselines cannot tell, so that an empty group is not taken for "nobody".
func reportDoubts(inv *Inventory) {
	var doubts []*change.Doubt
	hostsByDoubt := map[*change.Doubt][]*Host{}
	hasHosts := map[string]bool{}
	for _, h := range inv.Hosts {
		m := h.Machine
		if m == nil {
			continue
		}
		if m.Member != "" || m.Resource.Data {
			hasHosts[m.TerraformAddress()] = true
			hasHosts[anyGroup] = hasHosts[anyGroup] || m.Resource.Data
		}
		if doubt := m.Change.Doubt; doubt != nil {
			if hostsByDoubt[doubt] == nil {
				doubts = append(doubts, doubt)
			}
			hostsByDoubt[doubt] = append(hostsByDoubt[doubt], h)
		}
	}
	for _, doubt := range doubts {
		hosts := hostsByDoubt[doubt]
		inv.Findings.Add(finding.New(finding.ChangeUnknown, hosts[0].Name,
			ListHosts(hosts)+" "+doubt.Problem, doubt.Remedy))
	}
	for _, s := range inv.Sources {
		if s.outcome != nil {
			reportUnnamedLeavers(inv, s, hasHosts)
		}
	}
}

// anyGroup stands for every group's address. A host from a data source may be a member of any of them.
const anyGroup = ""

func reportUnnamedLeavers(inv *Inventory, s *Source, hasHosts map[string]bool) {
	for _, address := range slices.Sorted(maps.Keys(s.outcome.GroupDoubts)) {
		if doubt := s.outcome.GroupDoubts[address]; hasHosts[address] || hasHosts[anyGroup] {
			unknown := finding.New(finding.LeavingUnknown, address, address+" "+doubt.Problem, doubt.Remedy)
			inv.Findings.Add(unknown.At(s.Baseline.Location))
		}
	}
	if deposed := s.outcome.Deposed; len(deposed) > 0 {
		inv.Findings.Add(finding.New(finding.LeavingDeposed, deposed[0],
			"the old machine of "+finding.FirstFew(deposed, 5)+" is deposed: it is no host, and not in change_leaving",
			"the next apply destroys it; if it was not drained yet, do that by hand"))
	}
}

// addChangeGroups makes the four groups, and refuses one that a rule or a declaration has put other hosts into.
func addChangeGroups(t *tree) error {
	for _, name := range ChangeGroups {
		for _, h := range t.group(name).Hosts {
			if own := h.Machine.changeGroup(); own != name {
				return fmt.Errorf("a rule or a declaration puts %s into %s, but by the plan it is in %s\n"+
					"give that group another name", h.Name, name, own)
			}
		}
	}
	return nil
}

func (m *Machine) changeGroup() string { return "change_" + string(m.Change.Kind) }
