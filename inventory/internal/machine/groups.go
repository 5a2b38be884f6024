package machine

import (
	"strconv"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/machine/table"
	"tf-inventory/state"
)

// UnlistedGroup is a scaling group with members that no state has.
type UnlistedGroup struct {
	// AnyMember has what is known of every member: its resource. Its other facts are unknown, as in a plan.
	AnyMember Machine
	// Listed counts the members that the state does have.
	Listed int
	// IsUnwanted is set for the node pool of a managed Kubernetes service, unless the config asks for its type.
	IsUnwanted bool
	// Remedy says how to make hosts of the members. It is "" if no way is known.
	Remedy string
}

// IsScalingGroup reports whether the type stands for machines that its provider does not list.
func IsScalingGroup(resourceType string) bool {
	group := table.FindScalingGroup(resourceType)
	return group != nil && !group.InState
}

// UnlistedGroups returns the groups of a state whose members are missing from the machines of all states.
func (c *Catalog) UnlistedGroups(s *state.State, machines []*Machine) []UnlistedGroup {
	var unlisted []UnlistedGroup
	fromData := map[*table.ScalingGroup]map[string]int{}
	for i := range s.Resources {
		r := &s.Resources[i]
		shape := table.FindScalingGroup(r.Type)
		if shape == nil || !c.expectsMembersOf(r) {
			continue
		}
		if fromData[shape] == nil && shape.ListedBy != "" {
			fromData[shape] = countByLister(shape, machines)
		}
		for j := range r.Instances {
			instance := &r.Instances[j]
			attributes := instance.AttributeIndex()
			key, _ := firstText(compilePaths(shape.Key), &attributes, strings.ToLower)
			listed, isWhole := c.countMembers(r, shape, &attributes)
			if count := fromData[shape][key]; count > 0 {
				// A node pool's size may be its maximum, and its data source lists all its nodes at once.
				listed, isWhole = count, shape.IsNodePool || count >= sizeOf(shape, &attributes)
			}
			if !instance.Deposed && !isWhole {
				inModule := (&state.Resource{Type: r.Type, Name: r.Name, Data: r.Data}).Address(instance.Index)
				unlisted = append(unlisted, UnlistedGroup{
					AnyMember: AnyMemberOf(r, instance), Listed: listed,
					IsUnwanted: shape.IsNodePool && !c.named[TypeOf(r)],
					Remedy:     strings.ReplaceAll(shape.Remedy, "GROUP", inModule),
				})
			}
		}
	}
	return unlisted
}

// expectsMembersOf is false for a group that the config drops, or describes as one machine.
func (c *Catalog) expectsMembersOf(r *state.Resource) bool {
	if k := c.kindOf(r); k != nil {
		return k.row.Members != nil
	}
	return !c.Drops(r) && (!r.Data || c.named[TypeOf(r)])
}

// countByLister counts the members that came from a data source, by their group's key.
func countByLister(shape *table.ScalingGroup, machines []*Machine) map[string]int {
	counts, probes := map[string]int{}, compilePaths(shape.ListerKey)
	for _, m := range machines {
		if m.Resource.Data && TypeOf(m.Resource) == shape.ListedBy {
			attributes := m.Instance.AttributeIndex()
			for _, key := range allTexts(probes, &attributes) {
				counts[strings.ToLower(key)]++
			}
		}
	}
	return counts
}

// countMembers returns how many members a group lists, and whether those are all.
func (c *Catalog) countMembers(
	r *state.Resource, shape *table.ScalingGroup, attributes *rawjson.Index,
) (listed int, isWhole bool) {
	size, list := sizeOf(shape, attributes), ""
	if k := c.kindOf(r); k != nil {
		list, _ = attributes.Lookup(k.row.Members.List)
	}
	for range rawjson.Elements(list) {
		listed++
	}
	if !rawjson.IsArray(list) {
		return 0, size == 0 || list == unknownJSON
	}
	return listed, listed >= size || listed > 0 && !shape.InState
}

// sizeOf returns -1 if the state does not tell a group's size.
func sizeOf(shape *table.ScalingGroup, attributes *rawjson.Index) int {
	size := -1
	for _, text := range allTexts(compilePaths(shape.Size), attributes) {
		if number, err := strconv.Atoi(text); err == nil {
			size = max(size, number)
		}
	}
	return size
}

// AnyMemberOf returns what is known of every member of a group: its resource.
func AnyMemberOf(r *state.Resource, instance *state.Instance) Machine {
	unknown := rawjson.Unknown
	return Machine{
		Resource: r, Instance: instance, Attributes: rawjson.NewIndex("{}"), Member: unknown,
		ID: unknown, Name: unknown, Zone: unknown, PublicIP: unknown, PrivateIP: unknown, IPv6: unknown,
		Status: unknown, User: unknown, FQDN: unknown, OS: unknown,
		Labels: []Label{{unknown, unknown}}, Tags: []string{unknown},
	}
}
