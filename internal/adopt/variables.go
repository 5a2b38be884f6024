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
	"tf-inventory/inventory/connect"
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
			case connect.IsExported(v):
				if a.draft.hostKeys != "pin" { // Under `pin`, a machine whose key the state has is checked strictly.
					a.draft.hostKeys = cmp.Or(connect.ExportedHostKeys(v), a.draft.hostKeys)
				}
			case v.Name == "":
				a.warnOfLoss(owner+" has a variable with no name, which was not copied",
					"look for a stray = in the old file")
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
	// The config cannot give variables to `ungrouped`.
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

func without(vars []ansible.Variable, name string) []ansible.Variable {
	return slices.DeleteFunc(vars, func(v ansible.Variable) bool { return v.Name == name })
}

func portOf(h *static.Host) (ansible.Variable, bool) { return ansible.Port.VariableIn(h.Vars) }

// moveToHosts takes a variable from a group, and gives it to each host that got its value from there.
func (a *adoption) moveToHosts(vars *variables, g *static.Group, v ansible.Variable) {
	vars.ofGroup[g] = without(vars.ofGroup[g], v.Name)
	vars.isShared[v.Name] = true
	original, _ := ansible.Find(g.Vars, v.Name)
	hosts, _ := a.old.GroupHosts(g.Name)
	for _, name := range hosts {
		h := a.old.Host(name)
		effective, _ := ansible.Find(a.old.EffectiveVars(h), v.Name)
		// On a host, the value would outrank the group_vars/ that outranks it today.
		_, hasOwn := ansible.Find(vars.ofHost[h], v.Name)
		if !hasOwn && effective == original && !a.isInFiles(h, v.Name) {
			vars.ofHost[h] = append(vars.ofHost[h], v)
		}
	}
}

// placeVariables keeps each variable at its level where it can, since group_vars/ outranks the inventory's groups
// but not its hosts.
func (a *adoption) placeVariables(vars *variables) {
	for _, g := range a.old.Groups() {
		for _, v := range vars.ofGroup[g] {
			a.place(a.draft.valuesOfGroup(g.Name), "group "+g.Name, v)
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

// place gives a group or a host a variable. It reads the state for a value that the state has, and reports a value
// that holds something of the state and must still be copied.
func (a *adoption) place(to *values, owner string, v ansible.Variable) {
	expr, fromState := a.fleet.values.Shared(v.Name, v.JSON)
	a.willMiss(a.solver.Enumerated(v.JSON, expr, a.nameOf), "a place in "+v.Name)
	if fromState && expr != "" {
		// In state_vars, the types of resource are names of their own.
		if !a.BySource {
			expr = strings.ReplaceAll(expr, "tf_resources.", "")
		}
		to.stateVars = append(to.stateVars, rule{v.Name, expr})
		if a.old.HasHost(owner) {
			return // There may be thousands.
		}
		a.inferred(v.Name, expr)
		return
	}
	if a.fleet.values.ChangesInValue(v.JSON) {
		a.warnOfLoss(v.Name+" of "+owner+" holds an address or an id from the state, and is copied as it is today",
			"make it read tf_outputs, or a variable under state_vars")
	}
	to.vars = append(to.vars, v)
}

// isInFiles reports whether group_vars/ or host_vars/ gives a host one of some variables.
func (a *adoption) isInFiles(h *static.Host, names ...string) bool {
	files := slices.DeleteFunc(a.old.Layers(h, a.varsDirs...), func(layer ansible.Layer) bool { return !layer.IsFile })
	_, place := files.Lookup(names...)
	return place >= 0
}

// reportFixedInFiles names the values in group_vars/ and host_vars/ that the next apply can make wrong. Those files
// are the user's, and outrank much of the config.
func (a *adoption) reportFixedInFiles() {
	var all []ansible.Variable
	for _, dir := range a.varsDirs {
		for _, g := range a.old.Groups() {
			all = append(all, dir.Group(g.Name).Variables...)
		}
		for _, h := range a.old.Hosts() {
			all = append(all, dir.Host(h.Name).Variables...)
		}
	}
	var fixed []string
	for _, v := range all {
		if !a.isReported[v.Origin] && a.fleet.values.ChangesInValue(a.withPresentAddresses(v.JSON)) {
			fixed = append(fixed, v.Name+" ("+v.Origin+")")
		}
	}
	if len(fixed) > 0 {
		a.result.Limits = append(a.result.Limits, "these keep an address or an id that an apply can change: "+
			finding.FirstFew(fixed, 20)+
			"\nremove an ansible_host, and move any other to `state_vars`, as an expression that reads the state")
	}
}
