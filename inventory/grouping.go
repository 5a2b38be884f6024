package inventory

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tf-inventory/inventory/internal/declared"
	"tf-inventory/inventory/internal/naming"
	"tf-inventory/state"
)

// assemble puts the hosts into their groups, and refuses a result that Ansible would misread.
func (b *Builder) assemble(in *input, hosts []*Host, declaredGroups []*declaredGroup) (*Inventory, error) {
	t := newTree()
	t.all.Vars = []Var{{Name: outputsVar, JSON: in.outputs}}
	for _, h := range hosts {
		t.addHost(h)
	}
	if err := b.addDeclaredGroups(t, declaredGroups); err != nil {
		return nil, err
	}
	t.all.Vars = lastOfEach(append(t.all.Vars, b.config.Vars...))

	inv := &Inventory{Hosts: slices.Clone(hosts), Groups: t.sorted(), Vars: t.all.Vars}
	for _, g := range inv.Groups {
		if err := measureDepth(g, nil); err != nil {
			return nil, err
		}
	}
	return inv, checkNameClashes(inv)
}

// tree collects groups and the links between them.
type tree struct {
	groups map[string]*Group
	// all only holds the variables of that group. It is not among groups.
	all   *Group
	links map[link]bool
}

type link struct{ parent, child *Group }

func newTree() *tree {
	return &tree{groups: map[string]*Group{}, all: &Group{Name: "all"}, links: map[link]bool{}}
}

// group returns the group of that name, and makes it if need be.
// Ansible makes `all` and `ungrouped` itself, so they give nil, as does an empty name.
func (t *tree) group(name string) *Group {
	name = naming.WithoutMarker(name)
	g := t.groups[name]
	if g == nil && name != "all" && name != "ungrouped" && name != "" {
		g = &Group{Name: name}
		t.groups[name] = g
	}
	return g
}

// addHost puts a host into its default groups, its declared ones, and those that the rules gave.
func (t *tree) addHost(h *Host) {
	h.Groups = make([]*Group, 0, len(h.machine.givenGroups))
	join := func(g *Group) {
		// No other host joins in between, so a host that is in the group already is its last.
		if g != nil && (len(g.Hosts) == 0 || g.Hosts[len(g.Hosts)-1] != h) {
			g.Hosts = append(g.Hosts, h)
			h.Groups = append(h.Groups, g)
		}
	}
	for _, given := range h.machine.givenGroups {
		join(t.group(given.name))
	}
	for _, outcome := range h.machine.outcomes {
		for _, membership := range outcome.Groups {
			g := t.group(membership.Name)
			join(g)
			if g != nil && membership.Parent != "" {
				t.link(t.group(membership.Parent), g)
			}
		}
	}
}

func (t *tree) link(parent, child *Group) {
	if parent == nil || child == nil || t.links[link{parent, child}] {
		return
	}
	t.links[link{parent, child}] = true
	parent.Children = append(parent.Children, child)
	child.Parents = append(child.Parents, parent)
}

// addDeclaredGroups adds the children and variables that ansible_group resources and their like give.
func (b *Builder) addDeclaredGroups(t *tree, declaredGroups []*declaredGroup) error {
	vars := map[*Group][]declared.Var{}
	for _, d := range declaredGroups {
		if d.Name == state.Unknown {
			continue
		}
		g := t.group(b.groupName(d.Name))
		for _, child := range d.Children {
			if child == "all" {
				return cycleError([]string{"all", d.Name, "all"})
			}
			if child != state.Unknown {
				t.link(g, t.group(b.groupName(child)))
			}
		}
		if d.Name == "all" {
			g = t.all
		}
		if g != nil {
			vars[g] = append(vars[g], d.Vars...)
		}
	}
	for g, list := range vars {
		declared.SortByPriority(list)
		for _, v := range list {
			if checkAddressVar(v.Name, v.JSON) == nil {
				g.Vars = append(g.Vars, Var{Name: v.Name, JSON: v.JSON, Origin: "the declared group " + g.Name})
			}
		}
		g.Vars = lastOfEach(g.Vars)
	}
	return nil
}

// sorted orders the groups, and the children and parents of each, by name.
func (t *tree) sorted() []*Group {
	groups := slices.SortedFunc(maps.Values(t.groups), byName)
	for _, g := range groups {
		slices.SortFunc(g.Children, byName)
		slices.SortFunc(g.Parents, byName)
	}
	return groups
}

// measuring is the depth of a group whose ancestors are being measured. Meeting it again means a cycle.
const measuring = -1

// measureDepth sets the depth of a group and of its ancestors. below has the descendants that led here.
func measureDepth(g *Group, below []string) error {
	if g.depth == measuring {
		cycle := append(below[slices.Index(below, g.Name):], g.Name)
		slices.Reverse(cycle)
		return cycleError(cycle)
	}
	if g.depth > 0 {
		return nil
	}
	g.depth = measuring
	below = append(below, g.Name)
	depth := 1
	for _, parent := range g.Parents {
		if err := measureDepth(parent, below); err != nil {
			return err
		}
		depth = max(depth, parent.depth+1)
	}
	g.depth = depth
	return nil
}

func cycleError(names []string) error {
	return fmt.Errorf("groups form a cycle: %s\nremove one of these links from `children` or `parent_group`",
		strings.Join(names, " contains "))
}

// checkNameClashes exists because Ansible gives the variables of a host to the group of the same name,
// whose other members would then be sent to that host's address.
func checkNameClashes(inv *Inventory) error {
	if g := inv.Group("_meta"); g != nil {
		return fmt.Errorf("a group may not be named %s, which Ansible's JSON uses itself\n"+
			"give the rule that makes it a prefix", g.Name)
	}
	for _, h := range inv.Hosts {
		g := inv.Group(h.Name)
		if g == nil {
			continue
		}
		members := g.AllHosts()
		if len(members) != 1 || members[0] != h {
			return fmt.Errorf("host %s (%s) and group %s (%s) have one name, and Ansible would mix up their "+
				"variables\ngive the group another name or a prefix, or name the host differently with `hostnames`",
				h.Name, h.title(), g.Name, listHosts(members))
		}
	}
	return nil
}

// title says in a message where the host comes from.
func (h *Host) title() string {
	if h.machine == nil {
		return "the config's `hosts`"
	}
	return h.machine.title()
}
