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

// clockSkew allows for the clocks of the computer that plans and of the one that stores the state.
const clockSkew = time.Minute

// mismatch keeps the first reason.
func (c *comparison) mismatch(reason string) { c.Mismatch = cmp.Or(c.Mismatch, reason) }

// checkPlan makes sure that the state is the plan's own, and that nothing but the plan has changed its machines.
func (c *comparison) checkPlan(present *state.State, objects []*object) {
	written, made := present.Written, c.File.Plan.Time
	// Some archives and images give every file a time of 1970 or 1980.
	hasTimes := written.Year() > 2000 && !made.IsZero() && made.Before(time.Now())
	isUntouched := hasTimes && written.Before(made)
	for _, o := range c.unplanned {
		// With no times, only a machine that is older than the plan surely was not added since.
		mayHaveVanished := isUntouched || !hasTimes && (o.machine == nil || c.isOlderThanPlan(o.machine))
		if !mayHaveVanished || c.Shared == 0 || len(c.Gone) > 0 {
			c.mismatch("the state has " + o.address + ", which the plan neither knows nor creates " +
				"(if that was deleted by hand, run `terraform apply -refresh-only` first)")
		}
	}
	isAnyLeaving := false
	for _, o := range objects {
		if o.machine == nil || o.isListed() {
			continue
		}
		kind := c.Verdicts[o.Key].Kind
		isAnyLeaving = isAnyLeaving || kind == Leaving
		if kind == New && isUntouched && written.Add(clockSkew).Before(made) {
			c.mismatch("the plan creates " + o.address + ", but the state has had it since before the plan was made")
		} else if kind == New {
			c.checkCreated(o)
		}
	}
	if c.hidesDrift && (isUntouched || !hasTimes) {
		return // Whatever differs may be the refresh's doing.
	}
	for _, e := range c.earlier {
		if o := c.now[e]; o != nil && o.machine != nil && !o.isListed() {
			// Terraform applies no plan to a state that has changed in any way, so nobody must be drained for it.
			c.checkUnchanged(e, o, isAnyLeaving && !isUntouched && !e.step.Updates)
		}
	}
}

func (b *Baseline) isOlderThanPlan(m *machine.Machine) bool {
	return !m.CreationTime().IsZero() && m.CreationTime().Before(b.File.Plan.Time)
}

// checkUnchanged looks at a machine's settings, or at all its attributes.
func (c *comparison) checkUnchanged(e *earlier, o *object, isStrict bool) {
	if e.resource.Type != o.resource.Type || isSameText(o.attributes(), e.attributes()) {
		return
	}
	known := valuesOf(e.attributes(), e.refreshed.attributes())
	if e.step.Updates {
		known = valuesOf(e.attributes(), e.refreshed.attributes(), e.step.After)
	}
	if name := known.otherAttribute(o.attributes(), isStrict); name != "" {
		c.mismatch(o.address + " has another `" + name + "` than the plan knows")
	}
}

// checkCreated makes sure that a machine is the one that the plan creates. The first plan of another workspace creates
// machines at the same Terraform addresses.
func (c *comparison) checkCreated(o *object) {
	planned, m := c.planned[o.address], o.machine
	if planned == nil {
		return
	}
	created := m.CreationTime()
	if !created.IsZero() && created.Add(clockSlack).Before(c.File.Plan.Time) {
		c.mismatch("the plan creates " + o.address + ", but the one in the state is older than the plan")
	}
	if fact := otherFact(planned, m); fact != "" {
		c.mismatch("the plan creates " + o.address + " with another " + fact + " than the state has")
	}
	if name := valuesOf(c.stepAt(o.address).After).otherAttribute(o.attributes(), false); name != "" {
		c.mismatch("the plan creates " + o.address + " with another `" + name + "` than the state has")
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
func (c *comparison) checkEarlierState(present *state.State, objects []*object) {
	switch {
	case c.File.Lineage == "" || present.Lineage == "":
		// What `show -json` prints has no lineage.
		if len(objects) > 0 && !c.sharesMost(objects) {
			c.mismatch("one of the two has no lineage, and they have too few resources in common")
		}
	case c.File.Lineage != present.Lineage:
		c.mismatch("it has another lineage, so it is the state of another project or workspace")
	case c.File.Serial > present.Serial:
		c.mismatch("it is the later of the two")
	default:
		c.Shared++
	}
}

// sharesMost reports whether an earlier machine is still there, or else most of the other objects are. One such object
// proves little, since its id may be a name or a checksum that every workspace has.
func (c *comparison) sharesMost(objects []*object) bool {
	balance := 0
	for _, o := range objects {
		isNew := c.Verdicts[o.Key].Kind == New || c.predates(o)
		name := rawjson.Text(rawjson.Get(o.attributes(), "name"))
		switch {
		case o.resource.Data || o.identity == "":
		case o.machine != nil && !isNew:
			return true
		case o.machine != nil:
		case !isNew && o.identity != name:
			balance++
		case isNew && c.byAddress[o.address] != nil:
			balance--
		}
	}
	return balance > 0
}
