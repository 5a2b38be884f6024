package inventory

import (
	"slices"
	"strings"
	"sync"

	"tf-inventory/groups"
	"tf-inventory/state"
)

// givenGroup is a group that a host has without any rule.
type givenGroup struct {
	// name is empty if it depends on a value that a plan does not know.
	name string
	// kind is an entry of default_groups, or "declared".
	kind string
	// detail is the key of the label, or the origin of the declaration.
	detail string
}

// defaultGroups remembers the default groups of one build, since most machines of a fleet have the same few.
type defaultGroups struct {
	mutex sync.RWMutex
	known map[groupParts]*givenGroup
}

type groupParts struct{ kind, prefix, value string }

func (b *Builder) defaultGroup(groups *defaultGroups, parts groupParts) *givenGroup {
	groups.mutex.RLock()
	group := groups.known[parts]
	groups.mutex.RUnlock()
	if group != nil {
		return group
	}
	group = b.newGivenGroup(parts.prefix+"_"+parts.value, parts.kind, parts.prefix)
	groups.mutex.Lock()
	defer groups.mutex.Unlock()
	if groups.known == nil {
		groups.known = map[groupParts]*givenGroup{}
	}
	groups.known[parts] = group
	return group
}

func (b *Builder) newGivenGroup(name, kind, detail string) *givenGroup {
	if strings.Contains(name, state.Unknown) {
		name = ""
	}
	return &givenGroup{b.groupName(name), kind, detail}
}

// givenGroups returns a machine's default groups, and then the declared ones.
func (b *Builder) givenGroups(m *namedMachine) []*givenGroup {
	given := make([]*givenGroup, 0, len(m.Labels)+len(m.Tags)+3)
	addDefault := func(kind, prefix, value string) {
		if b.config.DefaultGroups == nil || slices.Contains(b.config.DefaultGroups, kind) {
			given = append(given, b.defaultGroup(&m.source.input.defaultGroups, groupParts{kind, prefix, value}))
		}
	}
	for _, label := range m.Labels {
		if label.Key != m.NameLabel() {
			addDefault("labels", label.Key, label.Value)
		}
	}
	for _, tag := range m.Tags {
		addDefault("tags", "tag", tag)
	}
	addDefault("resource", "resource", m.Resource.Name)
	for _, call := range m.Resource.Module {
		addDefault("module", "module", call.Name)
	}
	if m.Zone != "" {
		addDefault("zone", "zone", m.Zone)
	}
	if m.Status != "" {
		addDefault("status", "status", m.Status)
	}
	if m.source.input.bySource {
		addDefault("source", "source", m.source.Name)
	}
	for _, d := range m.declarations {
		for _, name := range d.Groups {
			given = append(given, b.newGivenGroup(name, "declared", d.Origin))
		}
	}
	return given
}

// cause says why the host has the group.
func (g givenGroup) cause() string {
	switch {
	case g.kind == "declared":
		return g.detail
	case g.kind == "labels" && g.detail == state.Unknown:
		return anyLabelCause
	case g.kind == "labels":
		return anyLabelCause + g.detail + ")"
	}
	return "default group (" + g.kind + ")"
}

// anyLabelCause starts the cause of every group that a label gives.
const anyLabelCause = "default group (label "

// groupName spells a name as the inventory's groups are spelled.
func (b *Builder) groupName(name string) string {
	return groups.CleanName(name, b.config.Rules.KeepDashes)
}
