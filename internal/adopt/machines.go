package adopt

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/adopt/infer"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
)

// chooseMachines leaves out the machines that the old inventory lacks. The next resource is likelier to be of the
// larger side, so the config names the smaller one.
func (a *adoption) chooseMachines() {
	f := a.fleet
	leftOut := slices.DeleteFunc(slices.Clone(f.all), func(m *infer.Machine) bool { return f.hostOf[m] != nil })
	if len(leftOut) == 0 {
		return
	}
	conditions := infer.NewConditions(f.all, f.values)
	keptBlocks := lo.Keyify(lo.Map(f.kept, func(m *infer.Machine, _ int) string { return m.Block() }))
	hasKeptSibling := func(m *infer.Machine, _ int) bool { return lo.HasKey(keptBlocks, m.Block()) }
	single, whole := lo.FilterReject(leftOut, hasKeptSibling)
	namesOf := func(machines []*infer.Machine) string {
		return finding.FirstFew(lo.Map(machines, func(m *infer.Machine, _ int) string { return f.built[m].Name }), 6)
	}
	lacks := "not in " + a.old.Name + ": " + namesOf(leftOut)
	if len(single) > 0 {
		a.warnOfGuess(a.old.Name+" has only some machines of a resource, so the config leaves out "+namesOf(single),
			"if they are only newer than the file, or stopped, remove `include` or `exclude`")
	}

	if len(f.kept) <= len(leftOut) || len(keptBlocks) < len(lo.UniqBy(whole, (*infer.Machine).Block)) {
		condition := conditions.For(f.kept, "")
		a.draft.include = []string{condition.Expr}
		a.willMiss(condition.Missed, "a place in the inventory")
		a.result.Limits = append(a.result.Limits, "a machine of a new resource is a host only if it meets `include`")
		a.inferred("include", lacks)
		return
	}
	// No condition here is wider than whole resources. One that fits by chance, such as a zone, would later drop
	// machines in silence.
	if condition, isFound := conditions.ForWholeBlocks(whole); isFound && len(whole) > 0 {
		a.draft.exclude = []string{condition.Expr}
	} else {
		single = leftOut
	}
	if len(single) > 0 {
		a.draft.exclude = append(a.draft.exclude, conditions.ForList(single).Expr)
	}
	a.inferred("exclude", lacks)
}

// nameMachines gives each machine the name that it has in the old inventory.
func (a *adoption) nameMachines() {
	f := a.fleet
	nameOf := map[*infer.Machine]string{}
	// A host from an output has the output's name, whatever `hostnames` says.
	machines := slices.DeleteFunc(slices.Clone(f.kept), func(m *infer.Machine) bool { return m.Type == "output" })
	for _, m := range machines {
		nameOf[m] = rawjson.Quote(a.nameOf(m))
	}
	var names infer.Names
	if lo.EveryBy(machines, a.hasOwnName) {
		names = a.solver.OwnNames(nameOf)
		a.inferred("names", "the machines' own")
	} else {
		names = a.solver.SolveNames(machines, nameOf)
		a.inferred("names", describeRules(names.Entries))
	}
	a.draft.hostnames = names.Entries
	a.willMiss(names.Unnamed, "a name like the others")
}

// hasOwnName reports whether a machine needs no rule for its name. One that shares the cloud's name with another
// has its name in the code only until that other one is removed.
func (a *adoption) hasOwnName(m *infer.Machine) bool {
	name := a.nameOf(m)
	return name == a.fleet.built[m].Name && (name != m.HCLName || m.Name == "" || m.Name == name)
}

// nameOf returns the name that a machine has in the old inventory.
func (a *adoption) nameOf(m *infer.Machine) string { return a.fleet.hostOf[m].Name }

// hasLastingName reports whether the config may use a machine's name: it is the same after the machine is recreated.
func (a *adoption) hasLastingName(m *infer.Machine) bool {
	name := a.nameOf(m)
	return !a.fleet.values.ChangesIn(name) && (!m.IsGenerated() || name != m.Name)
}

func describeRules(rules []string) string {
	switch {
	case len(rules) == 0:
		return "a value for each host"
	case len(rules) > 1 || strings.HasPrefix(rules[0], "{"):
		return "a rule for each kind of machine"
	}
	return rules[0]
}

// willMiss records what the next machine after each of some will not get.
func (a *adoption) willMiss(machines []*infer.Machine, what string) {
	for _, m := range machines {
		a.missed[m.Address] = append(a.missed[m.Address], what)
	}
}

func (a *adoption) reportMissed() {
	for _, address := range slices.Sorted(slices.Values(lo.Keys(a.missed))) {
		what := finding.FirstFew(lo.Uniq(a.missed[address]), 6)
		a.result.Limits = append(a.result.Limits, "a machine that is added after "+address+" does not get "+what)
	}
}
