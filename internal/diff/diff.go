// Package diff compares two inventories by their hosts, addresses and groups.
package diff

import (
	"cmp"
	"slices"
	"strings"

	"tf-inventory/state"
)

// Kind is what happened to a host.
type Kind string

// The kinds of change. A recreated host has its name but is another machine.
const (
	Added     Kind = "added"
	Removed   Kind = "removed"
	Recreated Kind = "recreated"
	Changed   Kind = "changed"
)

// Change is the difference in one host.
type Change struct {
	Host   string   `json:"host"`
	Kind   Kind     `json:"change"`
	Fields []Field  `json:"fields,omitempty"`
	Joined []string `json:"joins,omitempty"`
	Left   []string `json:"leaves,omitempty"`
}

// Field is a name or an address that differs.
type Field struct {
	Name   string `json:"name"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Unknown marks a value that only the apply will tell.
	Unknown bool `json:"unknown,omitempty"`
}

// Compare returns the changes that lead from one list of hosts to the other, ordered by host.
func Compare(before, after []Host) []Change {
	partners := pair(before, after)
	// Where a plan does not know a group's members, none of them is known to be removed.
	pending, foretold := map[string]bool{}, map[string]bool{}
	for i := range after {
		if partners[&after[i]] == nil && after[i].isStandIn {
			pending[after[i].resource] = true
		}
	}
	changes := []Change{}
	for i := range before {
		old := &before[i]
		switch next := partners[old]; {
		case next != nil:
			if change := compareHosts(old, next); change.Kind == Recreated || len(change.Fields)+len(change.Joined)+len(change.Left) > 0 {
				changes = append(changes, change)
			}
		case pending[old.resource]:
			foretold[old.resource] = true
			changes = append(changes, Change{Host: old.name, Kind: Changed, Fields: []Field{newField("ansible_host", old.address, state.Unknown)}})
		default:
			changes = append(changes, Change{Host: old.name, Kind: Removed, Fields: addressField(old.address, ""), Left: old.groups})
		}
	}
	for i := range after {
		if next := &after[i]; partners[next] == nil && (!next.isStandIn || !foretold[next.resource]) {
			joined, _ := compareGroups(nil, next.groups)
			changes = append(changes, Change{Host: next.name, Kind: Added, Fields: addressField("", next.address), Joined: joined})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Host, b.Host) })
	return changes
}

// pair matches hosts by name, and the rest by whatever else shows them to be one machine under two names.
func pair(before, after []Host) map[*Host]*Host {
	partners := map[*Host]*Host{}
	name := func(h *Host) string { return h.name }
	place := func(h *Host) string { return h.place }
	id := func(h *Host) string { return h.id }
	staticAddress := func(h *Host) string {
		if h.resource != "" {
			return ""
		}
		return cmp.Or(h.address, h.name)
	}
	for _, keys := range [][2]func(*Host) string{
		{name, name}, {place, place}, {id, id},
		{func(h *Host) string { return h.address }, staticAddress},
		{func(h *Host) string { return h.others[0] }, staticAddress},
		{func(h *Host) string { return h.others[1] }, staticAddress},
	} {
		free := map[string]*Host{}
		for i := range slices.Backward(after) {
			if key := keys[1](&after[i]); key != "" && key != state.Unknown && partners[&after[i]] == nil {
				free[key] = &after[i]
			}
		}
		for i := range before {
			old := &before[i]
			if next := free[keys[0](old)]; next != nil && partners[old] == nil && partners[next] == nil {
				partners[old], partners[next] = next, old
			}
		}
	}
	return partners
}

func compareHosts(old, next *Host) Change {
	change := Change{Host: old.name, Kind: Changed}
	if old.id != next.id && old.id != "" && next.id != "" {
		change.Kind = Recreated
	}
	if old.name != next.name && next.hasUnknownName {
		change.Fields = append(change.Fields, newField("name", old.name, state.Unknown))
	} else if old.name != next.name {
		change.Fields = append(change.Fields, newField("name", old.name, next.name))
	}
	if next.resource == "" { // in a static inventory, the name is often the address
		change.Fields = append(change.Fields, addressField(cmp.Or(old.address, old.name), cmp.Or(next.address, next.name))...)
	} else {
		change.Fields = append(change.Fields, addressField(old.address, next.address)...)
		for i, name := range otherAddresses {
			was, is := old.others[i], next.others[i]
			if isNews := was != old.address || is != next.address; was != is && isNews && (was != "" || is != state.Unknown) {
				change.Fields = append(change.Fields, newField("tf."+name, was, is))
			}
		}
	}
	change.Joined, change.Left = compareGroups(old.groups, next.groups)
	return change
}

func addressField(before, after string) []Field {
	if before == after {
		return nil
	}
	return []Field{newField("ansible_host", before, after)}
}

func newField(name, before, after string) Field {
	if strings.Contains(after, state.Unknown) {
		return Field{Name: name, Before: before, Unknown: true}
	}
	return Field{Name: name, Before: before, After: after}
}

// compareGroups takes a group such as zone_known_after_apply for whichever zone_ group the host has now.
func compareGroups(before, after []string) (joined, left []string) {
	var undecided []string
	for _, name := range after {
		if prefix, _, isUnknown := strings.Cut(name, state.Unknown); isUnknown {
			undecided = append(undecided, prefix)
		} else if !slices.Contains(before, name) {
			joined = append(joined, name)
		}
	}
	for _, name := range before {
		if !slices.Contains(after, name) && !slices.ContainsFunc(undecided, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			left = append(left, name)
		}
	}
	return joined, left
}
