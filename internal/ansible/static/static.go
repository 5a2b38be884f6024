// Package static reads an inventory file in Ansible's INI or YAML format: its hosts, groups and variables.
//
// Values have the types that Ansible gives them, with these exceptions, which JSON cannot hold. They stay as they were
// written: dates, the keys of a YAML map, and in INI a complex number, `...`, an infinite number and a string with a
// \N{NAME} escape. A Python set is a list in the order written.
package static

import (
	"github.com/samber/lo"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
)

// The limits on a file.
const (
	MaxSize = 64 << 20
	// MaxEntries counts a host once for each group that has it, directly or through a child group.
	MaxEntries = 2_000_000
	// MaxHostVariables counts the variables that are given to hosts, with ranges expanded.
	MaxHostVariables = 2_000_000
	// MaxRangeHosts is how many hosts the ranges may stand for.
	MaxRangeHosts = 200_000
)

// Host is a host of a static inventory.
type Host struct {
	Name string
	// Line is where the file first names it.
	Line int
	// Vars are the host's own. The port of `name:2222` is among them, as ansible_port.
	Vars []ansible.Variable
	// Address is the text of its ansible_ssh_host or ansible_host, which may come from a group, or "".
	Address string
	// Groups include the ancestors of its groups, but not `all` or `ungrouped`. They are ordered by name.
	Groups []string
}

// Group is a group of a static inventory.
type Group struct {
	Name string
	// Line is where the file first names it, or 0 for an `all` or `ungrouped` that it never names.
	Line int
	// Hosts and Children are its direct members, in order. As in Ansible, a group with no other parent is a child of
	// `all`, and `ungrouped` has exactly the hosts that no other group has.
	Hosts, Children []string
	// Vars include ansible_group_priority, which no host inherits. As in Ansible, they also include those that the
	// file gives to a host of the same name, once the group exists.
	Vars []ansible.Variable

	parents []string
	// depth is the length of the longest way down from `all`.
	depth, priority int
}

// Inventory is the content of a file. It is a pattern.Inventory. Callers must not change the slices that it returns.
type Inventory struct {
	// Findings name the lines that were passed over or taken on trust, and that Ansible also complains of.
	Findings finding.List
	// Texts has the text of each file.
	Texts []string

	hosts       []*Host
	groups      []*Group
	hostByName  map[string]*Host
	groupByName map[string]*Group
}

// Hosts returns the hosts in the order of the file.
func (inv *Inventory) Hosts() []*Host { return inv.hosts }

// Groups returns `all`, `ungrouped`, and then the groups in the order of the file.
func (inv *Inventory) Groups() []*Group { return inv.groups }

// Host returns the host of that name, or nil.
func (inv *Inventory) Host(name string) *Host { return inv.hostByName[name] }

// Group returns the group of that name, or nil.
func (inv *Inventory) Group(name string) *Group { return inv.groupByName[name] }

// HasHost reports whether there is a host of that name.
func (inv *Inventory) HasHost(name string) bool { return inv.Host(name) != nil }

// HasGroup reports whether there is a group of that name.
func (inv *Inventory) HasGroup(name string) bool { return inv.Group(name) != nil }

// HostNames returns the names of Hosts.
func (inv *Inventory) HostNames() []string {
	names := make([]string, len(inv.hosts))
	for i, host := range inv.hosts {
		names[i] = host.Name
	}
	return names
}

// GroupNames returns the names of Groups.
func (inv *Inventory) GroupNames() []string {
	names := make([]string, len(inv.groups))
	for i, group := range inv.groups {
		names[i] = group.Name
	}
	return names
}

// GroupHosts returns a group's own hosts, then those of its children, and so on, each once.
// It returns false if there is no such group. From the grandchildren on, Ansible's own order varies between runs.
func (inv *Inventory) GroupHosts(name string) ([]string, bool) {
	if !inv.HasGroup(name) {
		return nil, false
	}
	var hosts []string
	for _, group := range inv.reach([]string{name}, func(g *Group) []string { return g.Children }) {
		hosts = append(hosts, group.Hosts...)
	}
	return lo.Uniq(hosts), true
}

// reach returns the named groups and all that can be reached from them by next, nearest first.
func (inv *Inventory) reach(names []string, next func(*Group) []string) []*Group {
	var reached []*Group
	seen := map[string]bool{}
	visit := func(names []string) {
		for _, name := range names {
			if !seen[name] {
				seen[name] = true
				reached = append(reached, inv.Group(name))
			}
		}
	}
	visit(names)
	for i := 0; i < len(reached); i++ {
		visit(next(reached[i]))
	}
	return reached
}
