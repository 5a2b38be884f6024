package inventory

import (
	"slices"
	"strings"
	"sync"

	"tf-inventory/groups"
	"tf-inventory/internal/rawjson"
)

// GivenGroup is a group that a host has without any rule.
type GivenGroup struct {
	// Name is "" if it depends on a value that a plan does not know.
	Name string
	// Kind is an entry of default_groups, "change" or "declared".
	Kind string
	// Detail is the start of a default group's name, such as a label's key, or the origin of the declaration.
	Detail string
	// inTree is the group of that name, once a host has joined it. It spares the other hosts a search.
	inTree *Group
}

// defaultGroups makes each default group once, since most machines of a fleet have the same few.
type defaultGroups struct {
	inv *Inventory
	// isDefined has the groups that must get nobody by default.
	isDefined map[string]bool
	// known has a *GivenGroup for each groupParts. Every core reads it for every host, so it must take no lock.
	known sync.Map
}

type groupParts struct{ kind, prefix, value string }

// ChosenGroups returns the names of the groups whose members the config chooses, with `when` or `hosts`.
func (c *Config) ChosenGroups() map[string]bool {
	isChosen := map[string]bool{}
	for _, rule := range c.Rules.Groups {
		isChosen[c.GroupName(rule.Name)] = true
	}
	for _, definition := range c.Groups {
		if definition.Hosts != nil {
			isChosen[c.GroupName(definition.Name)] = true
		}
	}
	return isChosen
}

func newDefaultGroups(inv *Inventory) *defaultGroups {
	isDefined := inv.Config.ChosenGroups()
	for _, name := range ChangeGroups {
		isDefined[name] = isDefined[name] || inv.hasChanges // A label such as change=new must not pass for the plan.
	}
	return &defaultGroups{inv: inv, isDefined: isDefined}
}

// of returns a machine's default groups, and then the declared ones.
func (d *defaultGroups) of(m *Machine) []*GivenGroup {
	config := d.inv.Config
	given := make([]*GivenGroup, 0, len(m.Labels)+len(m.Tags)+3)
	addDefault := func(kind, prefix, value string) {
		if config.DefaultGroups != nil && !slices.Contains(config.DefaultGroups, kind) {
			return
		}
		if group := d.group(groupParts{kind, prefix, value}); !d.isDefined[group.Name] {
			given = append(given, group)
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
	if d.inv.bySource {
		addDefault("source", "source", m.Source.Name)
	}
	if d.inv.hasChanges {
		given = append(given, d.group(groupParts{changeGroupKind, "change", string(m.Change.Kind)}))
	}
	for _, declaration := range m.Declarations {
		for _, name := range declaration.Groups {
			given = append(given, newGivenGroup(config, name, "declared", declaration.Origin))
		}
	}
	return given
}

func (d *defaultGroups) group(parts groupParts) *GivenGroup {
	if group, isKnown := d.known.Load(parts); isKnown {
		return group.(*GivenGroup)
	}
	group := newGivenGroup(d.inv.Config, parts.prefix+"_"+parts.value, parts.kind, parts.prefix)
	if d.inv.Config.CleansDefaultGroups {
		group.Name = groups.CleanName(group.Name, false)
	}
	d.known.Store(parts, group)
	return group
}

func newGivenGroup(config *Config, name, kind, detail string) *GivenGroup {
	if strings.Contains(name, rawjson.Unknown) {
		name = ""
	}
	return &GivenGroup{Name: config.GroupName(name), Kind: kind, Detail: detail}
}

// GroupName spells a name as the inventory's groups are spelled.
func (c *Config) GroupName(name string) string { return groups.CleanName(name, c.Rules.KeepDashes) }
