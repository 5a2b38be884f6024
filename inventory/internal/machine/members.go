package machine

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/inventory/internal/machine/table"
	"tf-inventory/state"
)

// groupOwner is the resource whose members a data source lists: all its attributes, and those that rules may see.
type groupOwner struct{ all, visible string }

// ownerIndex has a state's instances of each type that was asked for, by their ids in lower case.
type ownerIndex map[string]map[string]resourceInstance

func (index ownerIndex) ownerOf(s *state.State, group Machine, includeSensitive secret.Selection) groupOwner {
	idOf := func(instance *state.Instance) string { return strings.ToLower(rawjson.Get(instance.Attributes, "id")) }
	for _, resourceType := range group.kind.row.Members.Owners {
		if index[resourceType] == nil {
			index[resourceType] = lo.KeyBy(instancesOf(s, resourceType),
				func(owner resourceInstance) string { return idOf(owner.Instance) })
			delete(index[resourceType], "")
		}
		if owner, found := index[resourceType][idOf(group.Instance)]; found {
			isLetThrough := includeSensitive.HasInstance(owner.resource, owner.Index)
			return groupOwner{owner.Attributes, Visible(owner.Instance, isLetThrough)}
		}
	}
	return groupOwner{}
}

// appendMembers appends one machine for each member of a group.
func appendMembers(machines []Machine, group Machine, owner groupOwner) []Machine {
	shape := group.kind.row.Members
	all := readGroup(shape, group.Instance.Attributes, owner.all)
	visibleAttributes := Visible(group.Instance, group.includeSensitive)
	hasSecrets := visibleAttributes != group.Instance.Attributes || owner.visible != owner.all
	visible := all
	if hasSecrets {
		visible = readGroup(shape, visibleAttributes, owner.visible)
		visible.hidesVariables = rawjson.Get(visibleAttributes, "variables") != rawjson.Get(all.attributes, "variables")
	}
	taken := make(map[string]bool, len(all.members))
	for i, own := range all.members {
		m := group
		var whole string
		whole, m.UnknownLabels = all.attributesOf(i)
		shown := whole
		if hasSecrets {
			shown, m.UnknownLabels = visible.attributesOf(i)
		}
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
	// attributes are the group's own, without the list of members, since each member searches them.
	// namePattern is the template's name, such as "worker-{instance.index}".
	attributes, namePattern string
	// hidesVariables is set if some of the group's variables are sensitive, and the attributes lack them.
	hidesVariables bool
}

// plannedMember stands in for the members that a plan does not know yet.
var plannedMember = `{"name":` + unknownJSON + `,"network_interface":` + unknownJSON + `}`

func readGroup(shape *table.Members, attributes, owner string) machineGroup {
	own := maps.Collect(rawjson.Members(attributes))
	list := own[shape.List]
	delete(own, shape.List)
	g := machineGroup{shape: shape, attributes: objectOf(own), inherited: map[string]string{}}
	if list == unknownJSON {
		g.members = []string{plannedMember}
	}
	for member := range rawjson.Elements(list) {
		if rawjson.IsObject(member) {
			g.members = append(g.members, member)
		}
	}

	for _, name := range shape.Shared {
		if value := cmp.Or(rawjson.Get(attributes, name), rawjson.Get(owner, name)); value != "" {
			g.inherited[name] = value
		}
	}
	for template := range rawjson.Elements(rawjson.Get(attributes, shape.Template)) {
		if template != rawjson.Sensitive {
			maps.Insert(g.inherited, rawjson.Members(template))
		}
	}
	g.namePattern = g.inherited["name"]
	delete(g.inherited, "name")
	labels := map[string]string{}
	for _, some := range []string{rawjson.Get(attributes, "labels"), g.inherited["labels"]} {
		if some != rawjson.Sensitive {
			maps.Insert(labels, rawjson.Members(some))
		}
	}
	g.inherited["labels"] = objectOf(labels)
	return g
}

// attributesOf lays a member's own attributes over the inherited ones. A sensitive member has only the latter.
func (g *machineGroup) attributesOf(position int) (attributes string, unknown []UnknownLabel) {
	merged, member := maps.Clone(g.inherited), rawjson.Sensitive
	if position < len(g.members) {
		member = g.members[position]
	}
	own := map[string]string{}
	if member != rawjson.Sensitive {
		maps.Insert(own, rawjson.Members(member))
	}
	if g.shape.HasVariables {
		unknown = g.fillVariables(merged, member, own["labels"])
		delete(own, "labels")
	}
	maps.Copy(merged, own)
	for alias, name := range g.shape.Aliases {
		if value, ok := merged[name]; ok {
			merged[alias] = value
		}
	}
	return objectOf(merged), unknown
}

func objectOf(members map[string]string) string {
	out := []byte{'{'}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		out = rawjson.AppendMember(out, key, members[key])
	}
	return string(append(out, '}'))
}
