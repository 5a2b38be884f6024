package inventory

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"tf-inventory/groups"
	"tf-inventory/internal/ansible/pattern"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory/internal/naming"
)

// groupDefinition is a compiled GroupDefinition.
type groupDefinition struct {
	GroupDefinition
	// name is the group's name in the inventory.
	name string
	// pattern is nil if the definition has no `hosts`.
	pattern *pattern.Pattern
}

func (d *groupDefinition) title() string { return "groups." + d.Name + ".hosts" }

// unknownName is a child group, or a term of a pattern, that names nothing.
type unknownName struct {
	// key is where it stands, such as groups.web.hosts.
	key, origin, term string
}

func (b *Builder) compileGroupDefinitions() error {
	b.groupVars = map[string]bool{}
	for _, entry := range b.config.Groups {
		d := groupDefinition{GroupDefinition: entry, name: naming.WithoutMarker(b.groupName(entry.Name))}
		var err error
		switch {
		case d.name == "" || d.name == "ungrouped":
			err = errors.New("only Ansible decides what is in this group\ngive the group another name")
		case slices.Contains(entry.Children, "all") || slices.Contains(entry.Children, "ungrouped"):
			err = errors.New("`all` and `ungrouped` cannot be children\nselect their hosts with `hosts`")
		case len(entry.Hosts) > 0:
			d.pattern, err = pattern.ParseList(entry.Hosts)
		}
		if err != nil {
			return located(entry.Origin, fmt.Errorf("groups.%s: %w", entry.Name, err))
		}
		for _, v := range entry.Vars {
			b.groupVars[v.Name] = true
		}
		b.groupDefinitions = append(b.groupDefinitions, d)
	}
	return nil
}

// addDefinedGroups adds the config's groups with their variables and children. It returns the children that
// nothing else makes.
func (b *Builder) addDefinedGroups(t *tree) []unknownName {
	for _, d := range b.groupDefinitions {
		g := t.group(d.name)
		if d.name == "all" {
			g = t.all
		}
		g.Vars = lastOfEach(append(g.Vars, d.Vars...))
		t.origins[d.name] = d.Origin
	}
	var unknown []unknownName
	for _, d := range b.groupDefinitions {
		for place, child := range d.Children {
			name := b.groupName(child)
			if t.groups[name] == nil {
				unknown = append(unknown, unknownName{"groups." + d.Name + ".children", d.Origin, name})
			}
			t.link(t.group(d.name), t.group(name), place)
		}
	}
	return unknown
}

// selection fills the groups that have patterns, each after the groups that its pattern reads.
type selection struct {
	inv      *Inventory
	selector *selector
	// definitions has those with a pattern, and selected has their hosts once they are known.
	definitions map[*Group][]*groupDefinition
	selected    map[*groupDefinition][]*Host
	// pending has the definitions that wait for the one at hand.
	pending []*groupDefinition
	unknown []unknownName
}

// selectByPatterns puts hosts into the groups whose patterns select them, and records that in selected.
// It returns the terms that name nothing.
func (b *Builder) selectByPatterns(inv *Inventory, selected map[*groupDefinition][]*Host) ([]unknownName, error) {
	s := &selection{inv: inv, definitions: map[*Group][]*groupDefinition{}, selected: selected}
	var inOrder, forAll []*groupDefinition
	for i := range b.groupDefinitions {
		switch d := &b.groupDefinitions[i]; {
		case d.pattern == nil:
		case d.name == "all":
			forAll = append(forAll, d)
		default:
			inOrder = append(inOrder, d)
			s.definitions[inv.Group(d.name)] = append(s.definitions[inv.Group(d.name)], d)
		}
	}
	if len(inOrder)+len(forAll) == 0 {
		return nil, nil
	}
	s.selector = newSelector(inv.Hosts, groupNames(inv.Groups), inv.Group)
	for _, d := range slices.Concat(inOrder, forAll) {
		if err := s.fill(d); err != nil {
			return nil, err
		}
	}
	// Hosts learn of these groups only now, so that `ungrouped` means the same in every pattern.
	for _, d := range inOrder {
		g := inv.Group(d.name)
		for _, h := range selected[d] {
			if !slices.Contains(h.Groups, g) {
				h.Groups = append(h.Groups, g)
			}
		}
	}
	for _, d := range forAll {
		inv.Hosts = putFirst(selected[d], inv.Hosts)
	}
	return s.unknown, nil
}

