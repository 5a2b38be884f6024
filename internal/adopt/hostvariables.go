package adopt

import (
	"maps"
	"slices"

	"tf-inventory/internal/adopt/infer"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/hostaddr"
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
		a.draft.addGroupVar(group, a.literal("group "+group, ansible.Variable{Name: name, JSON: values[machines[0]]}))
		a.inferred(name, "the same in all of group "+group)
		return
	}
	a.inferred(name, describeAnswer(answer))
	for _, m := range answer.Listed {
		host := a.nameOf(m)
		if !a.hasLastingName(m) {
			a.warnOfLoss(name+" is listed under the name "+host+", which changes when the machine is recreated",
				"move it to the `vars` of a group that has the host")
		}
		a.draft.addHostVar(host, a.literal(host, ansible.Variable{Name: name, JSON: values[m]}))
	}
}

// groupFor is for a value that no rule can give, such as a template. If all hosts of a group have it and no other
// host does, it goes to the group, so that a new machine has it too.
func (a *adoption) groupFor(name string, machines []*infer.Machine, values map[*infer.Machine]string) (string, bool) {
	hosts := make([]string, len(machines))
	for i, m := range machines {
		hosts[i] = a.nameOf(m)
		if values[m] != values[machines[0]] {
			return "", false
		}
	}
	// A group's ansible_host would lose to the address that every machine has of its own.
	if name == addressVar || len(hosts) == 1 && a.hasLastingName(machines[0]) {
		return "", false
	}
	found := ""
	for _, group := range append([]string{"all"}, a.old.Host(hosts[0]).Groups...) {
		if _, isSet := find(a.old.Group(group).Vars, name); isSet {
			return "", false
		}
		if members, _ := a.old.GroupHosts(group); found == "" && signatureOf(members) == signatureOf(hosts) {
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
		if template, isFound := a.addressOfMachine(v); isFound {
			a.warnOfLoss(v.Name+" of "+h.Name+" is a template now, which follows the machine whose address it had",
				"each machine is one host, so a second name for it is no machine")
			v.JSON = rawjson.Quote(template)
		}
		a.draft.addHostVar(h.Name, a.literal(h.Name, v))
	}
}

// addressOfMachine returns a template for a variable that is the address of one of the machines.
func (a *adoption) addressOfMachine(v ansible.Variable) (string, bool) {
	address := v.Text()
	for _, m := range a.fleet.byAddress[hostaddr.Fold(address)] {
		facts := map[string]string{m.FQDN: "fqdn", m.IPv6: "ipv6", m.PrivateIP: "private_ip", m.PublicIP: "public_ip"}
		fact := facts[address]
		if a.fleet.hostOf[m] != nil && a.hasLastingName(m) && fact != "" && isPlainName(a.nameOf(m)) {
			return "{{ hostvars['" + a.nameOf(m) + "'].tf." + fact + " }}", true
		}
	}
	return "", false
}
