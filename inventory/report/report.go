// Package report says what is wrong with an inventory, and explains where everything in it came from. It only reads
// what Build and connect have recorded. Begin with [Findings], [Check] and [Explain].
package report

import (
	"slices"

	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

// Findings returns what every run must know: whatever may change who is a host, where it is or which groups it has.
func Findings(inv *inventory.Inventory, connections *connect.Connections) finding.List {
	return slices.Concat(
		missingMachines(inv),
		judgeRules(inv),
		judgeConditions(inv),
		unlistedGroups(inv, finding.MembersUnknown),
		unknownLabels(inv),
		severalAddresses(inv),
		warnOfHostnames(inv),
		sensitiveLabels(inv, finding.WithheldLabel, finding.NoVisibleLabels),
		warnOfFactRules(inv),
		missingAddresses(inv, connections),
		warnOfBadAddresses(inv),
		warnOfHiddenAddresses(inv),
		warnOfPendingAddresses(inv, connections),
		warnOfLocalhost(inv),
		sharedAddresses(connections),
		lostNames(inv, connections),
		warnOfUnknownSecrets(inv),
		warnOfDeclaredTemplates(inv),
		inv.Findings,
		connections.Findings,
		unmetExpectations(inv),
	)
}

// Check returns the findings that only --check looks for. known are those that [Findings] gave.
func Check(inv *inventory.Inventory, connections *connect.Connections, known finding.List) finding.List {
	var findings finding.List
	if len(inv.Hosts) == 0 && !inv.AwaitsFirstApply() {
		findings.Add(finding.New(finding.NoHosts, "all",
			"the inventory has no hosts, so a playbook would do nothing and succeed",
			"check the workspace, and see --explain"))
	}
	return slices.Concat(
		findings,
		checkAliases(inv, connections, known),
		checkSettings(inv, connections),
		checkHosts(inv),
		checkVarsFiles(inv, connections),
		withoutSubjectsOf(known.OfLevel(finding.Warning, finding.Error), checkRules(inv)),
		checkNamesInConfig(inv),
		withoutSubjectsOf(known.WithCode(finding.MaybeMachines), checkTypes(inv)),
		unlistedGroups(inv, finding.NodePool),
		checkOutputs(inv),
		sensitiveLabels(inv, finding.SensitiveLabels),
		checkVariableNames(inv),
	)
}

// hostsWhere returns the hosts whose machines meet a condition. A host that only the config has is never among them.
func hostsWhere(inv *inventory.Inventory, holds func(*inventory.Machine) bool) []*inventory.Host {
	var hosts []*inventory.Host
	for _, h := range inv.Hosts {
		if h.Machine != nil && holds(h.Machine) {
			hosts = append(hosts, h)
		}
	}
	return hosts
}

// machineHosts returns the hosts that the states give.
func machineHosts(inv *inventory.Inventory) []*inventory.Host {
	return hostsWhere(inv, (*inventory.Machine).IsHost)
}

func hasMachineHosts(inv *inventory.Inventory) bool {
	isMachine := func(h *inventory.Host) bool { return h.Machine != nil && h.Machine.IsHost() }
	return slices.ContainsFunc(inv.Hosts, isMachine)
}
