package adopt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/groups"
	"tf-inventory/internal/adopt/infer"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
)

// describeGroups gives each group of the old inventory a rule for its hosts, and their order.
func (a *adoption) describeGroups() {
	defaults := a.keepDefaultGroups()
	var empty []string
	for _, g := range a.ownGroups() {
		entry := a.draft.group(g.Name)
		entry.children = g.Children
		machines := a.machinesAmong(g.Hosts)
		switch {
		case len(g.Hosts)+len(g.Children) == 0:
			empty = append(empty, g.Name)
		case slices.Equal(g.Hosts, defaults[g.Name]):
			entry.isDefault = len(g.Hosts) > 0
		case len(machines) == 0:
			entry.hosts = g.Hosts
		case slices.Contains(g.Hosts, g.Name):
			// A group may have the name of a host only while that is its one member, so no new machine may join.
			entry.hosts = g.Hosts
			a.willMiss(a.solver.Growing(machines), "group "+g.Name)
		default:
			a.describeGroup(entry, g.Hosts)
		}
	}
	if len(empty) > 0 {
		a.result.Limits = append(a.result.Limits,
			"no machine joins a group that is empty today, until it has a `when`: "+finding.FirstFew(empty, 6))
	}
	a.keepOrderOfAll()
	for _, m := range a.solver.Undecided() {
		a.willMiss([]*infer.Machine{m}, "the groups that only some machines of its resource are in")
	}
}

// ownGroups leaves out `all` and `ungrouped`.
func (a *adoption) ownGroups() []*static.Group { return a.old.Groups()[2:] }

func (a *adoption) describeGroup(entry *groupEntry, hosts []string) {
	machines := a.machinesAmong(hosts)
	condition := a.solver.For(slices.SortedFunc(slices.Values(machines), byPosition), entry.name)
	isList := condition.Kind == infer.ByList
	if isList && len(machines) == len(hosts) {
		if pattern, isFound := a.partOfInstanceGroup(machines); isFound {
			entry.hosts = []string{pattern}
			a.inferred("group "+entry.name, "part of another group: "+pattern)
			return
		}
	}
	others := lo.Filter(hosts, func(name string, _ int) bool { return a.machineNamed(name) == nil })
	isInOrder := slices.Equal(hosts, slices.Concat(others, a.namesInOrder(machines)))
	var parts []string
	if !isInOrder {
		parts = a.asGroups(hosts, len(hosts)-1)
	}
	// A condition such as a label says more than the parts do, and then they only give the order.
	if parts != nil && (condition.Kind == infer.Everything || condition.Kind >= infer.BySeveral) {
		entry.hosts = parts
		a.inferred("group "+entry.name, "made of other groups")
		return
	}
	a.inferred("group "+entry.name, condition.Kind.String())
	a.willMiss(condition.Missed, "group "+entry.name)
	if condition.KeyedBy != "" {
		a.result.Limits = append(a.result.Limits,
			"a new "+condition.KeyedBy+" gets no group, unless you add one under `groups` or `keyed_groups`")
	}
	switch {
	case isList && lo.EveryBy(machines, a.hasLastingName):
		entry.hosts = hosts
	case parts != nil:
		entry.when, entry.hosts = condition.Expr, parts
	default:
		entry.when, entry.hosts = condition.Expr, others
		if !isInOrder {
			a.keepOrder(entry, hosts)
		}
	}
}

// partOfInstanceGroup returns a pattern for the first members of an instance group, or for the rest of them.
// Those have no index, and their names do not last.
func (a *adoption) partOfInstanceGroup(members []*infer.Machine) (string, bool) {
	if !members[0].IsGenerated() {
		return "", false
	}
	whole := lo.Filter(a.fleet.kept, func(m *infer.Machine, _ int) bool {
		return m.Address == members[0].Address && m.Source == members[0].Source
	})
	first := slices.Index(whole, members[0])
	end := first + len(members)
	if end > len(whole) || !slices.Equal(whole[first:end], members) || len(members) == len(whole) {
		return "", false
	}
	subscript := fmt.Sprintf("[%d:%d]", first, end-1)
	if end == len(whole) {
		subscript = fmt.Sprintf("[%d:]", first)
	} else if len(members) == 1 {
		subscript = fmt.Sprintf("[%d]", first)
	}
	return a.groupOf(whole, "resource_"+groups.CleanName(whole[0].Resource, false)) + subscript, true
}

