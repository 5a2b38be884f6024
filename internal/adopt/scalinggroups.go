package adopt

import (
	"github.com/samber/lo"

	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
)

// A scaling group whose members are not in the state fails every run, until the config says what to do about it.

// liveGroupType is the type whose members `live` adds with no further setting.
const liveGroupType = "aws_autoscaling_group"

const toGetMembers = "to learn how to make hosts of them, remove the type from `resource_types` and run --check"

func unlistedGroups(inv *inventory.Inventory) []inventory.UnlistedGroup {
	return lo.Reject(inv.UnlistedGroups, func(g inventory.UnlistedGroup, _ int) bool { return g.IsUnwanted })
}

func typeOfGroup(g inventory.UnlistedGroup, _ int) string { return g.AnyMember.Resource.Type }

func addressesOfGroups(groups []inventory.UnlistedGroup) string {
	return finding.FirstFew(lo.Map(groups, func(g inventory.UnlistedGroup, _ int) string { return g.Address }), 6)
}

// dropScalingGroups keeps the members out, as the old inventory does unless it lists them by hand.
func (a *adoption) dropScalingGroups() {
	groups := unlistedGroups(a.fleet.inv)
	if len(groups) == 0 {
		return
	}
	a.draft.droppedTypes = lo.Uniq(lo.Map(groups, typeOfGroup))
	fault := "the members of " + addressesOfGroups(groups) + " are not in the state"
	if len(a.fleet.strangers()) > 0 {
		a.warnOfLoss(fault+", so those that "+a.old.Name+" lists are copied as they are today", toGetMembers)
		return
	}
	a.result.Limits = append(a.result.Limits, fault+", and are no hosts\n"+toGetMembers)
}

// scalingGroupSettings is for a first config. It asks the cloud for the members where it can. It drops the other types
// with a warning, unless no host would be left.
func scalingGroupSettings(inv *inventory.Inventory, findings finding.List) (text string, warnings finding.List) {
	asked, others := lo.FilterReject(unlistedGroups(inv), func(g inventory.UnlistedGroup, _ int) bool {
		return typeOfGroup(g, 0) == liveGroupType
	})
	if len(asked)+len(findings.WithCode(finding.LabelUnknown)) > 0 {
		text = comment("Only the cloud knows the members of the scaling groups, so every run asks it.") + "live: true\n"
	}
	if len(others) == 0 || len(inv.Hosts) == 0 {
		return text, nil
	}
	warnings.Add(finding.New(finding.RuleGuessed, others[0].Address,
		"the members of "+addressesOfGroups(others)+" are not in the state, so the config leaves them out",
		toGetMembers))
	dropped := section(aboutDroppedTypes, "resource_types", droppedNodes(lo.Uniq(lo.Map(others, typeOfGroup))))
	return joinSections(text, dropped), warnings
}

const aboutDroppedTypes = "The members of a scaling group that is `false` here are not in the state, and are no hosts."

func droppedNodes(types []string) []node {
	return lo.Map(types, func(name string, _ int) node { return node{head: keyOf(name), value: "false"} })
}
