package report

import (
	"slices"
	"sync"

	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
	"tf-inventory/inventory/internal/machine"
)

// sensitiveLabels names the machines that have sensitive labels, in a finding for each of the wanted codes.
func sensitiveLabels(inv *inventory.Inventory, wanted ...finding.Code) finding.List {
	machines := map[finding.Code][]*inventory.Machine{}
	groupedBy := sync.OnceValue(func() map[grouping]bool { return groupings(inv) })
	for _, m := range inv.Machines {
		code := finding.SensitiveLabels
		switch {
		case m.IsHost() && hidesOneOf(inv, m, groupedBy):
			code = finding.WithheldLabel
		case m.HiddenLabels == 0 || !m.IsHost() && !m.IsExcluded:
			continue
		case len(m.Labels)+len(m.Tags) == 0:
			code = finding.NoVisibleLabels
		}
		machines[code] = append(machines[code], m)
	}
	var findings finding.List
	for _, code := range wanted {
		titles := titlesOf(machines[code])
		if len(titles) == 0 {
			continue
		}
		what, effect := "labels", "so groups, include and exclude do not see them"
		if code == finding.WithheldLabel {
			what = "a label, the zone or the status"
			effect = "and other hosts are grouped by that, so these would be missing from their groups"
		}
		findings.Add(finding.New(code, titles[0],
			"Terraform marks "+what+" of "+finding.FirstFew(titles, 5)+" sensitive, "+effect,
			inventory.HintToReveal(addressesOf(machines[code]))))
	}
	return findings
}

// grouping is a kind of default group, with the label's key or the name of the tag's group.
type grouping struct{ kind, detail string }

// groupings returns what gives some host a default group.
func groupings(inv *inventory.Inventory) map[grouping]bool {
	found := map[grouping]bool{}
	for _, h := range machineHosts(inv) {
		for _, given := range h.Machine.GivenGroups {
			switch given.Kind {
			case "labels":
				found[grouping{given.Kind, given.Detail}] = true
			case "tags":
				found[grouping{given.Kind, given.Name}] = true
			default:
				found[grouping{kind: given.Kind}] = true
			}
		}
	}
	return found
}

// hidesOneOf reports whether a machine has a sensitive fact by which others are grouped.
func hidesOneOf(inv *inventory.Inventory, m *inventory.Machine, groupedBy func() map[grouping]bool) bool {
	if m.HidesZone && groupedBy()[grouping{kind: "zone"}] || m.HidesStatus && groupedBy()[grouping{kind: "status"}] {
		return true
	}
	if m.HiddenLabels == 0 {
		return false
	}
	revealed := m.Revealed()
	if revealed == nil {
		return false
	}
	hidesLabel := func(label machine.Label) bool {
		return groupedBy()[grouping{"labels", label.Key}] && !slices.Contains(m.Labels, label)
	}
	hidesTag := func(tag string) bool {
		return groupedBy()[grouping{"tags", inv.Config.GroupName("tag_" + tag)}] && !slices.Contains(m.Tags, tag)
	}
	return slices.ContainsFunc(revealed.Labels, hidesLabel) || slices.ContainsFunc(revealed.Tags, hidesTag)
}
