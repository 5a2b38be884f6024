package infer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"
)

// Conditions finds the condition that holds for exactly some of a fleet's machines, and that lasts when it changes.
type Conditions struct {
	machines []*Machine
	values   *StateValues
	// nameFact is the name that conditions use: one that every machine has.
	nameFact string
	// lastingNames says whether the cloud's names can stand in a list: they are distinct, and hold no id.
	lastingNames bool

	roleLabels map[labelOfBlock]bool
	// mentionedAs has the machines under their names and addresses, once Enumerated has needed it.
	mentionedAs map[string]*Machine

	series []*series
	// seriesOf and features know the imagined machines too.
	seriesOf map[*Machine]*series
	features map[*Machine][]feature
	// having lists the machines for which each feature holds, and havingBoth remembers that for two features.
	having     map[feature]selection
	havingBoth map[[2]feature]selection
}

// selection is the machines for which something holds: those of today, and those that the fleet may gain.
type selection struct{ present, imagined []*Machine }

func (s selection) filter(holds func(*Machine) bool) selection {
	keep := func(m *Machine, _ int) bool { return holds(m) }
	return selection{lo.Filter(s.present, keep), lo.Filter(s.imagined, keep)}
}

// Condition is an expression that holds for some machines.
type Condition struct {
	Kind Kind
	Expr string
	// Missed has the last machine of each series whose next machine should meet the condition, and will not.
	Missed []*Machine
	// KeyedBy is set if the subject is named after a value, so that another value may call for a group of its own.
	KeyedBy string

	selection
	// isBound is set if it names a resource or a module, so that a machine of a new one cannot meet it by chance.
	isBound bool
	// isMeant is set if it looks for something that is named like the group or the variable.
	isMeant bool
}

// Growing returns the last machine of each series whose next machine belongs with some members.
func (c *Conditions) Growing(members []*Machine) []*Machine {
	return lo.Map(c.newTrial(members).wanted, func(s *series, _ int) *Machine { return s.last() })
}

// NewConditions indexes a fleet.
func NewConditions(machines []*Machine, values *StateValues) *Conditions {
	c := &Conditions{
		machines: machines, values: values, nameFact: "tf.name", lastingNames: true, series: findSeries(machines),
		seriesOf: map[*Machine]*series{}, features: map[*Machine][]feature{},
		having: map[feature]selection{}, havingBoth: map[[2]feature]selection{},
		roleLabels: findRoleLabels(machines),
	}
	grown := slices.Clone(machines)
	for _, s := range c.series {
		grown = append(grown, s.next)
		for _, m := range append(slices.Clip(s.machines), s.next) {
			c.seriesOf[m] = s
		}
	}
	isTaken := map[string]bool{"": true}
	for _, m := range grown {
		if m.Name == "" {
			c.nameFact = "tf.hcl_name"
		}
		c.lastingNames = c.lastingNames && !isTaken[m.Name] && !values.ChangesIn(m.Name)
		isTaken[m.Name] = true
	}
	for i, m := range grown {
		c.features[m] = c.featuresOf(m)
		for _, f := range c.features[m] {
			having := c.having[f]
			if i < len(machines) {
				having.present = append(having.present, m)
			} else {
				having.imagined = append(having.imagined, m)
			}
			c.having[f] = having
		}
	}
	return c
}

// For returns a condition for exactly the members, of which there must be some. It tries each one that fits today on
// the grown fleet. The subject is the name of the group or the variable.
func (c *Conditions) For(members []*Machine, subject string) Condition {
	if c.isLead(members, subject) {
		if first := c.ranges(members); len(first) > 0 {
			return first[0]
		}
	}
	t := c.newTrial(members)
	common := c.commonFeatures(members)
	candidates := c.singles(common, members, subject)
	// Nothing that is more involved can beat a single feature that passes every trial.
	passes := func(single Condition) bool { return single.isBound && t.faults(single) == 0 }
	if !slices.ContainsFunc(candidates, passes) {
		candidates = slices.Concat(candidates, c.wholeBlocks(members), c.ranges(members),
			c.pairs(common, members, subject), []Condition{c.ForList(members)}, c.rests(members, t))
	}
	best := slices.MinFunc(candidates, func(a, b Condition) int {
		return cmp.Or(cmp.Compare(t.faults(a), t.faults(b)), cmp.Compare(a.doubt(), b.doubt()))
	})
	best.Missed = t.missedBy(best)
	return best
}

