package diff

import (
	"slices"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
)

// undecidedGroups returns the groups of a host that a plan can neither confirm nor take away, because the rule or
// fact that gives them needs a value which only the apply will tell. planned is the same host in the plan's inventory.
func undecidedGroups(inv *inventory.Inventory, h, planned *inventory.Host) []*inventory.Group {
	if h.Machine == nil || planned.Machine == nil {
		return nil
	}
	var undecided inventory.Host
	add := func(name string) {
		if g := inv.Group(name); g != nil {
			undecided.Groups = append(undecided.Groups, g)
		}
	}
	for _, given := range h.Machine.GivenGroups {
		mayBeIt := func(g *inventory.GivenGroup) bool { return mayBecome(g, given) }
		if slices.ContainsFunc(planned.Machine.GivenGroups, mayBeIt) {
			add(given.Name)
		}
	}
	for i, outcome := range planned.Machine.Outcomes {
		if expr.IsUnknown(outcome.Err) && i < len(h.Machine.Outcomes) {
			for _, g := range h.Machine.Outcomes[i].Groups {
				add(g.Name)
			}
		}
	}
	return undecided.AllGroups()
}

// mayBecome reports whether a group whose name a plan does not know has the same cause as a present one.
func mayBecome(planned, present *inventory.GivenGroup) bool {
	hasAnyLabel := planned.Detail == rawjson.Unknown
	return planned.Name == "" && planned.Kind == present.Kind && (hasAnyLabel || planned.Detail == present.Detail)
}
