package diff

import (
	"slices"
	"strconv"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/inventory"
)

// ExactChanges adds to Changes all else that a playbook could tell apart: variables, child groups, empty groups and
// the order of hosts. It shows no value that holds a secret.
func (c *WithFile) ExactChanges(secrets secret.Known) []Change {
	for _, h := range c.before {
		if partner := c.partners[h]; partner != nil {
			h.changedVars = c.compareVars(h.built, c.file.Host(partner.name))
		}
	}
	changes := append(c.Changes(), c.compareGroups()...)
	Hide(changes, secrets)
	return changes
}

func (c *WithFile) compareGroups() []Change {
	nameInFile := map[string]string{}
	for _, h := range c.before {
		if partner := c.partners[h]; partner != nil {
			nameInFile[h.name] = partner.name
		}
	}
	var changes []Change
	for _, theirs := range c.file.Groups() {
		switch ours := c.inv.Group(theirs.Name); {
		case theirs.Name == "ungrouped": // Default groups leave no host ungrouped.
		case ours == nil:
			changes = append(changes, Change{Group: theirs.Name, Kind: Added})
		default:
			theirHosts, _ := c.file.GroupHosts(theirs.Name)
			fields := append(compareChildren(ours, theirs.Children), compareOrder(ours, theirHosts, nameInFile)...)
			if len(fields) > 0 {
				changes = append(changes, Change{Group: theirs.Name, Kind: Changed, Fields: fields})
			}
		}
	}
	return changes
}

const childrenField = "children"

// compareChildren takes a group, and the names of its children on the other side.
func compareChildren(group *inventory.Group, after []string) []Field {
	before := slices.Sorted(slices.Values(inventory.GroupNames(group.Children)))
	after = slices.Sorted(slices.Values(after))
	if group.Name == "all" || slices.Equal(before, after) {
		return nil
	}
	return []Field{{Name: childrenField, Before: strings.Join(before, " "), After: strings.Join(after, " ")}}
}

// compareOrder looks at the hosts that a group has on both sides, and shows the first place that differs.
// newNames has each host's name on the other side.
func compareOrder(group *inventory.Group, after []string, newNames map[string]string) []Field {
	var before []string
	for _, h := range group.AllHosts() {
		before = append(before, newNames[h.Name])
	}
	before, after = without(before, without(before, after)), without(after, without(after, before))
	for i := range before {
		if before[i] != after[i] {
			was, is := rawjson.SpellUnknown(before[i]), rawjson.SpellUnknown(after[i])
			return []Field{{Name: "host " + strconv.Itoa(i+1) + " in order", Before: was, After: is}}
		}
	}
	return nil
}
