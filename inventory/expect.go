package inventory

import (
	"fmt"

	"tf-inventory/internal/suggest"
)

// unmetExpectations returns a finding for each entry of `expect` that does not hold.
func (b *Builder) unmetExpectations(inv *Inventory) []Finding {
	var findings []Finding
	for _, e := range b.config.Expect {
		count := 0
		hint := ""
		if g := inv.Group(b.groupName(e.Group)); g != nil {
			count = len(g.AllHosts())
		} else {
			hint = suggest.Hint(e.Group, groupNames(inv.Groups))
		}
		limit := ""
		switch {
		case count < e.AtLeast:
			limit = fmt.Sprint("at least ", e.AtLeast)
		case e.AtMost != nil && count > *e.AtMost:
			limit = fmt.Sprint("at most ", *e.AtMost)
		default:
			continue
		}
		findings = append(findings, problem("expect", e.Group,
			fmt.Sprintf("expect: group %s should have %s of the hosts, and has %d%s", e.Group, limit, count, hint),
			"--explain shows why each machine is or is not a host",
		).at(e.Origin))
	}
	return findings
}
