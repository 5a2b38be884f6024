package inventory

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tf-inventory/groups"
)

// group returns the group of that name, making it if need be. Ansible makes `all` and `ungrouped` itself: they give nil.
func (b *build) group(name string) *Group {
	name = withoutMarker(name)
	g := b.groups[name]
	if g == nil && name != "all" && name != "ungrouped" && name != "" {
		g = &Group{Name: name}
		b.groups[name] = g
	}
	return g
}

// join must get all of one host's groups before the next host's.
func (b *build) join(h *Host, membership groups.Group) {
	g := b.group(membership.Name)
	if g == nil {
		return
	}
	if last := len(g.Hosts) - 1; last < 0 || g.Hosts[last] != h {
		g.Hosts, h.Groups = append(g.Hosts, h), append(h.Groups, g)
	}
	if membership.Parent != "" {
		b.link(b.group(membership.Parent), g)
	}
}

func (b *build) link(parent, child *Group) {
	if edge := [2]*Group{parent, child}; parent != nil && child != nil && !b.edges[edge] {
		b.edges[edge] = true
		parent.Children, child.Parents = append(parent.Children, child), append(child.Parents, parent)
	}
}

// finishGroups adds the declared groups and all.vars, orders the groups, and refuses what Ansible would misread.
func (b *build) finishGroups() error {
	b.inv.Vars = []Var{b.outputsVar()}
	for _, d := range b.declared.groups {
		g, vars := b.group(b.groupName(d.name)), new([]Var)
		if g != nil {
			vars = &g.Vars
		} else if d.name == "all" {
			vars = &b.inv.Vars
		}
		for _, v := range d.vars {
			if acceptComposed(v.Name, v.JSON) == nil {
				*vars = setVar(*vars, v.Var)
			}
		}
		for _, child := range d.children {
			if child == "all" {
				return cycleError([]string{"all", d.name, "all"})
			}
			b.link(g, b.group(b.groupName(child)))
		}
	}
	for _, v := range b.config.Vars {
		b.inv.Vars = setVar(b.inv.Vars, v)
	}
	b.inv.Groups = slices.SortedFunc(maps.Values(b.groups), byName)
	for _, g := range b.inv.Groups {
		slices.SortFunc(g.Children, byName)
		slices.SortFunc(g.Parents, byName)
	}
	for _, g := range b.inv.Groups {
		if err := measureDepth(g, nil); err != nil {
			return err
		}
	}
	return b.checkNameClashes()
}

const measuring = -1

// measureDepth also finds cycles. below holds the descendants that led here.
func measureDepth(g *Group, below []string) error {
	if g.depth == measuring {
		cycle := append(below[slices.Index(below, g.Name):], g.Name)
		slices.Reverse(cycle)
		return cycleError(cycle)
	}
	if g.depth > 0 {
		return nil
	}
	g.depth, below = measuring, append(below, g.Name)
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
	return fmt.Errorf("groups form a cycle: %s\nremove one of these links from `children` or `parent_group`", strings.Join(names, " contains "))
}

// checkNameClashes exists because Ansible gives the variables of a host to the group of the same name,
// whose other members would then be sent to that host's address.
func (b *build) checkNameClashes() error {
	if g := b.groups["_meta"]; g != nil {
		return fmt.Errorf("a group may not be named %s, which Ansible's JSON uses itself\ngive the rule that makes it a prefix", g.Name)
	}
	for _, c := range b.hosts {
		name := c.host.Name
		g := b.groups[name]
		if name == "all" || name == "ungrouped" {
			g = b.inv.Group(name)
		}
		if g == nil {
			continue
		}
		if members := g.AllHosts(); len(members) != 1 || members[0] != &c.host {
			return fmt.Errorf("host %s (%s) and group %s (%s) have one name, and Ansible would mix up their variables\n"+
				"give the group another name or a prefix, or name the host differently with `hostnames`",
				name, c.title(), name, listHosts(members))
		}
	}
	return nil
}

// listSome joins the first few of a list, for a message.
func listSome(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

func listHosts(hosts []*Host) string {
	names := make([]string, len(hosts))
	for i, h := range hosts {
		names[i] = h.Name
	}
	if len(names) == 0 {
		return "no hosts"
	}
	return listSome(names, 5)
}
