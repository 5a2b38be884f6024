package report

import (
	"slices"
	"sync"

	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
)

// sensitiveLabels names the machines that have sensitive labels, in a finding for each of the wanted codes.
func sensitiveLabels(inv *inventory.Inventory, wanted ...finding.Code) finding.List {
	machines := map[finding.Code][]*inventory.Machine{}
	groupedBy := sync.OnceValue(func() map[string]bool { return labelsWithGroups(inv) })
	for _, m := range inv.Machines {
		code := finding.SensitiveLabels
		switch {
		case m.HiddenLabels == 0 || !m.IsHost() && !m.IsExcluded:
			continue
		case m.IsHost() && hidesOneOf(inv, m, groupedBy()):
			code = finding.WithheldLabel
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
		effect := "so groups, include and exclude do not see them"
		if code == finding.WithheldLabel {
			effect = "and other hosts are grouped by those labels, so these would be missing from their groups"
		}
		findings.Add(finding.New(code, titles[0],
			"Terraform marks labels of "+finding.FirstFew(titles, 5)+" sensitive, "+effect,
			inventory.HintToReveal(addressesOf(machines[code]))))
	}
	return findings
}

// labelsWithGroups returns the keys of the labels that give some host a default group, and the groups of tags.
func labelsWithGroups(inv *inventory.Inventory) map[string]bool {
	found := map[string]bool{}
	for _, h := range machineHosts(inv) {
		for _, given := range h.Machine.GivenGroups {
			switch given.Kind {
			case "labels":
				found[given.Detail] = true
			case "tags":
				found[given.Name] = true
			}
		}
	}
	return found
}

// hidesOneOf takes what labelsWithGroups returned.
func hidesOneOf(inv *inventory.Inventory, m *inventory.Machine, groupedBy map[string]bool) bool {
	revealed := m.Revealed()
	if revealed == nil {
		return false
	}
	for _, label := range revealed.Labels {
		if groupedBy[label.Key] && !slices.Contains(m.Labels, label) {
			return true
		}
	}
	return slices.ContainsFunc(revealed.Tags, func(tag string) bool {
		return groupedBy[inv.Config.GroupName("tag_"+tag)] && !slices.Contains(m.Tags, tag)
	})
}
