package diff

import (
	"slices"

	"tf-inventory/internal/static"
	"tf-inventory/inventory"
)

// CompareStatic compares only the groups that the static inventory has, and returns the others:
// further groups cannot break a playbook that was written for the file.
func CompareStatic(inv *inventory.Inventory, file *static.Inventory) (changes []Change, ignored []string) {
	before := describeHosts(inv)
	for _, h := range before {
		h.groups = slices.DeleteFunc(h.groups, func(name string) bool { return !file.HasGroup(name) })
	}
	var after []*host
	for _, h := range file.Hosts() {
		after = append(after, &host{name: h.Name, address: h.Address, groups: h.Groups})
	}
	ignored = slices.DeleteFunc(groupNames(inv.Groups), file.HasGroup)
	return changesBetween(before, after, pair(before, after)), ignored
}
