package ansible

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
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

// groupSource is where groups get variables.
type groupSource struct {
	scope  Scope
	isFile bool
	// dir is 0 for the inventory's directory, and 1 for the playbook's.
	dir int
}

// groupSources has the names that the setting Precedence takes.
var groupSources = map[string]groupSource{
	"all_inventory":            {scope: EveryHost},
	"groups_inventory":         {scope: SomeHosts},
	"all_plugins_inventory":    {scope: EveryHost, isFile: true},
	"groups_plugins_inventory": {scope: SomeHosts, isFile: true},
	"all_plugins_play":         {scope: EveryHost, isFile: true, dir: 1},
	"groups_plugins_play":      {scope: SomeHosts, isFile: true, dir: 1},
}

var defaultPrecedence = strings.Split(Precedence.Default, ", ")

// LayersOf returns the layers of a host in Ansible's order. groups are all of the host's but `all`, and dirs are the
// inventory's directory and then the playbook's. ansible.cfg may reorder the layers of the groups.
func LayersOf(host string, hostVars []Variable, allVars Vars, groups []Group, dirs []*VarsDir) Layers {
	slices.SortFunc(groups, func(a, b Group) int {
		return cmp.Or(cmp.Compare(a.Depth, b.Depth), cmp.Compare(a.Priority, b.Priority), cmp.Compare(a.Name, b.Name))
	})
	if len(groups) == 0 && host != "" {
		groups = []Group{{Name: "ungrouped"}}
	}
	precedence := defaultPrecedence
	if len(dirs) > 0 {
		precedence = dirs[0].precedence
	}
	var layers Layers
	add := func(layer Layer) {
		if !layer.IsEmpty() {
			layers = append(layers, layer)
		}
	}
	all := []Group{{Name: "all"}}
	for _, name := range precedence {
		source, isKnown := groupSources[name]
		if !isKnown || source.isFile && source.dir >= len(dirs) {
			continue
		}
		members := groups
		if source.scope == EveryHost {
			members = all
		}
		for _, g := range members {
			vars := Vars{Variables: g.Vars}
			if source.isFile {
				vars = dirs[source.dir].Group(g.Name)
			} else if source.scope == EveryHost {
				vars = allVars
			}
			add(Layer{Vars: vars, IsFile: source.isFile, Scope: source.scope})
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
		if v, found := layer.find(name); found {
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
