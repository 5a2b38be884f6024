package inventory

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
)

// Var is a variable.
type Var struct {
	Name string
	// JSON is the value, in compact form.
	JSON string
	// Trusted marks a value that the user wrote, in which Ansible may evaluate templates.
	// Any other value comes from a state, and whoever hands it to Ansible must keep it text.
	Trusted bool
	// Origin says what set the variable, such as "compose.ansible_user" or "inventory.yml:7". It may be empty.
	Origin string
}

const (
	hostVar    = "ansible_host"
	tfVar      = "tf"
	outputsVar = "tf_outputs"
	// priorityVar orders groups of one depth. No host inherits it.
	priorityVar = "ansible_group_priority"
)

// Text returns a string's text, or a number or boolean as written. Any other value gives "".
func (v Var) Text() string { return rawjson.Text(v.JSON) }

// isTemplate reports whether only Ansible can tell the variable's value.
func (v Var) isTemplate() bool {
	if !v.Trusted {
		return false
	}
	if rawjson.Get(v.JSON, "__ansible_unsafe") != "" {
		return false
	}
	isVault := rawjson.Get(v.JSON, "__ansible_vault") != ""
	return isVault || strings.Contains(v.JSON, "{{") || strings.Contains(v.JSON, "{%")
}

func findVar(vars []Var, name string) (Var, bool) {
	for _, v := range vars {
		if v.Name == name {
			return v, true
		}
	}
	return Var{}, false
}

// setVar replaces the variable of that name, or appends it.
func setVar(vars []Var, v Var) []Var {
	for i := range vars {
		if vars[i].Name == v.Name {
			vars[i] = v
			return vars
		}
	}
	return append(vars, v)
}

// lastOfEach keeps the last value of each variable, in the place of its first. It reuses the list.
func lastOfEach(vars []Var) []Var {
	if len(vars) < 2 {
		return vars
	}
	places := make(map[string]int, len(vars))
	kept := vars[:0]
	for _, v := range vars {
		if i, seen := places[v.Name]; seen {
			kept[i] = v
			continue
		}
		places[v.Name] = len(kept)
		kept = append(kept, v)
	}
	return kept
}

var (
	errNoAddress  = errors.New("it gives no address")
	errBadAddress = errors.New("its value is neither an IP address nor a host name")
)

// checkAddressVar keeps an empty or unusable ansible_host from replacing the address that `connect` chose.
// Every other variable passes.
func checkAddressVar(name, json string) error {
	switch {
	case name != hostVar:
		return nil
	case json == "null" || json == `""`:
		return errNoAddress
	case !hostaddr.Valid(rawjson.Unquote(json)):
		return errBadAddress
	}
	return nil
}

// layers are lists of variables, ordered from the weakest to the strongest.
type layers [][]Var

// layersOf returns the variables of `all`, of the host's groups in Ansible's order, and last the given ones.
func (inv *Inventory) layersOf(h *Host, hostVars []Var) layers {
	all := layers{inv.Vars}
	for _, g := range h.groupsWeakestFirst() {
		if len(g.Vars) > 0 {
			all = append(all, g.Vars)
		}
	}
	return append(all, hostVars)
}

// groupsWeakestFirst orders a host's groups as Ansible merges them: by depth, by priority, and then by name.
func (h *Host) groupsWeakestFirst() []*Group {
	groups := h.AllGroups()
	slices.SortStableFunc(groups, func(a, b *Group) int {
		return cmp.Or(cmp.Compare(a.depth, b.depth), cmp.Compare(a.priority(), b.priority()))
	})
	return groups
}

func (g *Group) priority() int {
	v, _ := findVar(g.Vars, priorityVar)
	if priority, err := strconv.Atoi(v.Text()); err == nil {
		return priority
	}
	return 1
}

// VarsOf returns the variables that this inventory gives a host in a play: its own, and those that it inherits.
// The ssh arguments are the user's, without those for a bastion and for host keys.
func (inv *Inventory) VarsOf(h *Host) []Var {
	inherited := slices.Concat(inv.layersOf(h, nil)...)
	inherited = slices.DeleteFunc(inherited, func(v Var) bool { return v.Name == priorityVar })
	return lastOfEach(append(inherited, h.usersVars()...))
}

// usersVars returns the host's own variables, without the ssh arguments that this package writes.
func (h *Host) usersVars() []Var {
	if h.ownVars != nil {
		return h.ownVars
	}
	return h.Vars
}

// lookup returns the strongest value of the first name that is set and not null.
func (l layers) lookup(names ...string) (Var, bool) {
	for _, name := range names {
		if v, found := l.strongest(name); found && v.JSON != "null" {
			return v, true
		}
	}
	return Var{}, false
}

func (l layers) strongest(name string) (Var, bool) {
	for _, layer := range slices.Backward(l) {
		if v, found := findVar(layer, name); found {
			return v, true
		}
	}
	return Var{}, false
}

// Lookup returns the value that Ansible will take from this inventory for a host: the host's own, else that of its
// deepest group, else that of `all`. Of several names for one setting, the first that is set counts.
func (inv *Inventory) Lookup(h *Host, names ...string) (Var, bool) {
	return inv.layersOf(h, h.Vars).lookup(names...)
}
