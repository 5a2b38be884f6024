package adopt

import (
	"slices"
	"strings"

	"tf-inventory/internal/adopt/infer"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
)

// excludeOthers leaves out the machines that the old inventory lacks. The condition is never wider than their
// resources or modules: one that fits by chance, such as a zone, would later drop machines in silence.
func (a *adoption) excludeOthers() {
	f := a.fleet
	leftOut := slices.DeleteFunc(slices.Clone(f.all), func(m *infer.Machine) bool { return f.hostOf[m] != nil })
	if len(leftOut) == 0 {
		return
	}
	conditions := infer.NewConditions(f.all, f.values)
	if whole, isFound := conditions.ForWholeBlocks(leftOut); isFound {
		a.draft.exclude = []string{whole.Expr}
	} else {
		a.draft.exclude = a.excludeInParts(conditions, leftOut)
	}
	names := make([]string, len(leftOut))
	for i, m := range leftOut {
		names[i] = f.built[m].Name
	}
	a.inferred("exclude", "not in "+a.old.Name+": "+finding.FirstFew(names, 6))
}

func (a *adoption) excludeInParts(conditions *infer.Conditions, leftOut []*infer.Machine) []string {
	hasKept := map[string]bool{}
	for _, m := range a.fleet.kept {
		hasKept[m.Resource] = true
	}
	var whole, single []*infer.Machine
	for _, m := range leftOut {
		if hasKept[m.Resource] {
			single = append(single, m)
		} else {
			whole = append(whole, m)
		}
	}
	if condition, isFound := conditions.ForWholeBlocks(whole); isFound && len(whole) > 0 && len(single) > 0 {
		return []string{condition.Expr, conditions.ForList(single).Expr}
	}
	return []string{conditions.ForList(leftOut).Expr}
}

// nameMachines gives each machine the name that it has in the old inventory.
func (a *adoption) nameMachines() {
	f := a.fleet
	names := map[*infer.Machine]string{}
	isDefault := true
	// A host from an output has the output's name, whatever `hostnames` says.
	machines := slices.DeleteFunc(slices.Clone(f.kept), func(m *infer.Machine) bool { return m.Type == "output" })
	for _, m := range machines {
		names[m] = rawjson.Quote(withoutUser(a.nameOf(m)))
		isDefault = isDefault && a.nameOf(m) == f.built[m].Name
	}
	if isDefault {
		a.inferred("names", "the machines' own")
		return
	}
	answer := a.solver.Solve(infer.Question{
		Variable: "hostname", Machines: machines, Values: names, IsName: true,
		CanBeListed: func(*infer.Machine) bool { return false },
	})
	for _, branch := range answer.Branches {
		a.draft.hostnames = append(a.draft.hostnames, branch.String())
	}
	a.inferred("names", describeAnswer(answer))
	a.checkNumbering(answer)
	// A new machine that no entry names gets the cloud's name.
	if last := len(
		answer.Branches,
	) - 1; last >= 0 &&
		(answer.Branches[last].IsList || answer.Branches[last].Condition != "") {
		a.draft.hostnames = append(a.draft.hostnames, "tf.name")
	}
}

// checkNumbering looks for resources that share one series of names, such as node1 to node5.
func (a *adoption) checkNumbering(answer infer.Answer) {
	isSeen := map[string]bool{}
	for _, branch := range answer.Branches {
		stem, _, isNumbered := strings.Cut(branch.String(), "tf.index")
		stem = strings.TrimRight(stem, "( ~")
		if isNumbered && stem != "" && isSeen[stem] {
			a.warnOfGuess("several resources share the series of names "+stem+", so a larger count makes two machines "+
				"want one name, and both lose it", "before you add a machine, give each resource its own series")
			return
		}
		isSeen[stem] = true
	}
}

// nameOf returns the name that a machine has in the old inventory.
func (a *adoption) nameOf(m *infer.Machine) string { return a.fleet.hostOf[m].Name }

// hasLastingName reports whether the config may use a machine's name: it is the same after the machine is recreated.
func (a *adoption) hasLastingName(m *infer.Machine) bool {
	name := a.nameOf(m)
	return !a.fleet.values.ChangesIn(name) && (!m.IsGenerated() || name != m.Name)
}

func describeAnswer(answer infer.Answer) string {
	switch {
	case len(answer.Branches) == 0:
		return "a value for each host"
	case len(answer.Listed) > 0 || slices.ContainsFunc(answer.Branches, func(b infer.Branch) bool { return b.IsList }):
		return "listed for some machines, so a new one may need an entry"
	case len(answer.Branches) > 1:
		return "a rule for each kind of machine"
	}
	return answer.Branches[0].String()
}
