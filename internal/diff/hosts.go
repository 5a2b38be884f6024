package diff

import (
	"slices"
	"strings"

	"tf-inventory/internal/static"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

var otherAddresses = [...]string{"public_ip", "private_ip", "ipv6"}

// Host is what is compared of a host. One from a static inventory has only a name, an address and groups.
type Host struct {
	name, address string
	groups        []string
	others        [len(otherAddresses)]string
	// resource is its address in its source; place also tells the members of a group apart.
	resource, place, id string
	// isStandIn marks the one host that a plan has for a list of machines that is not known yet.
	isStandIn, hasUnknownName bool
}

// FromInventory describes the hosts of a built inventory.
func FromInventory(inv *inventory.Inventory) []Host {
	hosts := make([]Host, len(inv.Hosts))
	for i, from := range inv.Hosts {
		h := &hosts[i]
		h.name, h.address, h.id = from.Name, from.Address(), from.Fact("id")
		h.resource = from.Fact("source") + " " + from.Fact("address")
		h.place = h.resource + " " + from.Fact("hcl_name")
		h.isStandIn = strings.HasSuffix(h.place, state.Unknown) || from.Fact("type") == "output" && h.address == state.Unknown
		h.hasUnknownName = from.Provisional || strings.Contains(h.name, state.Unknown)
		for j, name := range otherAddresses {
			h.others[j] = from.Fact(name)
		}
		for _, g := range from.AllGroups() {
			h.groups = append(h.groups, g.Name)
		}
	}
	return hosts
}

// CompareStatic compares only the groups that the static inventory has, and returns the others:
// further groups cannot break a playbook that was written for the file.
func CompareStatic(inv *inventory.Inventory, file *static.Inventory) (changes []Change, ignored []string) {
	before := FromInventory(inv)
	for i := range before {
		before[i].groups = slices.DeleteFunc(before[i].groups, func(name string) bool { return !file.HasGroup(name) })
	}
	var after []Host
	for _, h := range file.Hosts() {
		after = append(after, Host{name: h.Name, address: h.Address, groups: h.Groups})
	}
	for _, g := range inv.Groups {
		if !file.HasGroup(g.Name) {
			ignored = append(ignored, g.Name)
		}
	}
	return Compare(before, after), ignored
}
