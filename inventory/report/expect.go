package report

import (
	"fmt"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory"
)

// unmetExpectations returns a finding for each entry of `expect` that does not hold.
func unmetExpectations(inv *inventory.Inventory) finding.List {
	var findings finding.List
	hints := 0
	for _, e := range inv.Config.Expect {
		count := 0
		hint := ""
		if g := inv.Group(inv.Config.GroupName(e.Group)); g != nil {
			count = len(g.AllHosts())
		} else if hints++; hints <= mostHints {
			hint = suggest.Hint(e.Group, inventory.GroupNames(inv.Groups))
		}
		limit := ""
		switch {
		case !inv.HasChanges() && inv.Config.DependsOnChanges(inv.Config.GroupName(e.Group)) && count < e.AtLeast:
			continue // The same config serves with a plan and without one.
		case inv.AwaitsFirstApply() && count < e.AtLeast:
			continue
		case count < e.AtLeast:
			limit = fmt.Sprint("at least ", e.AtLeast)
		case e.AtMost != nil && count > *e.AtMost:
			limit = fmt.Sprint("at most ", *e.AtMost)
		default:
			continue
		}
		findings.Add(finding.New(finding.Expect, e.Group,
			fmt.Sprintf("expect: group %s should have %s of the hosts, and has %d%s", e.Group, limit, count, hint),
			"--explain shows why each machine is or is not a host",
		).At(e.Origin))
	}
	return findings
}
