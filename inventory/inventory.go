// Package inventory turns Terraform states into Ansible's hosts and groups.
//
// [Compile] checks a [Config] and compiles its rules; [Builder.Build] then makes an [Inventory] of one or more states.
// Every machine becomes exactly one host, or the build fails. The package does no I/O.
package inventory

import (
	"cmp"
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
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
	// Unmet lists the entries of Config.Expect that do not hold.
	Unmet []Finding

	build *build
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
}

// Group is a set of hosts and other groups.
type Group struct {
	Name              string
	Hosts             []*Host
	Children, Parents []*Group
	Vars              []Var

	depth int // of the longest path from a group with no parent
}

// Var is a variable.
type Var struct {
	Name string
	// JSON is the value, in compact form.
	JSON string
	// Trusted marks a value that the user wrote, in which Ansible may evaluate templates.
	// Any other value comes from a state, and whoever hands it to Ansible must keep it text.
	Trusted bool
}

// Text returns a string's text, or a number or boolean as written. Any other value gives "".
func (v Var) Text() string { return rawjson.Text(v.JSON) }

// isTemplate reports whether only Ansible can tell the variable's value.
func (v Var) isTemplate() bool {
	return v.Trusted && (strings.Contains(v.JSON, "{{") || strings.Contains(v.JSON, "{%") || rawjson.Get(v.JSON, "__ansible_vault") != "")
}

// Finding is one thing that is wrong with an inventory, or worth a look.
type Finding struct {
	// Code names the kind of finding, for programs.
	Code string `json:"code"`
	// Subject is the host, group, rule, source or file concerned.
	Subject string `json:"subject"`
	// Message says what is wrong, and on further lines what to do.
	Message string `json:"message"`
	// Advice marks a finding that need not stop a deployment.
	Advice bool `json:"-"`
}

const (
	hostVar = "ansible_host"
	tfVar   = "tf"
)

func findVar(vars []Var, name string) (Var, bool) {
	for _, v := range vars {
		if v.Name == name {
			return v, true
		}
	}
	return Var{}, false
}

func setVar(vars []Var, v Var) []Var {
	if i := slices.IndexFunc(vars, func(old Var) bool { return old.Name == v.Name }); i >= 0 {
		vars[i] = v
		return vars
	}
	return append(vars, v)
}

// Address returns the host's ansible_host, or "".
func (h *Host) Address() string {
	v, _ := findVar(h.Vars, hostVar)
	return v.Text()
}

// Fact returns a plain member of the host's `tf` variable as text, or "" if it is null.
func (h *Host) Fact(name string) string {
	tf, _ := findVar(h.Vars, tfVar)
	return rawjson.Text(rawjson.Get(tf.JSON, name))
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
	for _, group := range reachable([]*Group{g}, func(g *Group) []*Group { return g.Children }) {
		for _, h := range group.Hosts {
			if !seen[h] {
				seen[h], hosts = true, append(hosts, h)
			}
		}
	}
	return hosts
}

func reachable(start []*Group, next func(*Group) []*Group) []*Group {
	found := slices.Clone(start)
	var seen map[*Group]bool
	for i := 0; i < len(found); i++ {
		for _, g := range next(found[i]) {
			if seen == nil {
				seen = map[*Group]bool{}
				for _, known := range found {
					seen[known] = true
				}
			}
			if !seen[g] {
				seen[g], found = true, append(found, g)
			}
		}
	}
	return found
}

func byName(a, b *Group) int { return cmp.Compare(a.Name, b.Name) }

// Host returns the host of that name, or nil.
func (inv *Inventory) Host(name string) *Host {
	if i := slices.IndexFunc(inv.Hosts, func(h *Host) bool { return h.Name == name }); i >= 0 {
		return inv.Hosts[i]
	}
	return nil
}

// Group returns the group of that name, or nil. It also knows `all` and `ungrouped`.
func (inv *Inventory) Group(name string) *Group {
	switch name {
	case "all":
		return &Group{Name: name, Hosts: inv.Hosts, Vars: inv.Vars}
	case "ungrouped":
		return &Group{Name: name, Hosts: slices.DeleteFunc(slices.Clone(inv.Hosts), func(h *Host) bool { return len(h.Groups) > 0 })}
	}
	if i, found := slices.BinarySearchFunc(inv.Groups, &Group{Name: name}, byName); found {
		return inv.Groups[i]
	}
	return nil
}

// Lookup returns the value that Ansible will take from this inventory for a host: the host's own, else that of its
// deepest group, else that of `all`. Of several names for one setting, the first that is set counts.
func (inv *Inventory) Lookup(h *Host, names ...string) (Var, bool) {
	scopes := h.AllGroups()
	slices.SortStableFunc(scopes, func(a, b *Group) int { return cmp.Compare(a.depth, b.depth) })
	for _, name := range names {
		v, ok := findVar(h.Vars, name)
		for i := len(scopes) - 1; !ok && i >= 0; i-- {
			v, ok = findVar(scopes[i].Vars, name)
		}
		if !ok {
			v, ok = findVar(inv.Vars, name)
		}
		if ok && v.JSON != "null" {
			return v, true
		}
	}
	return Var{}, false
}
