package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/ansible"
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
	// Missed has the last machine of each series whose next machine gets no value, although its models have one.
	Missed []*Machine
}

// Branch is a formula, and the condition under which it applies.
type Branch struct {
	Condition string
	// IsList is set for a branch that names its machines, so that a new machine is not in it.
	IsList bool

	formula
	machines []*Machine
	// imagined are the machines to come that meet the condition.
	imagined        []*Machine
	isWholeResource bool
}

// maxBranches is the most that a person would read in one rule. Names have an entry each, so there may be more.
const (
	maxBranches    = 8
	maxNameEntries = 100
)

type problem struct {
	*Solver
	Question
	// isAlone is set while a formula is sought for a single machine.
	isAlone bool
}

// Solve looks for one formula for all machines, then for each resource, for each role in it, and for each value.
func (s *Solver) Solve(q Question) Answer {
	p := &problem{Solver: s, Question: q}
	var answer Answer
	branches, unsolved := p.solveEach([][]*Machine{q.Machines})
	if len(unsolved) > 0 {
		branches, unsolved = p.solveEach(lo.PartitionBy(unsolved, (*Machine).Block))
		byRole, unsolved := p.solveEachRole(unsolved)
		var byValue []Branch
		byValue, answer.Listed = p.solveEachValue(unsolved)
		branches = merge(slices.Concat(branches, byRole, byValue))
	}
	p.giveConditions(branches, &answer)
	for _, s := range s.newTrial(q.Machines).wanted {
		if _, isFound := answer.branchFor(s.next); !isFound {
			answer.Missed = append(answer.Missed, s.last())
		}
	}
	return answer
}

// giveConditions adds branches to the answer: with a condition, as listed values, or as entries of one look-up.
func (p *problem) giveConditions(branches []Branch, answer *Answer) {
	// A new machine must never get the name or the address of another.
	isIdentity := p.IsName || slices.Contains(ansible.Host.Variables, p.Variable)
	var inLookup []Branch
	for _, branch := range branches {
		condition := p.For(branch.machines, p.Variable)
		branch.isWholeResource = !isIdentity && p.areWholeResources(branch.machines)
		isForOne := branch.isForOne(condition, len(branches))
		isFull := len(answer.Branches) >= lo.Ternary(p.IsName, maxNameEntries, maxBranches)
		isListLike := condition.Kind == ByList && branch.isConstant || isFull ||
			branch.isConstant && (isIdentity || isForOne && len(branches) > maxBranches)
		canBeListed := !slices.ContainsFunc(branch.machines, func(m *Machine) bool { return !p.CanBeListed(m) })
		// A list of hosts would lack a resource's next machine, which a look-up by resource has.
		canBeListed = canBeListed && (!branch.isWholeResource || len(condition.imagined) == 0)
		switch {
		case len(branch.machines) == len(p.machines) && !isListLike && p.suitsAnyMachine(branch):
			answer.Branches = append(answer.Branches, branch)
		case branch.isConstant && canBeListed && (isListLike || isForOne):
			answer.Listed = append(answer.Listed, branch.machines...)
		case isListLike:
			inLookup = append(inLookup, branch)
		default:
			branch.Condition, branch.IsList = condition.Expr, condition.Kind == ByList
			branch.imagined = condition.imagined
			answer.Branches = append(answer.Branches, branch)
		}
	}
	if p.IsName && len(inLookup) <= maxBranches && len(inLookup) > 0 {
		for _, branch := range inLookup {
			branch.Condition, branch.IsList = p.ForList(branch.machines).Expr, true
			answer.Branches = append(answer.Branches, branch)
		}
	} else if len(inLookup) > 0 {
		lookups, rest := p.lookup(inLookup)
		answer.Branches = append(answer.Branches, lookups...)
		answer.Listed = append(answer.Listed, rest...)
	} else if len(p.Machines) == len(p.machines) && len(answer.Listed) == 0 {
		p.dropLargestCondition(answer.Branches)
	}
}

// isForOne reports whether a branch is about one machine, and not about a kind that has one machine today.
func (b Branch) isForOne(condition Condition, branches int) bool {
	if len(b.machines) > 1 || condition.Kind != ByPosition {
		return len(b.machines) == 1 && len(condition.imagined) == 0
	}
	// A number, such as a priority, or the machine's own address is not meant for the machines that are added after it.
	m := b.machines[0]
	isOwn := strings.ContainsAny(b.expr[:1], "0123456789") ||
		len(condition.imagined) > 0 && strings.Contains(b.expr, member(m.Resource)+indexSuffix(m.Index))
	return isOwn || len(condition.imagined) == 0 && branches > 2
}

// areWholeResources reports whether the members include every machine whose resource has the name of one of theirs.
func (c *Conditions) areWholeResources(members []*Machine) bool {
	resources := lo.Uniq(lo.Map(members, func(m *Machine, _ int) feature { return c.features[m][0] }))
	return lo.SumBy(resources, func(f feature) int { return len(c.having[f].present) }) == len(members)
}

