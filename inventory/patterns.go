package inventory

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/ansible/pattern"
	"tf-inventory/internal/suggest"
)

// selector lets host patterns select from hosts and groups.
type selector struct {
	hosts  []*Host
	byName map[string]*Host
	// groups has the groups' names in order, and group finds one. It returns nil for a name that is none.
	groups []string
	group  func(name string) *Group
}

func newSelector(inv *Inventory) *selector {
	s := &selector{hosts: inv.Hosts, byName: make(map[string]*Host, len(inv.Hosts)), group: inv.Group}
	s.groups = slices.Concat([]string{"all", "ungrouped"}, GroupNames(inv.Groups))
	for _, h := range inv.Hosts {
		s.byName[h.Name] = h
	}
	return s
}

func (s *selector) HostNames() []string      { return HostNames(s.hosts) }
func (s *selector) GroupNames() []string     { return s.groups }
func (s *selector) HasHost(name string) bool { return s.byName[name] != nil }

func (s *selector) GroupHosts(name string) ([]string, bool) {
	switch name {
	case "all":
		return HostNames(s.hosts), true
	case "ungrouped":
		return HostNames(ungrouped(s.hosts)), true
	}
	g := s.group(name)
	if g == nil {
		return nil, false
	}
	return HostNames(g.AllHosts()), true
}

// groupsReadBy returns the groups whose hosts a pattern may ask for. Only a wildcard has to look at every group.
func (s *selector) groupsReadBy(p *pattern.Pattern) []string {
	var named []string
	for name, matches := range p.Terms() {
		if matches != nil {
			return p.Reads(s.groups)
		}
		if name == "all" || name == "ungrouped" || s.group(name) != nil {
			named = append(named, name)
		}
	}
	return named
}

func (s *selector) hostsOf(p *pattern.Pattern) (hosts []*Host, unmatched []string, err error) {
	result, err := p.Select(s)
	for _, name := range result.Hosts {
		hosts = append(hosts, s.byName[name])
	}
	return hosts, result.Unmatched, err
}

// Select returns the hosts that a pattern selects, in its order, and its terms that name nothing.
func (inv *Inventory) Select(p *pattern.Pattern) (hosts []*Host, unmatched []string, err error) {
	return newSelector(inv).hostsOf(p)
}

// NothingNamed words a term of a pattern that names no host and no group.
func (inv *Inventory) NothingNamed(term string) string {
	name := strings.TrimLeft(term, "!&")
	known := slices.Concat([]string{"all", "ungrouped"}, GroupNames(inv.Groups), HostNames(inv.Hosts))
	return fmt.Sprintf("there is no host or group %q%s", name, suggest.Hint(name, known))
}

// Limit returns a copy of the inventory with only the hosts that Ansible's patterns select, in the inventory's order.
// It is an error if they select none, or if a term that adds or keeps hosts names nothing. With a plan, a pattern that
// asks for changes may select none.
func (inv *Inventory) Limit(patterns ...string) (*Inventory, error) {
	p, err := pattern.ParseList(patterns)
	if err != nil {
		return nil, err
	}
	hosts, unmatched, err := inv.Select(p)
	if err != nil {
		return nil, err
	}
	for _, term := range unmatched {
		// A group such as status_stopped exists only while it has hosts, and leaving it out must work either way.
		name := strings.TrimLeft(term, "!&")
		switch {
		case !inv.hasChanges && slices.Contains(ChangeGroups, name):
			return nil, errors.New(name + " exists only with a plan\nname one with --changes or TF_INVENTORY_CHANGES")
		case inv.hasChanges && (inv.Config.DependsOnChanges(name) || inv.hasOnlyEmptyStates()):
		case !strings.HasPrefix(term, "!"):
			return nil, errors.New(inv.NothingNamed(term) + "\n--graph shows the names")
		}
	}
	if len(hosts) == 0 && !inv.asksForChanges(p) {
		return nil, errors.New("the pattern selects no host\n--graph shows the hosts of each group")
	}
	return inv.only(hosts), nil
}

func (inv *Inventory) asksForChanges(p *pattern.Pattern) bool {
	for name := range p.Terms() {
		if inv.hasChanges && inv.Config.DependsOnChanges(name) {
			return true
		}
	}
	return false
}

// WithNoHosts returns a copy of the inventory as a limit that selects nothing would leave it.
func (inv *Inventory) WithNoHosts() *Inventory { return inv.only(nil) }

// only copies the inventory with some of its hosts. A group stays if one of them is in it, and so does its parent.
func (inv *Inventory) only(hosts []*Host) *Inventory {
	hostCopies := map[*Host]*Host{}
	groupCopies := map[*Group]*Group{}
	for _, h := range hosts {
		hostCopies[h] = new(*h)
		for _, g := range h.AllGroups() {
			if groupCopies[g] == nil {
				groupCopies[g] = new(*g)
			}
		}
	}
	for _, name := range ChangeGroups {
		if g := inv.Group(name); inv.hasChanges && groupCopies[g] == nil {
			groupCopies[g] = new(*g)
		}
	}
	for _, h := range hostCopies {
		h.Groups = copiesOf(h.Groups, groupCopies)
	}
	for _, g := range groupCopies {
		g.Hosts = copiesOf(g.Hosts, hostCopies)
		g.Children = copiesOf(g.Children, groupCopies)
		g.Parents = copiesOf(g.Parents, groupCopies)
	}
	limited := *inv
	limited.Hosts = copiesOf(inv.Hosts, hostCopies)
	limited.Groups = copiesOf(inv.Groups, groupCopies)
	return &limited
}

// copiesOf returns the copies of those items that have one.
func copiesOf[T any](items []*T, copies map[*T]*T) []*T {
	var kept []*T
	for _, item := range items {
		if copies[item] != nil {
			kept = append(kept, copies[item])
		}
	}
	return kept
}
