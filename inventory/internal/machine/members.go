package machine

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/rawjson"
)

// appendEach appends one machine for each member of a group.
func (g *members) appendEach(machines []Machine, group Machine, includeSensitive bool) []Machine {
	all := group.Instance.Attributes
	own := g.listed(all)
	base, visibleBase, visibleOwn := g.inherited(all), map[string]string(nil), own
	visible := Visible(group.Instance, includeSensitive)
	if visible != all {
		visibleBase, visibleOwn = g.inherited(visible), g.listed(visible)
	}
	taken := make(map[string]bool, len(own))
	for i, member := range own {
		whole := g.overlay(base, member)
		shown := whole
		if visibleBase != nil {
			if shown = g.overlay(visibleBase, ""); i < len(visibleOwn) && visibleOwn[i] != expr.Hidden {
				shown = g.overlay(visibleBase, visibleOwn[i])
			}
		}
		m := group
		m.setAttributes(whole, shown)
		m.Member = cmp.Or(rawjson.Text(rawjson.Get(member, "name")), rawjson.Text(rawjson.Get(shown, "id")), strconv.Itoa(i))
		for taken[m.Member] {
			m.Member += "-" + strconv.Itoa(i)
		}
		taken[m.Member] = true
		machines = append(machines, m)
	}
	return machines
}

// listed returns the members' own attributes. A plan that does not know them yet gets one stand-in.
func (g *members) listed(group string) []string {
	list := gjson.Get(group, g.list).Raw
	if list == unknownJSON {
		return []string{`{"name":` + unknownJSON + `,"network_interface":` + unknownJSON + `}`}
	}
	return slices.DeleteFunc(slices.Collect(rawjson.Elements(list)), func(member string) bool { return !rawjson.IsObject(member) })
}

// inherited returns what every member gets: the template, with the group's labels under the template's.
func (g *members) inherited(group string) map[string]string {
	base := map[string]string{}
	if template := gjson.Get(group, g.template).Raw; template != expr.Hidden {
		base = maps.Collect(rawjson.Members(template))
	}
	delete(base, "name") // a pattern such as "worker-{instance.index}"
	labels := maps.Collect(rawjson.Members(rawjson.Get(group, "labels")))
	maps.Insert(labels, rawjson.Members(base["labels"]))
	base["labels"] = objectOf(labels)
	return base
}

func (g *members) overlay(base map[string]string, member string) string {
	merged := maps.Clone(base)
	maps.Insert(merged, rawjson.Members(member))
	for _, alias := range g.aliases {
		if value, ok := merged[alias[1]]; ok {
			merged[alias[0]] = value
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
