package declared

import (
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

// InventoryType is the data source of the ansible/ansible provider that holds a whole inventory.
const InventoryType = "data.ansible_inventory"

// readInventory reads the nested group and host blocks. The attribute `json` has the same, but is always sensitive.
func (r *reader) readInventory(resource *state.Resource, instance *state.Instance, visible string) {
	origin := resource.Address(instance.Index)
	blocks := rawjson.Get(visible, "group")
	if countValues(blocks) != countValues(rawjson.Get(instance.Attributes, "group")) {
		r.Sensitive = append(r.Sensitive, origin)
	}
	r.readGroupBlocks(machine.Machine{Resource: resource, Instance: instance}, origin, blocks)
}

// readGroupBlocks returns the names of the groups that it has read.
func (r *reader) readGroupBlocks(standIn machine.Machine, origin, blocks string) (names []string) {
	for block := range rawjson.Elements(blocks) {
		group := &Group{
			Name:     firstText(block, "name"),
			Origin:   origin,
			Vars:     readVars(block),
			Instance: standIn.Instance,
		}
		if group.Name == "" {
			continue
		}
		names = append(names, group.Name)
		r.Groups = append(r.Groups, group)
		for hostBlock := range rawjson.Elements(rawjson.Get(block, "host")) {
			r.readHostBlock(standIn, group.Name, hostBlock)
		}
		group.Children = r.readGroupBlocks(standIn, origin, rawjson.Get(block, "group"))
	}
	return names
}

func (r *reader) readHostBlock(standIn machine.Machine, group, block string) {
	standIn.Member = firstText(block, "name")
	if standIn.Member == "" {
		return
	}
	host := r.hostNamed(standIn.Member, standIn, block)
	if !slices.Contains(host.Groups, group) {
		host.Groups = append(host.Groups, group)
	}
	for name, value := range rawjson.Members(block) {
		if strings.HasPrefix(name, "ansible_") && value != "null" {
			host.Vars = append(host.Vars, Var{Name: name, JSON: rawjson.Compact(value), Priority: mapPriority})
		}
	}
}

// countValues counts the strings, numbers and booleans in a value. A password that is not set is null, and hides
// nothing.
func countValues(raw string) int {
	count := 0
	for _, member := range rawjson.Members(raw) {
		count += countValues(member)
	}
	for element := range rawjson.Elements(raw) {
		if element != rawjson.Sensitive {
			count += countValues(element)
		}
	}
	if rawjson.Text(raw) != "" {
		count++
	}
	return count
}
