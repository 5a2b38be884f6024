package diff

import (
	"slices"

	"tf-inventory/internal/ansible/static"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

// WithFile is an inventory and a static one, with their hosts paired.
type WithFile struct {
	inv           *inventory.Inventory
	connections   *connect.Connections
	file          *static.Inventory
	before, after []*host
	partners      map[*host]*host
	byName        map[string]*inventory.Host
}

// PairWithFile finds the host of a static inventory that each host is: by name, by address or by DNS name.
func PairWithFile(inv *inventory.Inventory, connections *connect.Connections, file *static.Inventory) *WithFile {
	c := &WithFile{inv: inv, connections: connections, file: file, before: describeHosts(inv)}
	c.byName = map[string]*inventory.Host{}
	for _, h := range c.before {
		c.byName[h.name] = h.built
		if legacy, place := inv.Layers(h.built).Lookup("ansible_ssh_host"); place >= 0 {
			h.address = legacy.Text() // Ansible prefers the older name.
		}
		h.groups = slices.DeleteFunc(h.groups, func(name string) bool { return !file.HasGroup(name) })
	}
	for _, h := range file.Hosts() {
		c.after = append(c.after, &host{name: h.Name, address: h.Address, groups: h.Groups})
	}
	c.partners = pair(c.before, c.after)
	return c
}

// Changes compares the hosts, their addresses, and their places in the groups that the file has.
func (c *WithFile) Changes() []Change { return changesBetween(c.before, c.after, c.partners) }

// IgnoredGroups are those that the file lacks. They cannot break a playbook that was written for the file.
func (c *WithFile) IgnoredGroups() []string {
	return slices.DeleteFunc(inventory.GroupNames(c.inv.Groups), c.file.HasGroup)
}
