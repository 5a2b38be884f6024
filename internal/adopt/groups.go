package adopt

import (
	"cmp"
	"slices"
	"strings"

	"tf-inventory/internal/adopt/infer"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
)

// describeGroups gives each group of the old inventory the simplest rule for its hosts. It returns the groups as
// material for further patterns.
func (a *adoption) describeGroups() *patterns {
	known := newPatterns(a)
	defaults := a.keepDefaultGroups()
	for _, g := range a.fleet.inv.Groups {
		if hosts := defaults[g.Name]; len(hosts) > 0 {
			known.add(g.Name, hosts, kindOfDefault(g.Name))
		}
	}
	// Groups with a plain condition go first, since the others may be the first or the rest of them.
	var unsolved []*static.Group
	for _, g := range a.old.Groups() {
		if g.Name == "all" || g.Name == "ungrouped" {
			continue
		}
		entry := a.draft.group(g.Name)
		entry.children = g.Children
		switch {
		case len(g.Hosts) == 0:
		case slices.Contains(g.Hosts, g.Name):
			// A group may have the name of a host only while that is its one member, so no new machine may join.
			entry.hosts = g.Hosts
		case slices.Equal(g.Hosts, defaults[g.Name]):
			entry.isDefault = true
		case !a.describeByCondition(g, known, infer.ByTwo):
			unsolved = append(unsolved, g)
		}
	}
	for _, g := range unsolved {
		a.describeByOthers(g, known)
	}
	a.keepOrderOfAll(known)
	return known
}

// keepDefaultGroups switches off each kind of default group that would change what a playbook gets.
// It returns the hosts of the remaining ones.
func (a *adoption) keepDefaultGroups() map[string][]string {
	hostsOf := map[string][]string{}
	isHarmful := map[string]bool{}
	for _, g := range a.fleet.inv.Groups {
		for _, h := range g.Hosts {
			if m := a.fleet.machineBuiltAs[h]; a.fleet.hostOf[m] != nil {
				hostsOf[g.Name] = append(hostsOf[g.Name], a.nameOf(m))
			}
		}
		if len(hostsOf[g.Name]) > 0 && a.isHarmful(g, hostsOf[g.Name]) {
			isHarmful[kindOfDefault(g.Name)] = true
		}
	}
	// A host in a default group is not in `ungrouped`, and would lose that group's settings.
	needsUngrouped := len(a.old.Group("ungrouped").Hosts) > 0 && a.HasGroupVars("ungrouped")
	if len(isHarmful) == 0 && !needsUngrouped {
		return hostsOf
	}
	isOff := func(kind string) bool { return isHarmful[kind] || needsUngrouped }
	a.draft.defaultGroups = slices.DeleteFunc(slices.Clone(defaultKinds), isOff)
	for name := range hostsOf {
		if isOff(kindOfDefault(name)) {
			delete(hostsOf, name)
		}
	}
	return hostsOf
}

func (a *adoption) isHarmful(g *inventory.Group, hosts []string) bool {
	old := a.old.Group(g.Name)
	if old == nil {
		return a.old.HasHost(g.Name) || a.HasGroupVars(g.Name)
	}
	return signatureOf(old.Hosts) != signatureOf(hosts)
}

var defaultKinds = []string{"labels", "tags", "resource", "module", "zone", "status", "source"}

// kindOfDefault returns the entry of default_groups that makes a group.
func kindOfDefault(name string) string {
	prefix, _, _ := strings.Cut(name, "_")
	switch {
	case prefix == "tag":
		return "tags"
	case slices.Contains(defaultKinds[2:], prefix):
		return prefix
	}
	return "labels"
}

// machinesAmong returns the machines of some hosts, in the hosts' order.
func (a *adoption) machinesAmong(hosts []string) []*infer.Machine {
	var machines []*infer.Machine
	for _, name := range hosts {
		if m := a.fleet.machineOf[a.old.Host(name)]; m != nil {
			machines = append(machines, m)
		}
	}
	return machines
}

func byPosition(a, b *infer.Machine) int { return cmp.Compare(a.Position, b.Position) }

// describeByCondition reports whether there is a condition for the group's machines, of at most the given kind.
func (a *adoption) describeByCondition(g *static.Group, known *patterns, atMost infer.Kind) bool {
	machines := a.machinesAmong(g.Hosts)
	if len(machines) == 0 {
		return false
	}
	condition := a.solver.For(machines, g.Name)
	if condition.Kind > atMost {
		return false
	}
	entry := a.draft.group(g.Name)
	entry.when = condition.Expr
	how := condition.Kind.String()
	if len(machines) < len(g.Hosts) || !slices.IsSortedFunc(machines, byPosition) {
		var isWhole bool
		entry.hosts, isWhole = known.cover(g.Hosts, g.Name)
		if isWhole {
			entry.when, how = "", "from "+finding.FirstFew(entry.hosts, 6)
		}
	}
	a.inferred("group "+g.Name, how)
	known.addOld(g)
	return true
}

// describeByOthers is for a group that no plain condition describes.
func (a *adoption) describeByOthers(g *static.Group, known *patterns) {
	entry := a.draft.group(g.Name)
	if pattern, isFound := known.partOfAnother(g.Hosts); isFound {
		entry.hosts = []string{pattern}
		a.inferred("group "+g.Name, "part of another group: "+pattern)
		known.addOld(g)
		return
	}
	if a.describeByCondition(g, known, infer.BySeveral) {
		return
	}
	machines := a.machinesAmong(g.Hosts)
	isInOrder := len(machines) == len(g.Hosts) && slices.IsSortedFunc(machines, byPosition)
	if isInOrder && slices.ContainsFunc(machines, func(m *infer.Machine) bool { return !a.hasLastingName(m) }) {
		entry.when = a.solver.ForList(machines).Expr
	} else {
		entry.hosts, _ = known.cover(g.Hosts, g.Name)
	}
	a.inferred("group "+g.Name, "by a list of names, so a new machine does not join it")
	known.addOld(g)
}

// keepOrderOfAll matters to a play on `all` with serial or run_once.
func (a *adoption) keepOrderOfAll(known *patterns) {
	hosts, _ := a.old.GroupHosts("all")
	var byDefault []string
	for _, m := range a.fleet.kept {
		byDefault = append(byDefault, a.nameOf(m))
	}
	for _, h := range a.fleet.others {
		byDefault = append(byDefault, h.Name)
	}
	if !slices.Equal(hosts, byDefault) {
		a.draft.group("all").hosts, _ = known.cover(hosts, "all")
	}
}
