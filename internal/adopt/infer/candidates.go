package infer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// This file has the kinds of condition. Each function returns those that hold for exactly the members today.

func (c *Conditions) singles(common []feature, members []*Machine, subject string) []Condition {
	var found []Condition
	for _, f := range common {
		single := Condition{Kind: f.kind, Expr: f.expr, selection: c.having[f], isBound: f.binds(members[0])}
		if len(single.present) == len(members) && c.weigh(&single, f, subject) {
			found = append(found, single)
		}
	}
	if len(members) == len(c.machines) {
		everything := selection{members, lo.Map(c.series, func(s *series, _ int) *Machine { return s.next })}
		// What all machines have today, such as a zone, says nothing about the ones to come.
		found = slices.DeleteFunc(found, func(single Condition) bool { return !single.isBound && !single.isMeant })
		found = append(found, Condition{Kind: Everything, Expr: "true", selection: everything})
	}
	return found
}

// weigh sets isMeant and KeyedBy. It reports whether a condition is worth trying: a label, a name or a zone that only
// one machine would ever have is that machine's own, and no rule.
func (c *Conditions) weigh(condition *Condition, f feature, subject string) bool {
	isNamedAlike := f.isNamedLike(subject)
	isLone := len(condition.present) == 1
	switch f.kind {
	case ByKey, ByModule:
		condition.isMeant = isNamedAlike && f.isOneInstance
	case ByLabel, ByZone:
		condition.isMeant = isNamedAlike && len(condition.present) < len(c.machines) &&
			(!isLone || c.hasSiblings(condition.present[0]))
	}
	if f.kind == ByZone {
		condition.KeyedBy = "zone"
	} else if f.value == subject && c.isRoleLabel(condition.present[0], f.label) {
		condition.KeyedBy = "value of the label " + f.label
	}
	isOwn := isLone && len(condition.imagined) == 0 && slices.Contains([]Kind{ByLabel, ByName, ByZone, ByType}, f.kind)
	return condition.isMeant || !isOwn || c.isRoleLabel(condition.present[0], f.label)
}

func (c *Conditions) hasSiblings(m *Machine) bool {
	return m.mayMultiply() && len(c.having[c.features[m][0]].present) > 1
}

func (c *Conditions) pairs(common []feature, members []*Machine, subject string) []Condition {
	var found []Condition
	for i, first := range common {
		for _, second := range common[i+1:] {
			both := c.withBoth(first, second)
			if len(both.present) != len(members) || first.kind >= ByZone {
				continue
			}
			pair := Condition{Kind: second.kind, Expr: first.expr + " and " + second.expr, selection: both}
			pair.isBound = first.binds(members[0]) || second.binds(members[0])
			// A second fact that leaves no machine out would only make the rule narrower than it was meant.
			narrows := len(c.having[first].present) > len(members) ||
				first.kind == ByResource && second.kind == ByModule
			if narrows && c.weigh(&pair, second, subject) {
				found = append(found, pair)
			}
		}
	}
	return found
}

func (c *Conditions) withBoth(a, b feature) selection {
	if len(c.having[b].present) < len(c.having[a].present) {
		a, b = b, a
	}
	both, isKnown := c.havingBoth[[2]feature{a, b}]
	if !isKnown {
		both = c.having[a].filter(func(m *Machine) bool { return slices.Contains(c.features[m], b) })
	}
	// Only a long list is worth remembering, and there are few of those.
	if len(c.having[a].present) > maxBranches {
		c.havingBoth[[2]feature{a, b}] = both
	}
	return both
}

// wholeBlocks is for members that are all the machines of some resources, or of some modules.
func (c *Conditions) wholeBlocks(members []*Machine) []Condition {
	blocks := lo.UniqBy(members, (*Machine).Block)
	var found []Condition
	for variant, conditionFor := range []func(*Machine) Condition{c.forResource, c.forModule, c.forBlock} {
		parts := lo.Map(blocks, func(m *Machine, _ int) Condition { return conditionFor(m) })
		parts = lo.UniqBy(parts, func(part Condition) string { return part.Expr })
		// Each part has a member. If the parts overlap, or have other machines too, the sum is larger.
		if lo.SumBy(parts, func(part Condition) int { return len(part.present) }) != len(members) {
			continue
		}
		several := Condition{Kind: BySeveral, selection: selection{present: members}}
		several.isBound = lo.EveryBy(blocks, func(m *Machine) bool { return conditionFor(m).isBound })
		several.imagined = lo.FlatMap(parts, func(part Condition, _ int) []*Machine { return part.imagined })
		several.Expr = strings.Join(lo.Map(parts, func(part Condition, _ int) string { return part.Expr }), " or ")
		if variant == 0 && len(parts) > 1 {
			resources := lo.Map(blocks, func(m *Machine, _ int) string { return m.Resource })
			several.Expr = "tf.resource in " + quoteList(lo.Uniq(resources))
		}
		if variant == 0 || len(parts) <= maxBranches {
			found = append(found, several)
		}
	}
	return found
}

