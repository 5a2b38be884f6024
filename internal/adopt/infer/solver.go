package infer

import (
	"cmp"
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
)

// Solver finds the rules that give machines their values.
type Solver struct {
	*Conditions
	values *StateValues
	// IsVariable has the names of the old inventory's variables.
	IsVariable map[string]bool
}

// NewSolver returns a solver for the machines that become hosts.
func NewSolver(machines []*Machine, values *StateValues) *Solver {
	return &Solver{Conditions: NewConditions(machines, values), values: values, IsVariable: map[string]bool{}}
}

// Question asks for the rule of one variable.
type Question struct {
	Variable string
	// Machines have the variable, in Terraform's order, and Values has the JSON of each.
	Machines []*Machine
	Values   map[*Machine]string
	// IsName is set for the hosts' names, and IsShared for a value that a group gave to all its hosts.
	IsName, IsShared bool
	// CanBeListed reports whether a machine's value may be written under its name, instead of in the rule.
	CanBeListed func(*Machine) bool
}

// Answer is the rule for a variable.
type Answer struct {
	// Branches are tried in order. The condition of the last is "" if it is for all other machines.
	Branches []Branch
	// Listed are the machines that the rule leaves out. Their values must be written under their names.
	Listed []*Machine
}

// Branch is a formula, and the condition under which it applies.
type Branch struct {
	Expr, Condition string
	// IsList is set for a branch that names its machines, so that a new machine is not in it.
	IsList bool

	machines  []*Machine
	isLiteral bool
}

// maxBranches is the most that a person would read in one rule.
const maxBranches = 8

type problem struct {
	*Solver
	Question
	// isAlone is set while a formula is sought for a single machine.
	isAlone bool
}

// Solve looks for one formula for all machines, then for one for each resource, and last for one for each value.
func (s *Solver) Solve(q Question) Answer {
	p := &problem{Solver: s, Question: q}
	var answer Answer
	branches, unsolved := p.solveEach([][]*Machine{q.Machines})
	if len(unsolved) > 0 {
		branches, unsolved = p.solveEach(partition(unsolved, (*Machine).block))
		var byValue []Branch
		byValue, answer.Listed = p.solveEachValue(unsolved)
		branches = merge(append(branches, byValue...))
	}
	var inLookup []Branch
	for _, branch := range branches {
		condition := s.For(branch.machines, q.Variable)
		isForOne := len(branch.machines) == 1 && !branch.machines[0].mayMultiply()
		isListLike := condition.Kind == ByList || len(branches) > maxBranches && len(answer.Branches) >= maxBranches
		canBeListed := !slices.ContainsFunc(branch.machines, func(m *Machine) bool { return !q.CanBeListed(m) })
		switch {
		case len(branch.machines) == len(s.machines):
			answer.Branches = append(answer.Branches, branch)
		case branch.isLiteral && canBeListed && (isListLike || isForOne):
			answer.Listed = append(answer.Listed, branch.machines...)
		case isListLike && (branch.isLiteral || len(branches) > maxBranches):
			inLookup = append(inLookup, branch)
		default:
			branch.Condition, branch.IsList = condition.Expr, condition.Kind == ByList
			answer.Branches = append(answer.Branches, branch)
		}
	}
	if len(inLookup) > 0 {
		answer.Branches = append(answer.Branches, p.lookup(inLookup))
	} else if len(q.Machines) == len(s.machines) && len(answer.Listed) == 0 {
		dropLargestCondition(answer.Branches)
	}
	return answer
}

// solveEach returns a branch for each set of machines that one formula fits, and the machines of the other sets.
func (p *problem) solveEach(sets [][]*Machine) (branches []Branch, unsolved []*Machine) {
	for _, machines := range sets {
		if f, isFound := p.formulaFor(machines); isFound {
			branches = append(branches, Branch{Expr: f.expr, machines: machines, isLiteral: f.isLiteral})
		} else {
			unsolved = append(unsolved, machines...)
		}
	}
	return branches, unsolved
}

