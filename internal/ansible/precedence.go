package ansible

import (
	"cmp"
	"slices"
	"strconv"
)

// PriorityVariable orders groups of one depth. No host inherits it.
const PriorityVariable = "ansible_group_priority"

// Group is what decides the strength of a group's variables.
type Group struct {
	Name string
	Vars []Variable
	// Depth is the length of the longest way down from `all`.
	Depth, Priority int
}

// PriorityIn returns the priority that a group's variables give it. It returns false if that is no number.
func PriorityIn(variables []Variable) (int, bool) {
	v, isSet := Find(variables, PriorityVariable)
	priority, err := strconv.ParseFloat(v.Text(), 64)
	if err != nil {
		return 1, !isSet
	}
	return int(priority), true
}

// Layer is one place that gives a host variables.
type Layer struct {
	Vars
	// IsFile is set for group_vars/ and host_vars/, and not for the inventory itself.
	IsFile bool
	Scope  Scope
}

// Scope says which hosts have a layer.
type Scope int

// The scopes are those of `all`, of another group, and of a host.
const (
	EveryHost Scope = iota
	SomeHosts
	OneHost
)

// Layers are ordered from the weakest to the strongest.
type Layers []Layer

// LayersOf returns the layers of a host in Ansible's order. groups are all of the host's but `all`, and dirs are the
// inventory's directory and then the playbook's. A shallow group in the last directory beats a deep one in the first.
func LayersOf(host string, hostVars, allVars []Variable, groups []Group, dirs []*VarsDir) Layers {
	slices.SortFunc(groups, func(a, b Group) int {
		return cmp.Or(cmp.Compare(a.Depth, b.Depth), cmp.Compare(a.Priority, b.Priority), cmp.Compare(a.Name, b.Name))
	})
	if len(groups) == 0 && host != "" {
		groups = []Group{{Name: "ungrouped"}}
	}
	var layers Layers
	add := func(layer Layer) {
		if !layer.IsEmpty() {
			layers = append(layers, layer)
		}
	}
	add(Layer{Vars: Vars{Variables: allVars}, Scope: EveryHost})
	for _, g := range groups {
		add(Layer{Vars: Vars{Variables: g.Vars}, Scope: SomeHosts})
	}
	for _, dir := range dirs {
		add(Layer{Vars: dir.Group("all"), IsFile: true, Scope: EveryHost})
	}
	for _, dir := range dirs {
		for _, g := range groups {
			add(Layer{Vars: dir.Group(g.Name), IsFile: true, Scope: SomeHosts})
		}
	}
	add(Layer{Vars: Vars{Variables: hostVars}, Scope: OneHost})
	for _, dir := range dirs {
		add(Layer{Vars: dir.Host(host), IsFile: true, Scope: OneHost})
	}
	return layers
}

// Strongest returns the value that wins for a name, and the place of its layer. That is -1 if no layer has the name.
func (l Layers) Strongest(name string) (Variable, int) {
	for place, layer := range slices.Backward(l) {
		if v, found := Find(layer.Variables, name); found {
			return v, place
		}
	}
	return Variable{}, -1
}

// Lookup is Strongest for a setting with several names. The first name that is set and not null counts, whatever its
// layer: ansible_ssh_user for `all` beats ansible_user in host_vars/.
func (l Layers) Lookup(names ...string) (Variable, int) {
	for _, name := range names {
		if v, place := l.Strongest(name); place >= 0 && v.JSON != "null" {
			return v, place
		}
	}
	return Variable{}, -1
}

// Merged returns the variables that the host has in a play.
func (l Layers) Merged() []Variable {
	var all []Variable
	for _, layer := range l {
		for _, v := range layer.Variables {
			if v.Name != PriorityVariable || layer.Scope == OneHost {
				all = append(all, v)
			}
		}
	}
	return Merge(all)
}
