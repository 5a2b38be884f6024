package change

import (
	"cmp"
	"strings"
	"time"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

// clockSlack allows for a provider that writes only the date of creation, or its local time.
const clockSlack = 24 * time.Hour

// mismatch keeps the first reason.
func (c *comparison) mismatch(reason string) { c.Mismatch = cmp.Or(c.Mismatch, reason) }

// checkCreated makes sure that a machine is the one that the plan creates. The first plan of another workspace creates
// machines at the same Terraform addresses.
func (c *comparison) checkCreated(o *object) {
	planned, m := c.planned[o.address], o.machine
	if planned == nil || m == nil {
		return
	}
	created := m.CreationTime()
	if !created.IsZero() && created.Add(clockSlack).Before(c.File.Plan.Time) {
		c.mismatch("the plan creates " + o.address + ", but the one in the state is older than the plan")
	}
	if fact := otherFact(planned, m); fact != "" {
		c.mismatch("the plan creates " + o.address + " with another " + fact + " than the state has")
	}
}

// otherFact names a fact in which a machine differs from what was planned, or returns "".
func otherFact(planned, m *machine.Machine) string {
	differ := func(planned, actual string) bool {
		isKnown := planned != "" && actual != "" && !strings.Contains(planned, rawjson.Unknown)
		return isKnown && !strings.EqualFold(planned, actual)
	}
	switch {
	case planned.Origin(machine.Name) == m.Origin(machine.Name) && differ(planned.Name, m.Name):
		return "name"
	case planned.Origin(machine.PrivateIP) == m.Origin(machine.PrivateIP) && differ(planned.PrivateIP, m.PrivateIP):
		return "address"
	}
	for _, wanted := range planned.Labels {
		for _, label := range m.Labels {
			if label.Key == wanted.Key && differ(wanted.Value, label.Value) {
				return "label"
			}
		}
	}
	return ""
}

// checkEarlierState makes sure that a state is an earlier version of the present one.
func (c *comparison) checkEarlierState(present *state.State, presentObjects int) {
	switch {
	case c.File.Lineage == "" || present.Lineage == "":
		// What `show -json` prints has no lineage.
		if c.Shared == 0 && len(c.byIdentity) > 0 && presentObjects > 0 {
			c.mismatch("the two have no resource in common")
		}
	case c.File.Lineage != present.Lineage:
		c.mismatch("it has another lineage, so it is the state of another project or workspace")
	case c.File.Serial > present.Serial:
		c.mismatch("it is the later of the two")
	default:
		c.Shared++
	}
}