// doubt orders conditions that do equally well on the grown fleet. The smallest is likeliest to be what was meant.
func (c Condition) doubt() int {
	switch {
	case c.isMeant:
		return 0
	case c.Kind >= ByList:
		return 4
	case !c.isBound:
		return 3
	case c.Kind == ByPosition: // A label or a name that fits as well also follows a change of the roles.
		return 2
	}
	return 1
}

// A trial knows which of the imagined machines belong with some members.
type trial struct {
	*Conditions
	isMember map[*Machine]bool
	// wanted are the series whose next machine belongs with the members, and touched those that have any member.
	wanted  []*series
	touched map[*series]bool
}

func (c *Conditions) newTrial(members []*Machine) trial {
	t := trial{Conditions: c, isMember: map[*Machine]bool{}, touched: map[*series]bool{}}
	for _, m := range members {
		t.isMember[m] = true
	}
	for _, m := range members {
		if s := c.seriesOf[m]; s != nil && !t.touched[s] {
			t.touched[s] = true
			if lo.EveryBy(s.models, func(model *Machine) bool { return t.isMember[model] }) {
				t.wanted = append(t.wanted, s)
			}
		}
	}
	return t
}

// faults counts the imagined machines that a condition would miss, and those that it would take in wrongly.
// A condition that is named like its subject says itself which machines belong.
func (t trial) faults(c Condition) int {
	if c.isMeant {
		return 0
	}
	return len(t.missedBy(c)) + lo.CountBy(c.imagined, func(m *Machine) bool { return !t.touched[t.seriesOf[m]] })
}

func (t trial) missedBy(c Condition) []*Machine {
	var missed []*Machine
	isTaken := lo.Keyify(c.imagined)
	for _, s := range t.wanted {
		// A new machine may well get a label or a zone that others have, although the imagined one has not.
		if _, takes := isTaken[s.next]; !takes && c.Kind != ByZone && (c.Kind != ByLabel || !c.isMeant) {
			missed = append(missed, s.last())
		}
	}
	return missed
}

// commonFeatures returns those that all members have, the simplest first.
func (c *Conditions) commonFeatures(members []*Machine) []feature {
	common := slices.Clone(c.features[members[0]])
	for _, m := range members[1:] {
		common = slices.DeleteFunc(common, func(f feature) bool { return !slices.Contains(c.features[m], f) })
	}
	return common
}

// ForList names each member, by a name that it keeps when it is recreated.
func (c *Conditions) ForList(members []*Machine) Condition {
	list := Condition{Kind: ByList, selection: selection{present: members}}
	if list.Expr = c.ListFact() + " in " + c.namesOf(members); len(members) == 1 {
		list.Expr = c.ListFact() + " == " + quote(c.ListName(members[0]))
	}
	return list
}

func (c *Conditions) namesOf(machines []*Machine) string {
	return quoteList(lo.Map(machines, func(m *Machine, _ int) string { return c.ListName(m) }))
}

// ListName returns the name by which a list means a machine.
func (c *Conditions) ListName(m *Machine) string {
	if c.lastingNames {
		return m.Name
	}
	return m.HCLName
}

// ListFact is the expression for ListName.
func (c *Conditions) ListFact() string {
	if c.lastingNames {
		return "tf.name"
	}
	return "tf.hcl_name"
}

// Ranking returns an expression that numbers machines in their order by one of their facts, such as the resource.
// It returns false if the fact cannot give that order.
func Ranking(machines []*Machine, fact string, of func(*Machine) string) (string, bool) {
	runs := lo.PartitionBy(machines, of)
	entries := make([]string, len(runs))
	for i, run := range runs {
		isInOrder := slices.IsSortedFunc(run, func(a, b *Machine) int { return cmp.Compare(a.Position, b.Position) })
		if key := of(run[0]); key == "" || !canQuote(key) || !isInOrder {
			return "", false
		}
		entries[i] = quote(of(run[0])) + ": " + strconv.Itoa(i+1)
	}
	expr := "{" + strings.Join(entries, ", ") + "}.get(" + fact + ")"
	return expr, slices.Equal(slices.Concat(runs...), machines) && len(expr) <= maxLookup
}
