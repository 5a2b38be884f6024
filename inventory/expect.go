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
		if count >= e.AtLeast {
			continue
		}
		findings = append(findings, problem("expect", e.Group,
			fmt.Sprintf("expect: group %s should have at least %d of the hosts, and has %d%s",
				e.Group, e.AtLeast, count, hint),
			"--explain shows why each machine is or is not a host",
		).at(e.Origin))
	}
	return findings
}