func (p *problem) formulaFor(machines []*Machine) (formula, bool) {
	first := machines[0]
	varies := slices.ContainsFunc(machines, func(m *Machine) bool { return p.Values[m] != p.Values[first] })
	p.isAlone = len(machines) == 1
	for candidate := range p.candidates(first, varies) {
		misses := func(m *Machine) bool { return !isSame(candidate.of(m), p.Values[m]) }
		if !slices.ContainsFunc(machines, misses) {
			return candidate, true
		}
	}
	return formula{}, false
}

func isSame(a, b string) bool {
	return a == b || rawjson.IsString(a) && rawjson.IsString(b) && rawjson.Unquote(a) == rawjson.Unquote(b)
}

// solveEachValue is for machines whose values follow no pattern, so a value is text or else a fact of its machine.
func (p *problem) solveEachValue(machines []*Machine) (branches []Branch, unsolved []*Machine) {
	for _, sharing := range partition(machines, func(m *Machine) string { return p.Values[m] }) {
		p.isAlone = false
		found := p.sharedFormula(sharing[0])
		if len(sharing) == 1 && !p.IsShared {
			found = slices.Concat(p.identitiesOf(sharing[0]), found)
		}
		if len(found) == 0 {
			unsolved = append(unsolved, sharing...)
			continue
		}
		branches = append(branches, Branch{Expr: found[0].expr, machines: sharing, isLiteral: found[0].isLiteral})
	}
	return branches, unsolved
}

// lookup makes one branch of many, as a map from the name of each machine.
func (p *problem) lookup(branches []Branch) Branch {
	var entries []string
	for _, branch := range branches {
		for _, m := range branch.machines {
			entries = append(entries, quote(p.ListName(m))+": "+branch.Expr)
		}
	}
	otherwise := "omit"
	if p.IsName {
		otherwise = "''"
	}
	return Branch{Expr: "{" + strings.Join(entries, ", ") + "}.get(" + p.listFact() + ", " + otherwise + ")", IsList: true}
}

// dropLargestCondition makes the branch with the most machines the one for all others, new machines included.
func dropLargestCondition(branches []Branch) {
	slices.SortStableFunc(branches, func(a, b Branch) int { return cmp.Compare(len(a.machines), len(b.machines)) })
	last := &branches[len(branches)-1]
	last.Condition, last.IsList = "", false
}

// partition puts the machines with one key together, in the order in which the keys first appear.
func partition(machines []*Machine, keyOf func(*Machine) string) [][]*Machine {
	var sets [][]*Machine
	places := map[string]int{}
	for _, m := range machines {
		place, isKnown := places[keyOf(m)]
		if !isKnown {
			place = len(sets)
			places[keyOf(m)] = place
			sets = append(sets, nil)
		}
		sets[place] = append(sets[place], m)
	}
	return sets
}

// merge makes one branch of those with the same formula.
func merge(branches []Branch) []Branch {
	var merged []Branch
	places := map[string]int{}
	for _, branch := range branches {
		if place, isKnown := places[branch.Expr]; isKnown {
			merged[place].machines = append(merged[place].machines, branch.machines...)
			continue
		}
		places[branch.Expr] = len(merged)
		merged = append(merged, branch)
	}
	return merged
}

// Rule returns the branches as one expression, or "" if there are none.
func (a Answer) Rule() string {
	var parts []string
	for i, branch := range a.Branches {
		parts = append(parts, branch.String())
		if branch.Condition != "" && i == len(a.Branches)-1 {
			parts = append(parts, "omit")
		}
	}
	return strings.Join(parts, " else ")
}

func (b Branch) String() string {
	expr := b.Expr
	if inner, isWrapped := strings.CutPrefix(expr, "("); isWrapped && strings.IndexByte(inner, ')') == len(inner)-1 {
		expr = inner[:len(inner)-1]
	}
	if b.Condition == "" {
		return expr
	}
	return expr + " if " + b.Condition
}
