package inventory

import (
	"slices"
	"strings"

	"tf-inventory/internal/expr"
)

// UndecidedGroups returns the groups of a host that a plan can neither confirm nor take away, because the rule or
// fact that gives them needs a value which only the apply will tell. planned is the same host in the plan's inventory.
func (inv *Inventory) UndecidedGroups(h, planned *Host) []*Group {
	r := inv.record
	if r == nil || h.machine == nil || planned.machine == nil {
		return nil
	}
	undecided := r.undecidedCauses(planned.machine)
	if len(undecided) == 0 {
		return nil
	}
	var groups []*Group
	for _, cause := range r.groupCauses(h) {
		g := inv.Group(cause.Subject)
		matches := func(undecidedCause string) bool {
			isAnyLabel := undecidedCause == anyLabelCause && strings.HasPrefix(cause.Because, anyLabelCause)
			return isAnyLabel || undecidedCause == cause.Because
		}
		if g != nil && slices.ContainsFunc(undecided, matches) {
			groups = append(groups, g)
		}
	}
	return reachable(groups, func(g *Group) []*Group { return g.Parents })
}

// undecidedCauses names the default groups, declarations and rules that met an unknown value.
func (r *record) undecidedCauses(m *ruledMachine) []string {
	var causes []string
	for _, g := range m.givenGroups {
		if g.name == "" {
			causes = append(causes, g.cause())
		}
	}
	for i, outcome := range m.outcomes {
		if expr.IsUnknown(outcome.Err) && i < len(r.ruleList) {
			causes = append(causes, r.ruleList[i].title)
		}
	}
	return causes
}