func (s *selection) fill(d *groupDefinition) error {
	if _, isDone := s.selected[d]; isDone {
		return nil
	}
	if i := slices.Index(s.pending, d); i >= 0 {
		return patternCycle(append(s.pending[i:], d))
	}
	s.pending = append(s.pending, d)
	selector := s.selectorFor(d)
	if err := s.fillAllThatIsRead(d.pattern.Reads(selector.GroupNames())); err != nil {
		return err
	}
	s.pending = s.pending[:len(s.pending)-1]

	hosts, unmatched, err := selector.choose(d.pattern)
	if err != nil {
		return located(d.Origin, fmt.Errorf("%s: %w", d.title(), err))
	}
	for _, term := range unmatched {
		s.unknown = append(s.unknown, unknownName{d.title(), d.Origin, term})
	}
	s.selected[d] = hosts
	if d.name != "all" {
		g := s.inv.Group(d.name)
		g.Hosts = putFirst(hosts, g.Hosts)
	}
	return nil
}

// selectorFor hides a group and its ancestors from its own wildcards, so that `web: {hosts: "web*"}` is no cycle.
// A group that lists its own name means the host of that name.
func (s *selection) selectorFor(d *groupDefinition) *selector {
	listsNamesake := slices.Contains(d.Hosts, d.name) && s.selector.HasHost(d.name)
	if d.name == "all" || !listsNamesake && !strings.ContainsAny(strings.Join(d.Hosts, ""), "*?~") {
		return s.selector
	}
	hidden := groupNames(reachable([]*Group{s.inv.Group(d.name)}, func(g *Group) []*Group { return g.Parents }))
	narrowed := *s.selector
	narrowed.groups = slices.DeleteFunc(slices.Clone(narrowed.groups), func(name string) bool {
		return slices.Contains(hidden, name)
	})
	if listsNamesake {
		narrowed.group = func(name string) *Group {
			if name == d.name {
				return nil
			}
			return s.inv.Group(name)
		}
	}
	return &narrowed
}

func (s *selection) fillAllThatIsRead(names []string) error {
	for _, name := range names {
		for _, g := range s.inv.Group(name).withDescendants() {
			for _, d := range s.definitions[g] {
				if err := s.fill(d); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func patternCycle(cycle []*groupDefinition) error {
	names := make([]string, len(cycle))
	for i, d := range cycle {
		names[i] = d.name
	}
	return located(cycle[0].Origin, fmt.Errorf("groups form a cycle: %s\n"+
		"select the hosts of one of them from other groups", strings.Join(names, " takes its hosts from ")))
}

// putFirst returns the first hosts, and then those of the rest that are not among them.
func putFirst(first, rest []*Host) []*Host {
	isFirst := make(map[*Host]bool, len(first))
	for _, h := range first {
		isFirst[h] = true
	}
	return slices.Concat(first, slices.DeleteFunc(slices.Clone(rest), func(h *Host) bool { return isFirst[h] }))
}

// reportUnknownNames warns of names that may be misspelt, since a group would then have the wrong hosts.
func (b *Builder) reportUnknownNames(inv *Inventory, unknown []unknownName, into *grouping) {
	if len(unknown) == 0 {
		return
	}
	// A group that a condition makes is known even while no host meets the condition.
	isKnown := map[string]bool{}
	for _, rule := range b.ruleList {
		if rule.Kind == groups.Conditional {
			isKnown[b.groupName(rule.Name)] = true
		}
	}
	names := slices.Concat(groupNames(inv.Groups), hostNames(inv.Hosts))
	for _, u := range unknown {
		name, _, _ := strings.Cut(strings.TrimLeft(u.term, "!&"), "[")
		if isKnown[name] {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other == name })
		finding := problem("unknown_name", u.term,
			fmt.Sprintf("%s: %q names no host and no group%s", u.key, u.term, suggest.Hint(name, others)),
			"--graph shows the names; a group that may be empty can be defined as `NAME: {}`",
		).at(u.origin)
		// A group such as status_stopped exists only while it has hosts, and leaving it out is fine either way.
		if u.term[0] == '!' && !suggest.IsSlip(name, suggest.Nearest(name, others)) {
			finding.Advice = true
			into.advice = append(into.advice, finding)
		} else {
			into.warnings = append(into.warnings, finding)
		}
	}
}
