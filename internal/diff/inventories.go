package diff

import (
	"slices"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
)

// Compare returns the changes that lead from one inventory to another: those of hosts, by name, and then those of
// groups. It compares every variable but tf and tf_outputs. Pass the result through [Hide] before it is shown.
func Compare(before, after *inventory.Inventory) []Change {
	return twoInventories{before: before, after: after}.changes()
}

// CompareExactly adds to [Compare] tf, tf_outputs, child groups, empty groups and the order of hosts.
func CompareExactly(before, after *inventory.Inventory) []Change {
	return twoInventories{before: before, after: after, isExact: true}.changes()
}

type twoInventories struct {
	before, after *inventory.Inventory
	isExact       bool
}

func (c twoInventories) changes() []Change {
	old, next := describeHosts(c.before), describeHosts(c.after)
	partners := pair(old, next)
	newNames := map[string]string{}
	for _, h := range old {
		if partner := partners[h]; partner != nil {
			h.undecidedGroups = inventory.GroupNames(undecidedGroups(c.before, h.built, partner.built))
			h.changedVars = c.compareHostVars(h, partner)
			newNames[h.name] = partner.name
		}
	}
	return append(changesBetween(old, next, partners), c.compareGroups(newNames)...)
}

// compareHostVars compares the variables that a host has in a play.
func (c twoInventories) compareHostVars(old, next *host) []Field {
	was, is := c.before.Layers(old.built).Merged(), c.after.Layers(next.built).Merged()
	var fields []Field
	// A plan that lacks a machine's address cannot tell its route.
	if old.built.Route != next.built.Route && !isRecreated(old, next) && !isUnknown(next.address) {
		fields = append(fields, variableField("route", old.built.Route, next.built.Route))
	}
	for _, v := range pairVars(was, is) {
		if v.before.JSON != v.after.JSON && c.comesFromUndecidedGroup(old, v.before) {
			v.after.JSON = rawjson.Quote(rawjson.Unknown)
		}
		// What the host has from `all` is reported once, for that group.
		wasForAll, _ := ansible.Find(c.before.Vars, v.name)
		isForAll, _ := ansible.Find(c.after.Vars, v.name)
		if v.before != wasForAll || v.after != isForAll {
			fields = append(fields, c.compareVar(v)...)
		}
	}
	return fields
}

// comesFromUndecidedGroup reports whether a host keeps a variable if it stays in a group, which a plan cannot tell.
func (c twoInventories) comesFromUndecidedGroup(old *host, v ansible.Variable) bool {
	return slices.ContainsFunc(old.undecidedGroups, func(name string) bool {
		return slices.Contains(c.before.Group(name).Vars, v)
	})
}

func (c twoInventories) compareGroups(newNames map[string]string) []Change {
	names := []string{"all"}
	if c.isExact {
		others := inventory.GroupNames(slices.Concat(c.before.Groups, c.after.Groups))
		names = append(names, slices.Compact(slices.Sorted(slices.Values(others)))...)
	}
	var changes []Change
	for _, name := range names {
		// A group that comes or goes with its hosts shows in their changes.
		switch old, next := c.before.Group(name), c.after.Group(name); {
		case old != nil && next != nil:
			if fields := c.compareGroup(old, next, newNames); len(fields) > 0 {
				changes = append(changes, Change{Group: name, Kind: Changed, Fields: fields})
			}
		case old != nil && len(old.AllHosts()) == 0:
			changes = append(changes, Change{Group: name, Kind: Removed})
		case next != nil && len(next.AllHosts()) == 0:
			changes = append(changes, Change{Group: name, Kind: Added})
		}
	}
	return changes
}

func (c twoInventories) compareGroup(old, next *inventory.Group, newNames map[string]string) []Field {
	var fields []Field
	if old.Name == "all" {
		for _, v := range pairVars(old.Vars, next.Vars) {
			fields = append(fields, c.compareVar(v)...)
		}
	}
	if c.isExact {
		fields = append(fields, compareChildren(old, inventory.GroupNames(next.Children))...)
		fields = append(fields, compareOrder(old, inventory.HostNames(next.AllHosts()), newNames)...)
	}
	return fields
}

// varPair is a variable on both sides. A side that lacks it has the zero Variable.
type varPair struct {
	name          string
	before, after ansible.Variable
}

func pairVars(before, after []ansible.Variable) []varPair {
	pairs := make([]varPair, len(before))
	places := make(map[string]int, len(before))
	for i, v := range before {
		pairs[i], places[v.Name] = varPair{name: v.Name, before: v}, i
	}
	for _, v := range after {
		if place, isOnBothSides := places[v.Name]; isOnBothSides {
			pairs[place].after = v
		} else {
			pairs = append(pairs, varPair{name: v.Name, after: v})
		}
	}
	return pairs
}

// compareVar gives a field for a variable that differs. For tf and tf_outputs, it gives one for each member that does.
func (c twoInventories) compareVar(v varPair) []Field {
	isOurs := v.name == inventory.FactsVar || v.name == inventory.OutputsVar
	switch {
	case isOurs && !c.isExact || isSameValue(v.before, v.after):
		return nil
	case !isOurs:
		return []Field{variableField(v.name, v.before.JSON, v.after.JSON)}
	}
	var fields []Field
	for _, member := range pairVars(membersOf(v.before), membersOf(v.after)) {
		if !isSameValue(member.before, member.after) {
			field := variableField(member.name, member.before.JSON, member.after.JSON)
			field.Name = v.name + "." + member.name
			fields = append(fields, field)
		}
	}
	return fields
}

func membersOf(v ansible.Variable) []ansible.Variable {
	var members []ansible.Variable
	for key, member := range rawjson.Members(v.JSON) {
		members = append(members, ansible.Variable{Name: key, JSON: member, Trusted: v.Trusted})
	}
	return members
}
