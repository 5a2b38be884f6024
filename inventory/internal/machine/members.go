package machine

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/machine/table"
)

// appendMembers appends one machine for each member of a group.
func appendMembers(machines []Machine, group Machine) []Machine {
	shape := group.kind.row.Members
	all := readGroup(shape, group.Instance.Attributes)
	visibleAttributes := Visible(group.Instance, group.includeSensitive)
	hasSecrets := visibleAttributes != group.Instance.Attributes
	visible := all
	if hasSecrets {
		visible = readGroup(shape, visibleAttributes)
	}
	taken := make(map[string]bool, len(all.members))
	for i, own := range all.members {
		whole := all.attributesOf(i)
		shown := whole
		if hasSecrets {
			shown = visible.attributesOf(i)
		}
		m := group
		m.setAttributes(whole, shown)
		name, id := rawjson.Get(own, "name"), rawjson.Get(shown, "id")
		m.Member = cmp.Or(rawjson.Text(name), rawjson.Text(id), strconv.Itoa(i))
		for taken[m.Member] {
			m.Member += "-" + strconv.Itoa(i)
		}
		taken[m.Member] = true
		machines = append(machines, m)
	}
	return machines
}

// machineGroup is a resource that holds many machines.
type machineGroup struct {
	shape *table.Members
	// members has each member's own attributes, and inherited has those that they all get.
	members   []string
	inherited map[string]string
}

// plannedMember stands in for the members that a plan does not know yet.
var plannedMember = `{"name":` + unknownJSON + `,"network_interface":` + unknownJSON + `}`

func readGroup(shape *table.Members, attributes string) machineGroup {
	g := machineGroup{shape: shape, inherited: map[string]string{}}
	list := rawjson.Get(attributes, shape.List)
	if list == unknownJSON {
		g.members = []string{plannedMember}
	}
	for member := range rawjson.Elements(list) {
		if rawjson.IsObject(member) {
			g.members = append(g.members, member)
		}
	}

	for _, name := range shape.Shared {
		if value := rawjson.Get(attributes, name); value != "" {
			g.inherited[name] = value
		}
	}
	for template := range rawjson.Elements(rawjson.Get(attributes, shape.Template)) {
		if template != rawjson.Sensitive {
			maps.Insert(g.inherited, rawjson.Members(template))
		}
	}
	// The template's name is a pattern, such as "worker-{instance.index}".
	delete(g.inherited, "name")
	labels := maps.Collect(rawjson.Members(rawjson.Get(attributes, "labels")))
	maps.Insert(labels, rawjson.Members(g.inherited["labels"]))
	g.inherited["labels"] = objectOf(labels)
	return g
}

// attributesOf lays a member's own attributes over the inherited ones. A sensitive member has only the latter.
func (g *machineGroup) attributesOf(position int) string {
	merged := maps.Clone(g.inherited)
	if position < len(g.members) && g.members[position] != rawjson.Sensitive {
		maps.Insert(merged, rawjson.Members(g.members[position]))
	}
	for alias, name := range g.shape.Aliases {
		if value, ok := merged[name]; ok {
			merged[alias] = value
		}
	}
	return objectOf(merged)
}

func objectOf(members map[string]string) string {
	out := []byte{'{'}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		out = rawjson.AppendMember(out, key, members[key])
	}
	return string(append(out, '}'))
}
