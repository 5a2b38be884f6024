package infer

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/samber/lo"

	"tf-inventory/state"
)

// This file imagines the fleet after it has grown, so that a rule can be tried on machines that are not there yet.

// A series is machines that Terraform could make one more of: those of a count or a for_each, or resources that
// are numbered, as web1 and web2 are.
type series struct {
	// machines are in Terraform's order.
	machines []*Machine
	// next is the machine that would be added.
	next *Machine
	// models are the machines that next should be treated like. A group that has all of them should have next too.
	// A group that has none of the series should not. Of any other group, nothing is known.
	models []*Machine
	// roles counts the different sets of groups that the machines are in.
	roles int
	// isByPosition remembers hasPositions.
	isByPosition bool
}

var (
	// lastIndex splits an address around its last count or key.
	lastIndex = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(.*)\[(\d+|"(?:[^"\\]|\\.)*")\]([^\[\]"]*)$`)
	})
	// numbering is the end of a name or a key such as web1, web-a or "a".
	numbering = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d+|[-_"][a-z])("|\.|$)`) })
)

// findSwitches marks the likes of module.vm["a"].aws_instance.this[0]. Published modules make one machine in that
// way, so the next one comes from another instance of the module.
func findSwitches(machines []*Machine) {
	for _, siblings := range lo.GroupBy(machines, (*Machine).Block) {
		isSwitch := lo.EveryBy(siblings, func(m *Machine) bool {
			return strings.HasSuffix(m.Module, "]") && strings.HasSuffix(m.Address, ".this[0]") && !m.IsGenerated()
		})
		for _, m := range siblings {
			m.isSwitched = m.isSwitched || isSwitch
		}
	}
}

func (m *Machine) addressInSeries() string {
	if m.isSwitched {
		return strings.TrimSuffix(m.Address, "[0]")
	}
	return m.Address
}

// seriesName is the same for the machines of one series.
func (m *Machine) seriesName() string {
	parts := lastIndex().FindStringSubmatch(m.addressInSeries())
	switch {
	case m.IsGenerated():
		return m.Source + " " + m.Address
	case parts == nil:
		return m.Source + " " + numbering().ReplaceAllString(m.Address, "#$2")
	case numbering().MatchString(parts[2]):
		return m.Source + " " + parts[1] + numbering().ReplaceAllString(parts[2], "#") + parts[3]
	}
	return m.Source + " " + parts[1] + parts[3]
}

// isCounted reports whether a new machine of the series comes after the present ones.
func (m *Machine) isCounted() bool {
	parts := lastIndex().FindStringSubmatch(m.addressInSeries())
	return m.IsGenerated() || parts != nil && parts[2][0] != '"'
}

// hasPositions reports whether a machine's index says what it is. It does not for a count over a list of names, such
// as git, ci and wiki: when one is removed, the later ones move up.
func (s *series) hasPositions() bool {
	last := s.last()
	isLikeAnother := slices.ContainsFunc(s.machines[:len(s.machines)-1], func(m *Machine) bool {
		return m.Name == last.Name || m.role() == last.role() && s.roles <= 2
	})
	return last.isCounted() &&
		(len(s.machines) == 1 || last.IsGenerated() || isLikeAnother || len(numbersIn(last.Name)) > 0 ||
			numbering().MatchString(last.Name))
}

func (m *Machine) role() string { return strings.Join(m.Groups, " ") }

func findSeries(machines []*Machine) []*series {
	findSwitches(machines)
	var found []*series
	for _, members := range lo.PartitionBy(machines, (*Machine).seriesName) {
		if len(members) > 1 || members[0].mayMultiply() {
			s := &series{machines: members, roles: len(lo.UniqBy(members, (*Machine).role))}
			s.isByPosition = s.hasPositions()
			s.next, s.models = s.imagineNext(), s.findModels()
			found = append(found, s)
		}
	}
	return found
}

func (s *series) last() *Machine { return s.machines[len(s.machines)-1] }

// findModels returns the last machine if the series looks like "the first few, and the rest". Otherwise each machine
// may have a role of its own, and the next one is only like all of them together.
func (s *series) findModels() []*Machine {
	last := s.last()
	isNumbered := s.isByPosition || !last.isCounted() && strings.Contains(last.seriesName(), "#")
	peers := lo.CountBy(s.machines, func(m *Machine) bool { return m.role() == last.role() })
	// A group such as node2 is about one machine, and one such as replicas is about the rest.
	ownGroups := lo.Without(last.Groups, s.machines[0].Groups...)
	isRest := s.isByPosition && s.roles == 2 && !slices.ContainsFunc(ownGroups, endsInDigit)
	if isNumbered && (peers > 1 || isRest) {
		return []*Machine{last}
	}
	return s.machines
}

// hasRest is false for two machines that each have a role of their own, so that a third would be like neither.
func (s *series) hasRest() bool { return len(s.machines) != 2 || len(s.models) == 1 }

// unseen makes of a value one that no machine has, and that still starts as the others do.
const unseen = "-new"

