package adopt

import (
	"maps"
	"slices"

	"github.com/samber/lo"

	"tf-inventory/internal/adopt/infer"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/rawjson"
)

// placeHostVariable writes a rule for a variable of the machines, and lists the values that follow none.
func (a *adoption) placeHostVariable(name string, values map[*infer.Machine]string, isShared bool) {
	machines := slices.SortedFunc(maps.Keys(values), byPosition)
	answer := a.solver.Solve(infer.Question{
		Variable: name, Machines: machines, Values: values, IsShared: isShared, CanBeListed: a.hasLastingName,
	})
	if len(answer.Branches) > 0 {
		a.draft.compose = append(a.draft.compose, rule{name, answer.Rule()})
	} else if group, isFound := a.groupFor(name, machines, values); isFound {
		a.place(a.draft.valuesOfGroup(group), "group "+group, ansible.Variable{Name: name, JSON: values[machines[0]]})
		a.inferred(name, "the same in all of group "+group)
		return
	}
	a.inferred(name, describeRules(lo.Map(answer.Branches, func(b infer.Branch, _ int) string { return b.String() })))
	a.willMiss(answer.Missed, "a value of "+name)
	if rule := answer.Rule(); rule != "" {
		a.willMiss(a.solver.Enumerated(values[machines[len(machines)-1]], rule, a.nameOf), "a place in "+name)
	}
	for _, m := range answer.Listed {
		host := a.nameOf(m)
		if !a.hasLastingName(m) {
			a.warnOfLoss(name+" is listed under the name "+host+", which changes when the machine is recreated",
				"move it to the `vars` of a group that has the host")
		}
		a.place(a.draft.valuesOfHost(host), host, ansible.Variable{Name: name, JSON: values[m]})
	}
}

// groupFor is for a value that no rule can give, such as a template. If all hosts of a group have it and no other
// host does, it goes to the group, so that a new machine has it too.
func (a *adoption) groupFor(name string, machines []*infer.Machine, values map[*infer.Machine]string) (string, bool) {
	hosts := make([]string, len(machines))
	for i, m := range machines {
		hosts[i] = a.nameOf(m)
		// On a group, the value would lose to the group_vars/ that it outranks today.
		if values[m] != values[machines[0]] || a.isInFiles(a.fleet.hostOf[m], name) {
			return "", false
		}
	}
	// A group's ansible_host would lose to the address that every machine has of its own.
	if name == addressVar || len(hosts) == 1 && a.hasLastingName(machines[0]) {
		return "", false
	}
	found := ""
	for _, group := range append([]string{"all"}, a.old.Host(hosts[0]).Groups...) {
		if _, isSet := ansible.Find(a.old.Group(group).Vars, name); isSet {
			return "", false
		}
		if members, _ := a.old.GroupHosts(group); found == "" && lo.ElementsMatch(members, hosts) {
			found = group
		}
	}
	return found, found != ""
}

// keepOtherHost writes a host that is no machine.
func (a *adoption) keepOtherHost(h *static.Host, vars []ansible.Variable) {
	saysHowToConnect := slices.ContainsFunc(vars, func(v ansible.Variable) bool {
		return slices.Contains(ansible.Host.Variables, v.Name) || v.Name == "ansible_connection"
	})
	if !saysHowToConnect {
		vars = append(vars, ansible.Variable{Name: addressVar, JSON: rawjson.Quote(addressOf(h))})
	}
	for _, v := range vars {
		a.place(a.draft.valuesOfHost(h.Name), h.Name, v)
	}
}
