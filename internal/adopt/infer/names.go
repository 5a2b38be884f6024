package infer

import (
	"fmt"
	"slices"

	"github.com/samber/lo"

	"tf-inventory/internal/rawjson"
)

// Names is the config's `hostnames`.
type Names struct {
	Entries []string
	// Unnamed has the last machine of each series whose next machine gets no name of the old inventory's kind.
	Unnamed []*Machine
}

// OwnNames is for hosts that have the names that they get with no config.
func (s *Solver) OwnNames(names map[*Machine]string) Names {
	own := s.withGuards(Answer{Branches: []Branch{{formula: identities[0]}}}, names)
	if len(own.Entries) == 1 {
		own.Entries = nil
	}
	return own
}

// SolveNames returns the entries that give each machine its name, which is JSON.
func (s *Solver) SolveNames(machines []*Machine, names map[*Machine]string) Names {
	answer := s.Solve(Question{
		Variable: "hostname", Machines: machines, Values: names, IsName: true,
		CanBeListed: func(*Machine) bool { return false },
	})
	// A new machine that no entry names gets the cloud's name, so no other entry needs to say that.
	if last, _ := lo.Last(answer.Branches); last.IsList || last.Condition != "" {
		own := Branch{formula: identities[0]}
		others := slices.DeleteFunc(answer.Branches, func(b Branch) bool { return b.expr == own.expr })
		answer.Branches = slices.Concat(others, []Branch{own})
	}
	return s.withGuards(answer, names)
}

// withGuards tries the entries on the grown fleet. Two machines that want one name both lose it, so a new machine
// that would want the name of a present host first gets an entry of its own. So does one that wants a group's name.
func (s *Solver) withGuards(answer Answer, names map[*Machine]string) Names {
	isTaken := lo.Invert(names)
	for _, m := range s.machines {
		for _, group := range m.Groups {
			isTaken[rawjson.Quote(group)] = m
		}
	}
	guarded := Names{Unnamed: answer.Missed}
	for _, series := range s.series {
		branch, _ := answer.branchFor(series.next)
		wanted := branch.of(series.next)
		if isTaken[wanted] == nil || !series.last().mayMultiply() {
			continue
		}
		guard := "tf.hcl_name if " + s.forLaterMachines(series)
		if wanted == names[series.last()] && canQuote(rawjson.Unquote(wanted)) {
			guard += " and " + branch.expr + " == " + quote(rawjson.Unquote(wanted))
		}
		guarded.Entries = append(guarded.Entries, guard)
		// A name that the cloud gave is the user's to choose, so the guard is only a precaution there.
		if branch.expr != identities[0].expr && !slices.Contains(guarded.Unnamed, series.last()) {
			guarded.Unnamed = append(guarded.Unnamed, series.last())
		}
	}
	for _, branch := range answer.Branches {
		guarded.Entries = append(guarded.Entries, branch.String())
	}
	guarded.Entries = lo.Uniq(guarded.Entries)
	return guarded
}

// forLaterMachines returns a condition for the machines of a series' resource that are not there today.
func (c *Conditions) forLaterMachines(s *series) string {
	block := c.forBlock(s.last())
	if count, isCount := s.last().count(); isCount && len(block.present) == len(s.machines) {
		return fmt.Sprintf("%s and tf.index > %d", block.Expr, count)
	}
	present := lo.Map(block.present, func(m *Machine, _ int) string { return m.HCLName })
	return block.Expr + " and tf.hcl_name not in " + quoteList(present)
}
