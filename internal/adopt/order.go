package adopt

import (
	"slices"

	"github.com/samber/lo"

	"tf-inventory/internal/adopt/infer"
)

// The order of a group's hosts matters to `serial`, to `run_once` and to groups['etcd'][0].

// keepOrder is for a group whose hosts are not in Terraform's order. Names are the last resort, since a new machine
// would come after all of them.
func (a *adoption) keepOrder(entry *groupEntry, hosts []string) {
	machines := a.machinesAmong(hosts)
	// sort_by puts the hosts that are no machine last.
	areOthersLast := len(a.machinesAmong(hosts[:len(machines)])) == len(machines)
	sortBy := func(fact string, of func(*infer.Machine) string) bool {
		expr, isFound := infer.Ranking(machines, fact, of)
		if isFound && areOthersLast {
			entry.sortBy = expr
		}
		return entry.sortBy != ""
	}
	switch {
	case sortBy("tf.resource", func(m *infer.Machine) string { return m.Resource }):
	case sortBy("tf.module", func(m *infer.Machine) string { return m.Module }):
	case lo.EveryBy(machines, a.hasLastingName):
		entry.hosts = hosts
	case !sortBy(a.solver.ListFact(), a.solver.ListName):
		a.warnOfLoss("group "+entry.name+" has its hosts in an order that no rule gives",
			"if the order matters, give the group a `sort_by`")
	}
}

func (a *adoption) keepOrderOfAll() {
	hosts, _ := a.old.GroupHosts("all")
	byDefault := a.namesInOrder(a.fleet.kept)
	for _, h := range a.fleet.others {
		byDefault = append(byDefault, h.Name)
	}
	if slices.Equal(hosts, byDefault) {
		return
	}
	entry := a.draft.group("all")
	if entry.hosts = a.asGroups(hosts, len(hosts)); entry.hosts == nil {
		a.keepOrder(entry, hosts)
	}
}

// asGroups spells a list of hosts as the groups that it is made of, or returns nil. A group that is made of
// smaller ones cannot be part of a cycle, so maxSize limits them.
func (a *adoption) asGroups(hosts []string, maxSize int) []string {
	var terms []string
	for len(hosts) > 0 {
		term, length := hosts[0], 0
		if a.machineNamed(term) == nil || a.old.HasGroup(term) {
			length = 1
		}
		for _, name := range a.old.Host(hosts[0]).Groups {
			g := a.old.Group(name)
			fits := len(g.Hosts) <= min(len(hosts), maxSize) && slices.Equal(g.Hosts, hosts[:len(g.Hosts)])
			if fits && len(g.Hosts) > length && a.canStandInPattern(g) {
				term, length = name, len(g.Hosts)
			}
		}
		if length == 0 {
			return nil
		}
		terms, hosts = append(terms, term), hosts[length:]
	}
	return terms
}