func (c *Conditions) forResource(m *Machine) Condition {
	f := c.features[m][0]
	return Condition{Expr: f.expr, selection: c.having[f], isBound: f.binds(m)}
}

// forModule falls back to the resource for a machine of the root module.
func (c *Conditions) forModule(m *Machine) Condition {
	if f, isInModule := lo.Find(c.features[m], func(f feature) bool { return f.kind == ByModule }); isInModule {
		return Condition{Expr: f.expr, selection: c.having[f], isBound: true}
	}
	return c.forResource(m)
}

// ForWholeBlocks returns a condition for members that are all the machines of some resources, or of some modules.
func (c *Conditions) ForWholeBlocks(members []*Machine) (Condition, bool) {
	found := c.wholeBlocks(members)
	if bound, hasBound := lo.Find(found, func(several Condition) bool { return several.isBound }); hasBound {
		return bound, true
	}
	return lo.First(found)
}

// forBlock returns the condition for all machines of the resource that made one.
func (c *Conditions) forBlock(m *Machine) Condition {
	resource := c.features[m][0]
	block := Condition{Expr: resource.expr, selection: c.having[resource], isBound: true}
	if module, isInModule := lo.Find(c.features[m], func(f feature) bool { return f.kind == ByModule }); isInModule {
		block.Expr, block.selection = module.expr+" and "+resource.expr, c.withBoth(module, resource)
	}
	return block
}

// ranges is for the first few machines of a count, or for the rest of it. A key is no position: when another key
// comes or goes, the machine must stay where it is.
func (c *Conditions) ranges(members []*Machine) []Condition {
	s := c.seriesOf[members[0]]
	indexes := make([]int, len(members))
	for i, m := range members {
		var hasPosition bool
		if indexes[i], hasPosition = c.positionOf(m); !hasPosition || m.IsGenerated() {
			return nil
		}
	}
	first, last := slices.Min(indexes), slices.Max(indexes)
	end, _ := s.last().count()
	var test string
	switch {
	case last == 0:
		test = "tf.index == 0"
	case first == 0:
		test = fmt.Sprintf("tf.index < %d", last+1)
	// A lone last machine is the rest only where nothing suggests that it has a role of its own.
	case last == end && (first < last || len(s.models) == 1 && (first == 1 || s.roles == 2)):
		test, last = fmt.Sprintf("tf.index >= %d", first), end+1
	default:
		return nil
	}
	block := c.forBlock(members[0])
	// Another resource of that name may have keys, which cannot be compared with a number.
	isComparable := lo.EveryBy(block.present, func(m *Machine) bool { _, isCount := m.count(); return isCount })
	block.Kind, block.Expr = ByPosition, block.Expr+" and "+test
	block.selection = block.filter(func(m *Machine) bool { i, _ := m.count(); return first <= i && i <= last })
	if !isComparable || !lo.ElementsMatch(block.present, members) {
		return nil
	}
	return []Condition{block}
}

// rests is for all machines of a resource but a few, which it names.
func (c *Conditions) rests(members []*Machine, t trial) []Condition {
	block := c.forBlock(members[0])
	if len(block.present) >= 2*len(members) || members[0].IsGenerated() {
		return nil
	}
	inside, others := lo.FilterReject(block.present, func(m *Machine, _ int) bool { return t.isMember[m] })
	if len(inside) != len(members) || len(others) == 0 {
		return nil
	}
	block.Kind, block.present = ByRest, members
	block.Expr += " and " + c.ListFact() + " not in " + c.namesOf(others)
	return []Condition{block}
}