// imagineNext copies the last machine, with new values for all that tells it from the others.
func (s *series) imagineNext() *Machine {
	last := s.last()
	next := &Machine{Facts: last.Facts, isSwitched: last.isSwitched}
	next.Attributes = ""
	for _, own := range []*string{&next.HCLName, &next.ID, &next.PublicIP, &next.PrivateIP, &next.IPv6, &next.FQDN} {
		*own += unseen
	}
	next.Name = s.nextValue(func(m *Machine) string { return m.Name })
	next.Labels = maps.Clone(last.Labels)
	for key := range last.Labels {
		next.Labels[key] = s.nextValue(func(m *Machine) string { return m.Labels[key] })
	}
	if slices.ContainsFunc(s.machines, func(m *Machine) bool { return m.Zone != last.Zone }) {
		next.Zone += unseen
	}
	s.giveNextPlace(next)
	return next
}

// nextValue returns the last machine's value if another shares it, and otherwise a new one. A count of one, or a
// lone key such as db-1, shows nothing, so a value there is the machine's own only if it holds a number.
func (s *series) nextValue(of func(*Machine) string) string {
	value := of(s.last())
	isShared := slices.ContainsFunc(s.machines[:len(s.machines)-1], func(m *Machine) bool { return of(m) == value })
	isNumbered := s.last().isCounted() || endsInDigit(cmp.Or(s.last().moduleKey(), s.last().Index.Text()))
	if len(s.machines) == 1 && isNumbered && !s.last().IsGenerated() {
		isShared = len(numbersIn(value)) == 0
	}
	if isShared || value == "" {
		return value
	}
	// A word such as wiki says nothing of the next one, which only starts as the last two do.
	if len(s.machines) > 1 && len(numbersIn(value)) == 0 && !numbering().MatchString(value) {
		for before := of(s.machines[len(s.machines)-2]); !strings.HasPrefix(before, value); {
			value = value[:len(value)-1]
		}
	}
	return value + unseen
}

// giveNextPlace sets the index, the module or the resource, whichever the machines of the series differ in.
func (s *series) giveNextPlace(next *Machine) {
	last := s.last()
	count, isCount := last.count()
	moduleCount, isInCountedModule := last.moduleCount()
	switch {
	case last.IsGenerated():
	case isCount:
		_, next.Index, _ = state.ParseAddress(fmt.Sprintf("a.b[%d]", count+1))
	case last.Index.Text() != "" && !last.isSwitched:
		_, next.Index, _ = state.ParseAddress(fmt.Sprintf("a.b[%q]", last.Index.Text()+unseen))
	case isInCountedModule:
		next.Module = fmt.Sprintf("%s[%d]", last.Module[:strings.LastIndexByte(last.Module, '[')], moduleCount+1)
	case last.moduleKey() != "":
		next.Module = strings.TrimSuffix(last.Module, `"]`) + unseen + `"]`
	case last.mayMultiply() || last.Module != s.machines[0].Module:
		next.Module += unseen
	case endsInDigit(last.Resource):
		next.Resource += "000"
	default:
		next.Resource += unseen
	}
}

// moduleCount returns the count.index of the machine's module, if that has one. moduleCountExpr is its expression.
func (m *Machine) moduleCount() (int, bool) {
	index, err := strconv.Atoi(strings.TrimSuffix(m.Module[strings.LastIndexByte(m.Module, '[')+1:], "]"))
	return index, err == nil
}

const moduleCountExpr = "(tf.module.split('[')[-1][:-1] | int)"

// moduleKey returns the each.key of the machine's module, or "". moduleKeyExpr is its expression.
func (m *Machine) moduleKey() string {
	if parts := strings.Split(m.Module, `"`); len(parts) == 3 && parts[2] == "]" {
		return parts[1]
	}
	return ""
}

const moduleKeyExpr = `tf.module.split('"')[1]`

// count returns the machine's count.index, if it has one.
func (m *Machine) count() (int, bool) {
	index, err := strconv.Atoi(m.Index.JSON())
	return index, err == nil && !m.isSwitched
}

func endsInDigit(text string) bool { return strings.TrimRight(text, "0123456789") != text }

var number = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+[a-zA-Z]?`) })

// numbersIn returns the numbers of a text. The 8 of k8s is part of a word, and so is none.
func numbersIn(text string) []string {
	return lo.Filter(number().FindAllString(text, -1), func(found string, _ int) bool { return endsInDigit(found) })
}

// Undecided returns the last machine of each count or for_each whose machines have roles of their own. No rule can
// tell which role a new machine would have, unless a label says so.
func (c *Conditions) Undecided() []*Machine {
	var lasts []*Machine
	for _, s := range c.series {
		isDecided := slices.ContainsFunc(lo.Keys(s.last().Labels), func(key string) bool {
			return c.isRoleLabel(s.last(), key)
		})
		if s.roles > 1 && len(s.models) > 1 && s.last().mayMultiply() && !isDecided {
			lasts = append(lasts, s.last())
		}
	}
	return lasts
}
