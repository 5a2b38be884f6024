package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/secret"
	"tf-inventory/inventory"
)

// ExactChanges adds to Changes all else that a playbook could tell apart: variables, child groups, empty groups and
// the order of hosts. It shows no value that holds a secret.
func (c *WithFile) ExactChanges(secrets secret.Known) []Change {
	changes := c.Changes()
	places := map[string]int{}
	for i, change := range changes {
		if change.Kind != Added {
			places[change.Host] = i
		}
	}
	for _, h := range c.before {
		partner := c.partners[h]
		if partner == nil {
			continue
		}
		fields := c.compareVars(h.built, c.file.Host(partner.name), secrets)
		if place, isChanged := places[h.name]; isChanged {
			changes[place].Fields = append(changes[place].Fields, fields...)
		} else if len(fields) > 0 {
			changes = append(changes, Change{Host: h.name, Kind: Changed, Fields: fields})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Host, b.Host) })
	return append(changes, c.compareGroups()...)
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
		switch {
		case theirs.Name == "ungrouped": // Default groups leave no host ungrouped.
		case c.inv.Group(theirs.Name) == nil:
			changes = append(changes, Change{Group: theirs.Name, Kind: Added})
		default:
			fields := append(c.compareChildren(theirs), c.compareOrder(theirs.Name, nameInFile)...)
			if len(fields) > 0 {
				changes = append(changes, Change{Group: theirs.Name, Kind: Changed, Fields: fields})
			}
		}
	}
	return changes
}

func (c *WithFile) compareChildren(theirs *static.Group) []Field {
	before := slices.Sorted(slices.Values(inventory.GroupNames(c.inv.Group(theirs.Name).Children)))
	after := slices.Sorted(slices.Values(theirs.Children))
	if theirs.Name == "all" || slices.Equal(before, after) {
		return nil
	}
	return []Field{{Name: "children", Before: strings.Join(before, " "), After: strings.Join(after, " ")}}
}

// compareOrder looks at the hosts that a group has on both sides, and shows the first place that differs.
func (c *WithFile) compareOrder(group string, nameInFile map[string]string) []Field {
	var before []string
	for _, h := range c.inv.Group(group).AllHosts() {
		before = append(before, nameInFile[h.Name])
	}
	after, _ := c.file.GroupHosts(group)
	before, after = without(before, without(before, after)), without(after, without(after, before))
	for i := range before {
		if before[i] != after[i] {
			return []Field{{Name: "host " + strconv.Itoa(i+1) + " in order", Before: before[i], After: after[i]}}
		}
	}
	return nil
}
