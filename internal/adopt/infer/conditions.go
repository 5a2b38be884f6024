package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// Conditions finds the simplest condition that holds for some of a fleet's machines and for no others.
type Conditions struct {
	machines []*Machine
	// nameFact is the name that conditions use: one that every machine has.
	nameFact                    string
	labelCounts, resourceCounts map[string]int
	features                    map[*Machine][]Condition
	// having lists the machines for which each feature holds, and pairCounts counts them for two features.
	having     map[Condition][]*Machine
	pairCounts map[[2]Condition]int
	// lastingNames says whether the cloud's names can stand in a list: they are distinct, and hold no id.
	lastingNames bool
}

// NewConditions indexes a fleet.
func NewConditions(machines []*Machine, values *StateValues) *Conditions {
	c := &Conditions{
		machines: machines, nameFact: "tf.name", labelCounts: map[string]int{}, features: map[*Machine][]Condition{},
		having: map[Condition][]*Machine{}, pairCounts: map[[2]Condition]int{}, lastingNames: true,
		resourceCounts: map[string]int{},
	}
	isTaken := map[string]bool{"": true}
	for _, m := range machines {
		for key := range m.Labels {
			c.labelCounts[key]++
		}
		c.resourceCounts[m.Resource]++
		if m.Name == "" {
			c.nameFact = "tf.hcl_name"
		}
		c.lastingNames = c.lastingNames && !isTaken[m.Name] && !values.ChangesIn(m.Name)
		isTaken[m.Name] = true
	}
	for _, m := range machines {
		c.features[m] = c.featuresOf(m)
		for _, feature := range c.features[m] {
			c.having[feature] = append(c.having[feature], m)
		}
	}
	return c
}

// For returns a condition for exactly the members, of which there must be some. Of several that fit, one that looks for
// something like the subject, such as a group's name, is the likeliest to be what its author meant.
func (c *Conditions) For(members []*Machine, subject string) Condition {
	common := c.commonFeatures(members)
	fitting := slices.DeleteFunc(
		slices.Clone(common),
		func(f Condition) bool { return len(c.having[f]) != len(members) },
	)
	for _, feature := range fitting {
		if feature.Kind != ByType && areRelated(subject, feature.value) {
			return feature
		}
	}
	isEverything := len(members) == len(c.machines)
	for _, feature := range fitting {
		// A lone machine is often the only one in its zone or of its type by chance.
		byChance := len(members) == 1 && feature.Kind >= ByZone
		if !byChance && (!isEverything || feature.Kind <= ByModule) {
			return feature
		}
	}
	if isEverything {
		return Condition{Kind: Everything, Expr: "true"}
	}
	two, hasTwo := c.forTwo(common, len(members))
	if several, isFound := c.ForWholeBlocks(members); isFound && two.Kind != ByTwo {
		return several
	}
	if hasTwo {
		return two
	}
	return c.ForList(members)
}

// commonFeatures returns those that all members have, the simplest first.
func (c *Conditions) commonFeatures(members []*Machine) []Condition {
	common := slices.Clone(c.features[members[0]])
	for _, m := range members[1:] {
		common = slices.DeleteFunc(common, func(f Condition) bool { return !slices.Contains(c.features[m], f) })
	}
	return common
}

// ForWholeBlocks returns a condition for members that are all the machines of some resources, or of some modules.
func (c *Conditions) ForWholeBlocks(members []*Machine) (Condition, bool) {
	for _, kind := range []Kind{ByResource, ByModule} {
		var exprs, values []string
		isSeen := map[Condition]bool{}
		covered := 0
		for _, m := range members {
			place := slices.IndexFunc(c.features[m], func(f Condition) bool { return f.Kind == kind })
			if place < 0 {
				covered = -len(c.machines)
			} else if feature := c.features[m][place]; !isSeen[feature] {
				isSeen[feature] = true
				covered += len(c.having[feature])
				exprs = append(exprs, feature.Expr)
				values = append(values, feature.value)
			}
		}
		switch {
		case covered != len(members):
		case kind == ByResource && len(values) > 1:
			return Condition{Kind: BySeveral, Expr: "tf.resource in " + quoteList(values)}, true
		case len(exprs) <= maxBranches:
			return Condition{Kind: BySeveral, Expr: strings.Join(exprs, " or ")}, true
		}
	}
	return Condition{}, false
}

// areWholeResources reports whether the members include every machine whose resource has the name of one of theirs.
func (c *Conditions) areWholeResources(members []*Machine) bool {
	covered := 0
	for _, sharing := range lo.PartitionBy(members, func(m *Machine) string { return m.Resource }) {
		covered += c.resourceCounts[sharing[0].Resource]
	}
	return covered == len(members)
}

func (c *Conditions) forTwo(common []Condition, size int) (Condition, bool) {
	var pairs [][2]Condition
	for i, first := range common {
		for _, second := range common[i+1:] {
			byChance := size == 1 && (first.Kind == ByZone || second.Kind == ByZone)
			if first.Kind < ByType && !byChance && c.countWithBoth(first, second) == size {
				pairs = append(pairs, [2]Condition{first, second})
			}
		}
	}
	if len(pairs) == 0 {
		return Condition{}, false
	}
	best := slices.MinFunc(pairs, func(a, b [2]Condition) int { return cmp.Compare(a[1].Kind, b[1].Kind) })
	return Condition{Kind: max(ByTwo, best[1].Kind), Expr: best[0].Expr + " and " + best[1].Expr}, true
}

func (c *Conditions) countWithBoth(a, b Condition) int {
	if len(c.having[b]) < len(c.having[a]) {
		a, b = b, a
	}
	count, isKnown := c.pairCounts[[2]Condition{a, b}]
	if isKnown {
		return count
	}
	for _, m := range c.having[a] {
		if slices.Contains(c.features[m], b) {
			count++
		}
	}
	c.pairCounts[[2]Condition{a, b}] = count
	return count
}

// ForList names each member, by a name that it keeps when it is recreated.
func (c *Conditions) ForList(members []*Machine) Condition {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = c.ListName(m)
	}
	if len(names) == 1 {
		return Condition{Kind: ByList, Expr: c.listFact() + " == " + quote(names[0])}
	}
	return Condition{Kind: ByList, Expr: c.listFact() + " in " + quoteList(names)}
}

// ListName returns the name by which a list means a machine.
func (c *Conditions) ListName(m *Machine) string {
	if c.lastingNames {
		return m.Name
	}
	return m.HCLName
}

func (c *Conditions) listFact() string {
	if c.lastingNames {
		return "tf.name"
	}
	return "tf.hcl_name"
}
