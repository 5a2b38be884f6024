package adopt

import (
	"cmp"
	"slices"
	"strings"

	"tf-inventory/internal/adopt/infer"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
)

// variables are those of the old inventory that the config is to have.
type variables struct {
	ofHost  map[*static.Host][]ansible.Variable
	ofGroup map[*static.Group][]ansible.Variable
	// isShared has the names of variables that were moved from a group to its hosts.
	isShared map[string]bool
}

// readVariables copies the variables, without the secrets and with the present addresses of machines that moved.
func (a *adoption) readVariables() *variables {
	vars := &variables{
		ofHost: map[*static.Host][]ansible.Variable{}, ofGroup: map[*static.Group][]ansible.Variable{},
		isShared: map[string]bool{},
	}
	var secrets []string
	ownersOf := map[string][]string{}
	keep := func(owner string, all []ansible.Variable) (kept []ansible.Variable) {
		for _, v := range all {
			switch {
			case v.Name == "tf" || v.Name == "tf_outputs": // An export has them, and the state gives them anew.
			case v.Name == "":
				a.warnOfLoss(owner+" has a variable with no name, which was not copied", "look for a stray = in the old file")
			case !a.result.Secrets.MayShow(v.Name, v.JSON):
				if ownersOf[v.Name] == nil {
					secrets = append(secrets, v.Name)
				}
				ownersOf[v.Name] = append(ownersOf[v.Name], owner)
			default:
				v.JSON = a.withPresentAddresses(v.JSON)
				a.solver.IsVariable[v.Name] = true
				kept = append(kept, v)
			}
		}
		return kept
	}
	for _, h := range a.old.Hosts() {
		vars.ofHost[h] = keep(h.Name, h.Vars)
		if user, _, hasUser := strings.Cut(cmp.Or(h.Address, h.Name), "@"); hasUser {
			login := ansible.Variable{Name: "ansible_user", JSON: rawjson.Quote(user)}
			vars.ofHost[h] = ansible.Merge([]ansible.Variable{login}, vars.ofHost[h])
		}
	}
	for _, g := range a.old.Groups() {
		vars.ofGroup[g] = keep("group "+g.Name, g.Vars)
	}
	for _, name := range secrets {
		a.warnOfLoss(name+" of "+finding.FirstFew(ownersOf[name], 6)+" seems to be a secret, so it was not copied",
			"put it into group_vars/ or host_vars/, encrypted with ansible-vault")
	}
	a.moveWhatNoGroupCanHold(vars)
	return vars
}

func (a *adoption) moveWhatNoGroupCanHold(vars *variables) {
	// The config cannot give variables to `ungrouped`, whose hosts are in default groups now.
	ungrouped := a.old.Group("ungrouped")
	for _, v := range slices.Clone(vars.ofGroup[ungrouped]) {
		a.moveToHosts(vars, ungrouped, v)
	}
	// An address on a group would be inherited by a new machine. Ansible also files a host's variables under a group
	// of the same name, where they are still about that one machine.
	for _, g := range a.old.Groups() {
		for _, v := range slices.Clone(vars.ofGroup[g]) {
			isOwn := a.old.HasHost(g.Name) && a.fleet.values.ChangesInValue(v.JSON)
			if isOwn || slices.Contains(ansible.Host.Variables, v.Name) && !ansible.IsTemplate(v.JSON) {
				a.moveToHosts(vars, g, v)
				delete(vars.isShared, v.Name)
			}
		}
	}
}

func (a *adoption) withPresentAddresses(json string) string {
	if len(a.fleet.moved) == 0 {
		return json
	}
	return mapStrings(json, func(text string) string { return rawjson.Quote(infer.ReplaceWords(text, a.fleet.moved)) })
}

func find(vars []ansible.Variable, name string) (ansible.Variable, bool) {
	place := slices.IndexFunc(vars, func(v ansible.Variable) bool { return v.Name == name })
	if place < 0 {
		return ansible.Variable{}, false
	}
	return vars[place], true
}

func without(vars []ansible.Variable, name string) []ansible.Variable {
	return slices.DeleteFunc(vars, func(v ansible.Variable) bool { return v.Name == name })
}

func portOf(h *static.Host) (ansible.Variable, bool) { return ansible.Port.VariableIn(h.Vars) }

// moveToHosts takes a variable from a group, and gives it to each host that got its value from there.
func (a *adoption) moveToHosts(vars *variables, g *static.Group, v ansible.Variable) {
	vars.ofGroup[g] = without(vars.ofGroup[g], v.Name)
	vars.isShared[v.Name] = true
	original, _ := find(g.Vars, v.Name)
	hosts, _ := a.old.GroupHosts(g.Name)
	for _, name := range hosts {
		h := a.old.Host(name)
		effective, _ := find(a.old.EffectiveVars(h), v.Name)
		if _, hasOwn := find(vars.ofHost[h], v.Name); !hasOwn && effective == original {
			vars.ofHost[h] = append(vars.ofHost[h], v)
		}
	}
}

// placeVariables keeps each variable at its level where it can, since group_vars/ outranks the inventory's groups
// but not its hosts.
func (a *adoption) placeVariables(vars *variables) {
	settersOf := map[string]int{}
	for _, list := range vars.ofGroup {
		for _, v := range list {
			settersOf[v.Name]++
		}
	}
	for _, g := range a.old.Groups() {
		for _, v := range slices.Clone(vars.ofGroup[g]) {
			expr, fromState := a.fleet.values.Shared(v.Name, v.JSON)
			switch {
			case !fromState || expr == "":
				a.draft.addGroupVar(g.Name, a.literal("group "+g.Name, v))
			case g.Name == "all" || settersOf[v.Name] == 1 && a.hasEveryHost(g):
				a.addStateVar(v.Name, expr)
			default:
				a.moveToHosts(vars, g, v)
			}
		}
	}
	var names []string
	valuesOf := map[string]map[*infer.Machine]string{}
	for _, m := range a.fleet.kept {
		for _, v := range vars.ofHost[a.fleet.hostOf[m]] {
			if valuesOf[v.Name] == nil {
				names = append(names, v.Name)
				valuesOf[v.Name] = map[*infer.Machine]string{}
			}
			valuesOf[v.Name][m] = v.JSON
		}
	}
	for _, name := range names {
		a.placeHostVariable(name, valuesOf[name], vars.isShared[name])
	}
	for _, h := range a.fleet.others {
		a.keepOtherHost(h, vars.ofHost[h])
	}
}

func (a *adoption) hasEveryHost(g *static.Group) bool {
	hosts, _ := a.old.GroupHosts(g.Name)
	return len(hosts) == len(a.old.Hosts())
}

func (a *adoption) addStateVar(name, expr string) {
	// In state_vars, the types of resource are names of their own.
	if !a.BySource {
		expr = strings.ReplaceAll(expr, "tf_resources.", "")
	}
	a.draft.stateVars = append(a.draft.stateVars, rule{name, expr})
	a.inferred(name, expr)
}

// literal returns a variable that is written as it is, and reports one that will go stale.
func (a *adoption) literal(owner string, v ansible.Variable) ansible.Variable {
	if a.fleet.values.ChangesInValue(v.JSON) {
		a.warnOfLoss(v.Name+" of "+owner+" holds an address or an id from the state, and is copied as it is today",
			"make it read tf_outputs, or a variable under state_vars")
	}
	return v
}
