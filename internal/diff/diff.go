// Package diff compares two inventories by their hosts, addresses, groups and variables.
// Begin with [Compare], or with [PairWithFile] for a static inventory.
package diff

import (
	"cmp"
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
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

// Change is the difference in one host or, in an exact comparison, in one group.
type Change struct {
	Host   string   `json:"host,omitempty"`
	Group  string   `json:"group,omitempty"`
	Kind   Kind     `json:"change"`
	Fields []Field  `json:"fields,omitempty"`
	Joined []string `json:"joins,omitempty"`
	Left   []string `json:"leaves,omitempty"`
}

// Field is a name, an address or a variable that differs.
type Field struct {
	Name   string `json:"name"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Unknown marks a value that only the apply will tell.
	Unknown bool `json:"unknown,omitempty"`
	// IsTemplateOnOneSide marks equal characters that Ansible evaluates on one side, and takes for text on the other.
	IsTemplateOnOneSide bool `json:"-"`

	// variable is the name of the variable, or of the member of one, whose JSON values Before and After are.
	variable string
}

func changesBetween(before, after []*host, partners map[*host]*host) []Change {
	// Where a plan does not know a resource's machines yet, none of them is known to be removed.
	hasStandIn := map[string]bool{}
	for _, next := range after {
		if partners[next] == nil && next.isStandIn {
			hasStandIn[next.resource] = true
		}
	}
	isReported := map[string]bool{}
	changes := []Change{}
	for _, old := range before {
		switch next := partners[old]; {
		case next != nil:
			if change := compareHosts(old, next); change.isAny() {
				changes = append(changes, change)
			}
		case hasStandIn[old.resource]:
			isReported[old.resource] = true
			fields := addressField(old.address, rawjson.Unknown)
			changes = append(changes, Change{Host: old.name, Kind: Changed, Fields: fields})
		default:
			fields := addressField(old.address, "")
			changes = append(changes, Change{Host: old.name, Kind: Removed, Fields: fields, Left: old.groups})
		}
	}
	for _, next := range after {
		if partners[next] == nil && (!next.isStandIn || !isReported[next.resource]) {
			name, fields := rawjson.SpellUnknown(next.name), addressField("", next.address)
			changes = append(changes, Change{Host: name, Kind: Added, Fields: fields, Joined: next.groups})
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Host, b.Host) })
	return changes
}

func (c Change) isAny() bool {
	return c.Kind == Recreated || len(c.Fields)+len(c.Joined)+len(c.Left) > 0
}

func compareHosts(old, next *host) Change {
	change := Change{Host: old.name, Kind: Changed}
	if isRecreated(old, next) {
		change.Kind = Recreated
	}
	if old.name != next.name {
		name := next.name
		if next.hasUnknownName {
			name = rawjson.Unknown
		}
		change.Fields = append(change.Fields, newField("name", old.name, name))
	}
	change.Fields = append(change.Fields, compareAddresses(old, next)...)
	if next.isFromCloud {
		change.Fields = append(change.Fields, compareStatusAndName(old.facts, next.facts)...)
	}
	for _, field := range old.changedVars {
		// The addresses are there already.
		if !slices.ContainsFunc(change.Fields, func(f Field) bool { return f.Name == field.Name }) {
			change.Fields = append(change.Fields, field)
		}
	}
	change.Joined = without(next.groups, old.groups)
	change.Left = without(without(old.groups, next.groups), old.undecidedGroups)
	return change
}

func isRecreated(old, next *host) bool {
	return old.facts.ID != next.facts.ID && old.facts.ID != "" && next.facts.ID != ""
}

func compareAddresses(old, next *host) []Field {
	if next.built == nil {
		// In a static inventory, the name is often the address.
		return addressField(cmp.Or(old.address, old.name), cmp.Or(next.address, next.name))
	}
	fields := addressField(old.address, next.address)
	compare := func(name, was, is string) {
		repeatsAddress := was == old.address && is == next.address
		mayStayEmpty := was == "" && isUnknown(is)
		if was != is && !repeatsAddress && !mayStayEmpty {
			fields = append(fields, newField(name, was, is))
		}
	}
	compare("tf.public_ip", old.facts.PublicIP, next.facts.PublicIP)
	compare("tf.private_ip", old.facts.PrivateIP, next.facts.PrivateIP)
	compare("tf.ipv6", old.facts.IPv6, next.facts.IPv6)
	return fields
}

func addressField(before, after string) []Field {
	if before == after {
		return nil
	}
	return []Field{newField("ansible_host", before, after)}
}

func newField(name, before, after string) Field {
	if isUnknown(after) {
		return Field{Name: name, Before: before, Unknown: true}
	}
	return Field{Name: name, Before: before, After: after}
}

// isUnknown reports whether only the apply will tell a text, or a part of it.
func isUnknown(text string) bool { return strings.Contains(text, rawjson.Unknown) }

// without returns the names that are not among the others.
func without(names, others []string) []string {
	isOther := make(map[string]bool, len(others))
	for _, name := range others {
		isOther[name] = true
	}
	var rest []string
	for _, name := range names {
		if !isOther[name] {
			rest = append(rest, name)
		}
	}
	return rest
}
