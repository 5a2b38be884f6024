// Package inventory turns Terraform states into Ansible's hosts and groups.
//
// [Compile] checks a [Config] and compiles its rules; [Builder.Build] then makes an [Inventory] of one or more states.
// Every machine becomes exactly one host, or the build fails. The package does no I/O.
//
// To read the code, begin with Build in build.go, which lists the stages in order.
package inventory

import (
	"cmp"
	"slices"
)

// Inventory is the result of a build.
type Inventory struct {
	// Hosts are in Terraform's order: by source, module, type, name and index.
	Hosts []*Host
	// Groups are ordered by name. `all` and `ungrouped` are not among them.
	Groups []*Group
	// Vars are the variables of `all`.
	Vars []Var
	// Warnings are what the user must act on even though the inventory is whole.
	Warnings []Finding
	// Unmet lists why no playbook should run on the inventory, such as an entry of Config.Expect that does not hold.
	Unmet []Finding

	// files is Config.Ansible.
	files AnsibleFiles
	// record is nil unless the inventory was built.
	record *record
}

// Host is one machine.
type Host struct {
	Name string
	// Provisional is set when Name stands in for one that a plan does not know yet.
	Provisional bool
	// Vars has ansible_host if the machine has an address, whatever the rules added, and `tf`.
	Vars []Var
	// Groups are those that list the host itself, in the order that they were found.
	Groups []*Group
	// Jump is the bastion that the host is reached through, or nil.
	Jump *Jump
	// ReportedKeys are public host keys that a caller has found elsewhere. [Host.KnownKeys] includes them.
	ReportedKeys []string

	// machine is nil for a host that no state has.
	machine *ruledMachine
	hostKey *HostKey
	// ownVars are the Vars without the ssh arguments that this package writes. They are nil if it wrote none.
	ownVars []Var
}

// Group is a set of hosts and other groups.
type Group struct {
	Name              string
	Hosts             []*Host
	Children, Parents []*Group
	Vars              []Var

	// depth counts the groups on the longest path from one with no parent.
	depth int
	// joined counts the hosts so far, and lastJoined is the last of them. They mean nothing outside tree.addHosts.
	joined     int
	lastJoined *Host
}

// Address returns the host's ansible_host, or "".
func (h *Host) Address() string {
	v, _ := findVar(h.Vars, hostVar)
	return v.Text()
}

// AllGroups returns the host's groups and their ancestors, ordered by name.
func (h *Host) AllGroups() []*Group {
	all := reachable(h.Groups, func(g *Group) []*Group { return g.Parents })
	slices.SortFunc(all, byName)
	return all
}

// AllHosts returns the hosts of the group and of its descendants, each once.
func (g *Group) AllHosts() []*Host {
	var hosts []*Host
	seen := map[*Host]bool{}
	for _, group := range g.withDescendants() {
		for _, h := range group.Hosts {
			if !seen[h] {
				seen[h] = true
				hosts = append(hosts, h)
			}
		}
	}
	return hosts
}

func (g *Group) withDescendants() []*Group {
	return reachable([]*Group{g}, func(g *Group) []*Group { return g.Children })
}

// reachable returns the start and all that next leads to, level by level.
func reachable(start []*Group, next func(*Group) []*Group) []*Group {
	found := slices.Clone(start)
	if !slices.ContainsFunc(start, func(g *Group) bool { return len(next(g)) > 0 }) {
		return found
	}
	seen := map[*Group]bool{}
	for _, g := range start {
		seen[g] = true
	}
	for i := 0; i < len(found); i++ {
		for _, g := range next(found[i]) {
			if !seen[g] {
				seen[g] = true
				found = append(found, g)
			}
		}
	}
	return found
}

func byName(a, b *Group) int { return cmp.Compare(a.Name, b.Name) }

// Host returns the host of that name, or nil.
func (inv *Inventory) Host(name string) *Host {
	for _, h := range inv.Hosts {
		if h.Name == name {
			return h
		}
	}
	return nil
}

// Group returns the group of that name, or nil. It also knows `all` and `ungrouped`.
func (inv *Inventory) Group(name string) *Group {
	switch name {
	case "all":
		return &Group{Name: name, Hosts: inv.Hosts, Vars: inv.Vars}
	case "ungrouped":
		return &Group{Name: name, Hosts: ungrouped(inv.Hosts)}
	}
	if i, found := slices.BinarySearchFunc(inv.Groups, name, compareName); found {
		return inv.Groups[i]
	}
	return nil
}

func compareName(g *Group, name string) int { return cmp.Compare(g.Name, name) }

func ungrouped(hosts []*Host) []*Host {
	return slices.DeleteFunc(slices.Clone(hosts), func(h *Host) bool { return len(h.Groups) > 0 })
}
