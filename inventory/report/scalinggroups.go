package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
	"tf-inventory/inventory/internal/machine"
)

// unlistedGroups names the scaling groups whose members are not in the state, one finding for each type. The code
// NodePool gives those that nobody is likely to miss, and MembersUnknown the others.
func unlistedGroups(inv *inventory.Inventory, code finding.Code) finding.List {
	var firsts []inventory.UnlistedGroup
	addresses := map[string][]string{}
	for _, group := range inv.UnlistedGroups {
		if group.IsUnwanted != (code == finding.NodePool) {
			continue
		}
		name := machine.TypeOf(group.AnyMember.Resource)
		if addresses[name] == nil {
			firsts = append(firsts, group)
		}
		addresses[name] = append(addresses[name], group.Address)
	}
	var findings finding.List
	for _, first := range firsts {
		name, which := machine.TypeOf(first.AnyMember.Resource), "the members"
		if first.Listed > 0 {
			which = "some members"
		}
		findings.Add(finding.New(code, first.Address,
			fmt.Sprintf("%s: %s of %s are not in the state, so they are no hosts",
				first.Source.Location, which, finding.FirstFew(addresses[name], 5)),
			cmp.Or(first.Remedy, "put their addresses into an output for `output_hosts`, "+
				"or give Ansible the cloud's own inventory plugin too"),
			"if you need no hosts from it, or get them in another way, set `resource_types: {"+name+": false}`"))
	}
	return findings
}

// unknownLabels names the labels that a group's template makes of something that is not in the state. That is an
// error if the label may decide a group, and otherwise the label only numbers the members.
func unknownLabels(inv *inventory.Inventory) finding.List {
	var findings finding.List
	type groupLabel struct{ address, key string }
	isReported := map[groupLabel]bool{}
	for _, m := range inv.Machines {
		for _, label := range m.UnknownLabels {
			at := groupLabel{m.TerraformAddress(), label.Key}
			if isReported[at] || !m.IsHost() && !mentionsLabel(inv.Config, label.Key) {
				continue
			}
			isReported[at] = true
			code := finding.LabelUnknown
			makesNoGroup := inv.Config.DefaultGroups != nil && !slices.Contains(inv.Config.DefaultGroups, "labels") ||
				label.IsOnlyNumbered && !anyHasLabel(inv, label.Key)
			if makesNoGroup && !mentionsLabel(inv.Config, label.Key) {
				code = finding.LabelLeftOut
			}
			findings.Add(finding.New(code, at.address,
				fmt.Sprintf("the label %s of the members of %s has a variable whose value is not in the state",
					label.Key, at.address),
				"set `live: true`, or put the variable into the template's name too"))
		}
	}
	return findings
}

func anyHasLabel(inv *inventory.Inventory, key string) bool {
	return slices.ContainsFunc(inv.Machines, func(m *inventory.Machine) bool {
		return slices.ContainsFunc(m.Labels, func(label machine.Label) bool { return label.Key == key })
	})
}

// mentionsLabel reports whether an expression of the config may read a label.
func mentionsLabel(config *inventory.Config, key string) bool {
	return slices.ContainsFunc(config.MachineExpressions(), func(text string) bool {
		return strings.Contains(text, "labels") && strings.Contains(text, key)
	})
}
