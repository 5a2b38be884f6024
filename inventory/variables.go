package inventory

import (
	"errors"
	"slices"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
)

// The variables that this program sets.
const (
	HostVar    = "ansible_host"
	FactsVar   = "tf"
	OutputsVar = "tf_outputs"
)

// ConnectOrigin is the origin of an ansible_host that no rule or declaration gave.
const ConnectOrigin = "connect"

// The reasons why a value for ansible_host is not used.
var (
	ErrNoAddress  = errors.New("it gives no address")
	ErrBadAddress = errors.New("its value is neither an IP address nor a host name")
)

// CheckAddressVar keeps an empty or unusable ansible_host from replacing the address that `connect` chose.
// Every other variable passes.
func CheckAddressVar(name, json string) error {
	switch {
	case name != HostVar:
		return nil
	case json == "null" || json == `""`:
		return ErrNoAddress
	case !hostaddr.Valid(rawjson.Unquote(json)):
		return ErrBadAddress
	}
	return nil
}

// Address returns the host's ansible_host, or "".
func (h *Host) Address() string {
	v, _ := ansible.Find(h.Vars, HostVar)
	return v.Text()
}

// VarsForAnsible returns the host's own variables as Ansible gets them.
func (h *Host) VarsForAnsible() []ansible.Variable {
	if len(h.ConnectionVars) == 0 {
		return h.Vars
	}
	vars := slices.Clone(h.Vars)
	for _, v := range h.ConnectionVars {
		vars = ansible.Set(vars, v)
	}
	return vars
}

// Layers returns the places that give a host variables: this inventory, and the group_vars/ and host_vars/ of some
// directories. They lack the host's ConnectionVars.
func (inv *Inventory) Layers(h *Host, dirs ...*ansible.VarsDir) ansible.Layers {
	return ansible.LayersOf(h.Name, h.Vars, inv.indexedVars, h.GroupsForAnsible(), dirs)
}

// GroupsForAnsible returns all the host's groups, with what decides the strength of their variables.
func (h *Host) GroupsForAnsible() []ansible.Group {
	var groups []ansible.Group
	for _, g := range h.AllGroups() {
		groups = append(groups, ansible.Group{Name: g.Name, Vars: g.Vars, Depth: g.depth, Priority: g.priority})
	}
	return groups
}
