package inventory

import (
	"slices"
	"strings"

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

// givenGroups returns a machine's default groups, and then the declared ones.
func (b *Builder) givenGroups(m *namedMachine) []givenGroup {
	given := make([]givenGroup, 0, len(m.Labels)+len(m.Tags)+3)
	add := func(name, kind, detail string) {
		if strings.Contains(name, state.Unknown) {
			name = ""
		}
		given = append(given, givenGroup{b.groupName(name), kind, detail})
	}
	addDefault := func(kind, prefix, value string) {
		if b.config.DefaultGroups == nil || slices.Contains(b.config.DefaultGroups, kind) {
			add(prefix+"_"+value, kind, prefix)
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
			add(name, "declared", d.Origin)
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
