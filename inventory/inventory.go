// Package inventory turns Terraform states into Ansible's hosts and groups.
//
// [Compile] checks a [Config] and compiles its rules; [Builder.Build] then makes an [Inventory] of one or more states.
// Every machine becomes exactly one host, or the build fails. The package does no I/O.
//
// To read the code, begin with Build in build.go, which lists the stages in order. The package connect then works out
// how each host is reached, and the package report says what is wrong.
package inventory

import (
	"cmp"
	"slices"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/inventory/internal/declared"
)

// Inventory is the result of a build.
type Inventory struct {
	// Hosts are in Terraform's order: by source, module, type, name and index.
	Hosts []*Host
	// Groups are ordered by name. `all` and `ungrouped` are not among them.
	Groups []*Group
	// Vars are the variables of `all`.
	Vars []ansible.Variable

	// The other fields are the record of the build.
	*Compiled
	Sources []*Source
	// Machines has every machine, host or not, and then the declared hosts that are no machine.
	Machines       []*Machine
	Declarations   []*Declaration
	DeclaredGroups []*declared.Group
	// LostNames has the names that several machines wanted, so that none got them, and those machines.
	LostNames map[string][]*Machine
	// UnlistedGroups are the scaling groups whose members are missing from Machines.
	UnlistedGroups []UnlistedGroup
	// Gone has the machines that were hosts by a baseline, and exist no more.
	Gone []*Machine
	// StateVars are the values of state_vars.
	StateVars []ansible.Variable
	// Findings are those that a stage came upon. The package report looks for more.
	Findings finding.List

	// indexedVars are Vars, for the look-ups of every host.
	indexedVars ansible.Vars
	// bySource is set when outputs are kept apart by source, and each source has a group.
	bySource bool
	// hasChanges is set if a source has a baseline. isRecalled is set if the states are those of the baselines.
	hasChanges, isRecalled bool
	// stateVarsLeftOut names the entries of state_vars that read a destroyed state.
	stateVarsLeftOut []string
	// shared is what the rules see. sharedWithSecrets only serves to tell whether a sensitive value would matter.
	shared, sharedWithSecrets sharedVars
}

// Host is one host of Ansible.
type Host struct {
	Name string
	// Vars has ansible_host if the machine has an address, whatever the rules added, and `tf`.
	Vars []ansible.Variable
	// ConnectionVars make Ansible use the bastion and check the host key. The package connect writes them.
	ConnectionVars []ansible.Variable
	// Route says in a few words what the ConnectionVars do.
	Route string
	// Groups are those that list the host itself, in the order that they were found.
	Groups []*Group
	// SelectedBy has the config's groups whose `hosts` pattern selects the host.
	SelectedBy []*GroupDefinition
	// Machine is nil for a host that only the config has.
	Machine *Machine
}

// Group is a set of hosts and other groups.
type Group struct {
	Name              string
	Hosts             []*Host
	Children, Parents []*Group
	Vars              []ansible.Variable

	// depth counts the groups on the longest path from one with no parent.
	depth int
	// priority is its ansible_group_priority.
	priority int
	// joined counts the hosts so far, and lastJoined is the last of them. They mean nothing outside tree.addHosts.
	joined     int
	lastJoined *Host
}

// Title says in a message where the host comes from.
func (h *Host) Title() string {
	if h.Machine == nil {
		return "the config's `hosts`"
	}
	return h.Machine.Title()
}

// GoesByName reports whether the host's name is meant as its address if it has no other. That is so for a host that
// the config or an ansible_host resource declares. A machine's name may be a stranger's in DNS.
func (h *Host) GoesByName() bool {
	return h.Machine == nil || h.Machine.IsDeclared() && !h.Machine.IsFromOutput()
}

// IsStopped reports whether the host's machine is known not to run.
func (h *Host) IsStopped() bool { return h.Machine != nil && h.Machine.Status == "stopped" }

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

// HostNames returns the name of each host.
func HostNames(hosts []*Host) []string {
	names := make([]string, len(hosts))
	for i, h := range hosts {
		names[i] = h.Name
	}
	return names
}

// GroupNames returns the name of each group.
func GroupNames(groups []*Group) []string {
	names := make([]string, len(groups))
	for i, g := range groups {
		names[i] = g.Name
	}
	return names
}

// ListHosts names the first few hosts in a message.
func ListHosts(hosts []*Host) string {
	return cmp.Or(finding.FirstFew(HostNames(hosts), 5), "no hosts")
}
