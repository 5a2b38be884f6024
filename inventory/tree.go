package inventory

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
)

// tree collects groups and the links between them.
type tree struct {
	groups map[string]*Group
	// all only holds the variables of that group. It is not among groups.
	all *Group
	// links has each link's place among the children that the config lists for a group, or unlisted.
	links map[link]int
	// origins has the place in the config of each group that it defines.
	origins map[string]string
}

type link struct{ parent, child *Group }

// unlisted sorts after every place in a list of children.
const unlisted = math.MaxInt

func newTree() *tree {
	return &tree{
		groups: map[string]*Group{}, all: &Group{Name: "all"}, links: map[link]int{}, origins: map[string]string{},
	}
}

// group returns the group of that name, and makes it if need be.
// Ansible makes `all` and `ungrouped` itself, so they give nil, as does an empty name.
func (t *tree) group(name string) *Group {
	name = ansible.WithoutMarker(name)
	g := t.groups[name]
	if g == nil && name != "all" && name != "ungrouped" && name != "" {
		g = &Group{Name: name}
		t.groups[name] = g
	}
	return g
}

// addHosts puts hosts into groups that have none yet. Each group's list is made once, in its final size.
func (t *tree) addHosts(hosts []*Host) {
	for _, h := range hosts {
		t.findGroupsOf(h)
	}
	for _, h := range hosts {
		for _, g := range h.Groups {
			if g.Hosts == nil {
				g.Hosts = make([]*Host, 0, g.joined)
			}
			g.Hosts = append(g.Hosts, h)
		}
	}
}

// findGroupsOf gives a host its default groups, its declared ones, and those that the rules gave.
func (t *tree) findGroupsOf(h *Host) {
	h.Groups = make([]*Group, 0, len(h.Machine.GivenGroups))
	join := func(g *Group) {
		// Hosts join one at a time, so if this host is in the group already, it is the group's lastJoined.
		if g != nil && g.lastJoined != h {
			g.lastJoined = h
			g.joined++
			h.Groups = append(h.Groups, g)
		}
	}
	for _, given := range h.Machine.GivenGroups {
		if given.inTree == nil {
			given.inTree = t.group(given.Name)
		}
		join(given.inTree)
	}
	for _, outcome := range h.Machine.Outcomes {
		for _, membership := range outcome.Groups {
			g := t.group(membership.Name)
			join(g)
			if g != nil && membership.Parent != "" {
				t.link(t.group(membership.Parent), g, unlisted)
			}
		}
	}
}

func (t *tree) link(parent, child *Group, place int) {
	if parent == nil || child == nil {
		return
	}
	if known, isLinked := t.links[link{parent, child}]; isLinked {
		t.links[link{parent, child}] = min(known, place)
		return
	}
	t.links[link{parent, child}] = place
	parent.Children = append(parent.Children, child)
	child.Parents = append(child.Parents, parent)
}

// finish returns the groups by name, once all links are made. Children keep the order in which the config lists them.
func (t *tree) finish() ([]*Group, error) {
	groups := slices.SortedFunc(maps.Values(t.groups), byName)
	for _, g := range groups {
		g.priority, _ = ansible.PriorityIn(g.Vars)
		slices.SortFunc(g.Parents, byName)
		slices.SortFunc(g.Children, func(x, y *Group) int {
			return cmp.Or(cmp.Compare(t.links[link{g, x}], t.links[link{g, y}]), byName(x, y))
		})
	}
	for _, g := range groups {
		if err := t.measureDepth(g, nil); err != nil {
			return nil, err
		}
	}
	return groups, nil
}

// measuring is the depth of a group whose ancestors are being measured. Meeting it again means a cycle.
const measuring = -1

// measureDepth sets the depth of a group and of its ancestors. below has the descendants that led here.
func (t *tree) measureDepth(g *Group, below []string) error {
	if g.depth == measuring {
		cycle := append(below[slices.Index(below, g.Name):], g.Name)
		slices.Reverse(cycle)
		return t.cycleError(cycle)
	}
	if g.depth > 0 {
		return nil
	}
	g.depth = measuring
	below = append(below, g.Name)
	depth := 1
	for _, parent := range g.Parents {
		if err := t.measureDepth(parent, below); err != nil {
			return err
		}
		depth = max(depth, parent.depth+1)
	}
	g.depth = depth
	return nil
}

func (t *tree) cycleError(names []string) error {
	origin := ""
	for _, name := range names {
		origin = cmp.Or(origin, t.origins[name])
	}
	return finding.ErrorAt(origin, fmt.Errorf("groups form a cycle: %s\n"+
		"remove one of these links from `children` or `parent_group`", strings.Join(names, " contains ")))
}
