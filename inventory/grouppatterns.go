package inventory

import (
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/finding"
)

// selection fills the groups that have patterns, each after the groups that its pattern reads.
type selection struct {
	inv      *Inventory
	selector *selector
	// definitions has those with a pattern or sort_by, and selected has their hosts once they are known.
	definitions map[*Group][]*groupDefinition
	selected    map[*groupDefinition][]*Host
	// pending has the definitions that wait for the one at hand.
	pending []*groupDefinition
	unknown []unknownName
}

// selectByPatterns puts hosts into the groups whose patterns select them, and sorts those that have sort_by.
// It returns the terms that name nothing.
func selectByPatterns(inv *Inventory, definitions []groupDefinition) ([]unknownName, error) {
	selected := map[*groupDefinition][]*Host{}
	s := &selection{inv: inv, definitions: map[*Group][]*groupDefinition{}, selected: selected}
	var inOrder, forAll []*groupDefinition
	for i := range definitions {
		switch d := &definitions[i]; {
		case d.pattern == nil && d.sortBy == nil:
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
	s.selector = newSelector(inv)
	for _, d := range slices.Concat(inOrder, forAll) {
		if err := s.fill(d); err != nil {
			return nil, err
		}
	}
	// Hosts learn of these groups only now, so that `ungrouped` means the same in every pattern.
	for _, d := range inOrder {
		g := inv.Group(d.name)
		for _, h := range selected[d] {
			h.SelectedBy = append(h.SelectedBy, d.GroupDefinition)
		}
		for _, h := range g.Hosts {
			if !slices.Contains(h.Groups, g) {
				h.Groups = append(h.Groups, g)
			}
		}
	}
	for _, d := range forAll {
		inv.Hosts = putFirst(selected[d], inv.Hosts)
		if d.sortBy != nil {
			var err error
			if inv.Hosts, err = sortedHosts(inv, d, inv.Hosts); err != nil {
				return nil, err
			}
		}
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
	hosts, err := s.addSelected(d)
	if err == nil && d.sortBy != nil && d.name != "all" {
		err = s.sort(d)
	}
	s.pending = s.pending[:len(s.pending)-1]
	s.selected[d] = hosts
	return err
}

// sort lists the hosts of the children in the group itself, since Ansible would otherwise go child by child.
func (s *selection) sort(d *groupDefinition) error {
	g := s.inv.Group(d.name)
	err := s.fillAllThatIsRead(GroupNames(g.Children))
	if err == nil {
		g.Hosts, err = sortedHosts(s.inv, d, g.AllHosts())
	}
	return err
}

// addSelected puts the hosts that a definition's pattern selects first in its group, and returns them.
func (s *selection) addSelected(d *groupDefinition) ([]*Host, error) {
	if d.pattern == nil {
		return nil, nil
	}
	selector := s.selectorFor(d)
	if err := s.fillAllThatIsRead(selector.groupsReadBy(d.pattern)); err != nil {
		return nil, err
	}
	hosts, unmatched, err := selector.hostsOf(d.pattern)
	if err != nil {
		return nil, finding.ErrorAt(d.Origin, fmt.Errorf("%s: %w", d.HostsKey(), err))
	}
	for _, term := range unmatched {
		s.unknown = append(s.unknown, unknownName{d.HostsKey(), d.Origin, term})
	}
	s.inv.Findings.Add(lostNamesIn(s.inv, d.HostsKey(), d.Origin, d.pattern)...)
	if d.name != "all" {
		g := s.inv.Group(d.name)
		g.Hosts = putFirst(hosts, g.Hosts)
	}
	return hosts, nil
}

// selectorFor hides a group and its ancestors from its own wildcards, so that `web: {hosts: "web*"}` is no cycle.
// A group that lists its own name means the host of that name.
func (s *selection) selectorFor(d *groupDefinition) *selector {
	listsNamesake := slices.Contains(d.Hosts, d.name) && s.selector.HasHost(d.name)
	if d.name == "all" || !listsNamesake && !strings.ContainsAny(strings.Join(d.Hosts, ""), "*?~") {
		return s.selector
	}
	hidden := GroupNames(reachable([]*Group{s.inv.Group(d.name)}, func(g *Group) []*Group { return g.Parents }))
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
	return finding.ErrorAt(cycle[0].Origin, fmt.Errorf("groups form a cycle: %s\n"+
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