// branchFor returns the branch that gives an imagined machine its value.
func (a Answer) branchFor(m *Machine) (Branch, bool) {
	return lo.Find(a.Branches, func(b Branch) bool {
		return b.Condition == "" && !b.IsList || slices.Contains(b.imagined, m)
	})
}

// solveEach returns a branch for each set of machines that one formula fits, and the machines of the other sets.
func (p *problem) solveEach(sets [][]*Machine) (branches []Branch, unsolved []*Machine) {
	for _, machines := range sets {
		if f, isFound := p.formulaFor(machines); isFound {
			branches = append(branches, Branch{formula: f, machines: machines})
		} else {
			unsolved = append(unsolved, machines...)
		}
	}
	return branches, unsolved
}

// solveEachRole is for a resource whose machines are named after their roles, such as master, worker1 and worker2.
func (p *problem) solveEachRole(machines []*Machine) (branches []Branch, unsolved []*Machine) {
	if !p.IsName {
		return nil, machines
	}
	for _, peers := range lo.PartitionBy(machines, func(m *Machine) string { return m.Block() + " " + m.role() }) {
		s := p.seriesOf[peers[0]]
		if isRest := s != nil && slices.Equal(s.models, peers); len(peers) == 1 && !isRest {
			unsolved = append(unsolved, peers...)
			continue
		}
		found, rest := p.solveEach([][]*Machine{peers})
		branches, unsolved = append(branches, found...), append(unsolved, rest...)
	}
	slices.SortFunc(unsolved, func(a, b *Machine) int { return cmp.Compare(a.Position, b.Position) })
	return branches, unsolved
}

func (p *problem) formulaFor(machines []*Machine) (formula, bool) {
	first := machines[0]
	varies := slices.ContainsFunc(machines, func(m *Machine) bool { return p.Values[m] != p.Values[first] })
	p.isAlone = len(machines) == 1
	fits := func(f formula) bool {
		return !slices.ContainsFunc(machines, func(m *Machine) bool { return !isSame(f.of(m), p.Values[m]) })
	}
	if varies || p.isAlone {
		if composite, isFound := p.composite(machines); isFound {
			return composite, true
		}
	}
	for candidate := range p.candidates(first, varies) {
		if fits(candidate) {
			return candidate, true
		}
	}
	series, isFound := p.series(machines)
	return series, isFound && fits(series)
}

func isSame(a, b string) bool {
	return a == b || rawjson.IsString(a) && rawjson.IsString(b) && rawjson.Unquote(a) == rawjson.Unquote(b)
}

// solveEachValue is for machines whose values follow no pattern, so a value is text or else a fact of its machine.
func (p *problem) solveEachValue(machines []*Machine) (branches []Branch, unsolved []*Machine) {
	for _, sharing := range lo.PartitionBy(machines, func(m *Machine) string { return p.Values[m] }) {
		p.isAlone = false
		found := p.sharedFormula(sharing[0])
		if len(sharing) == 1 && !p.IsShared {
			found = slices.Concat(p.identitiesOf(sharing[0]), found)
		}
		if len(found) == 0 {
			unsolved = append(unsolved, sharing...)
			continue
		}
		branches = append(branches, Branch{formula: found[0], machines: sharing})
	}
	return branches, unsolved
}

// dropLargestCondition makes the branch with the most machines the one for all others, new machines included.
func (p *problem) dropLargestCondition(branches []Branch) {
	slices.SortStableFunc(branches, func(a, b Branch) int { return cmp.Compare(len(a.machines), len(b.machines)) })
	last := &branches[len(branches)-1]
	if p.suitsAnyMachine(*last) && (!last.isConstant || len(last.machines) > 1) {
		last.Condition, last.IsList = "", false
	}
}

// suitsAnyMachine is false for a name such as 'web' ~ tf.index, which a machine of a new resource would want too.
func (p *problem) suitsAnyMachine(b Branch) bool {
	isInExpr := func(trait formula) bool { return strings.Contains(b.expr, trait.expr) }
	if strings.Contains(b.expr, "tf.module") { // A machine outside the modules has none to read.
		return false
	}
	return !p.IsName || !slices.ContainsFunc(traits, isInExpr) && !strings.Contains(b.expr, numberInName)
}

// merge makes one branch of those with the same formula.
func merge(branches []Branch) []Branch {
	var merged []Branch
	places := map[string]int{}
	for _, branch := range branches {
		if place, isKnown := places[branch.expr]; isKnown {
			merged[place].machines = append(merged[place].machines, branch.machines...)
			continue
		}
		places[branch.expr] = len(merged)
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
	expr := b.expr
	if inner, isWrapped := strings.CutPrefix(expr, "("); isWrapped && strings.IndexByte(inner, ')') == len(inner)-1 {
		expr = inner[:len(inner)-1]
	}
	if b.Condition == "" {
		return expr
	}
	return expr + " if " + b.Condition
}