// groupOf returns a group with exactly some machines, in Terraform's order. If the old inventory has none, it adds
// one under the name.
func (a *adoption) groupOf(machines []*infer.Machine, name string) string {
	if group, isFound := a.oldGroupOf(machines); isFound {
		return group
	}
	for a.old.HasGroup(name) || a.old.HasHost(name) {
		name += "_"
	}
	if entry := a.draft.group(name); entry.when == "" {
		entry.when = a.solver.For(machines, "").Expr
		a.inferred("group "+name, "added, since a pattern needs it")
	}
	return name
}

func (a *adoption) oldGroupOf(machines []*infer.Machine) (string, bool) {
	hosts := a.namesInOrder(machines)
	return lo.Find(machines[0].Groups, func(name string) bool {
		g := a.old.Group(name)
		return slices.Equal(g.Hosts, hosts) && a.canStandInPattern(g)
	})
}

// canStandInPattern is false where a pattern would mean the host of that name, or also the hosts of child groups.
func (a *adoption) canStandInPattern(g *static.Group) bool {
	return len(g.Children) == 0 && !a.old.HasHost(g.Name)
}

// keepDefaultGroups keeps only the kinds of default group that the old inventory has as they are, as an export does.
// Any other would show in `group_names`, and take hosts out of `ungrouped`. It returns the hosts of those that stay.
func (a *adoption) keepDefaultGroups() map[string][]string {
	hostsOf := map[string][]string{}
	isKept := map[string]bool{}
	for _, g := range a.fleet.inv.Groups {
		machines := lo.Map(g.Hosts, func(h *inventory.Host, _ int) *infer.Machine { return a.fleet.machineBuiltAs[h] })
		machines = slices.DeleteFunc(machines, func(m *infer.Machine) bool { return a.fleet.hostOf[m] == nil })
		hosts := a.namesInOrder(machines)
		if len(hosts) == 0 {
			continue
		}
		hostsOf[g.Name] = hosts
		kind, old := kindOfDefault(g.Name), a.old.Group(g.Name)
		wasKept, isKnown := isKept[kind]
		isKept[kind] = (wasKept || !isKnown) && old != nil && lo.ElementsMatch(old.Hosts, hosts)
	}
	if lo.EveryBy(lo.Values(isKept), func(is bool) bool { return is }) {
		return hostsOf
	}
	a.draft.defaultGroups = lo.Filter(defaultKinds, func(kind string, _ int) bool { return isKept[kind] })
	return lo.PickBy(hostsOf, func(name string, _ []string) bool { return isKept[kindOfDefault(name)] })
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

// machineNamed returns nil for a host that is no machine.
func (a *adoption) machineNamed(host string) *infer.Machine {
	return a.fleet.machineOf[a.old.Host(host)]
}

// machinesAmong returns the machines of some hosts, in the hosts' order.
func (a *adoption) machinesAmong(hosts []string) []*infer.Machine {
	return lo.Compact(lo.Map(hosts, func(name string, _ int) *infer.Machine { return a.machineNamed(name) }))
}

// namesInOrder returns the names of machines in Terraform's order.
func (a *adoption) namesInOrder(machines []*infer.Machine) []string {
	sorted := slices.SortedFunc(slices.Values(machines), byPosition)
	return lo.Map(sorted, func(m *infer.Machine, _ int) string { return a.nameOf(m) })
}

func byPosition(a, b *infer.Machine) int { return cmp.Compare(a.Position, b.Position) }
