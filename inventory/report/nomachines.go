package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/inventory"
	"tf-inventory/inventory/internal/declared"
	"tf-inventory/inventory/internal/machine"
)

// missingMachines speaks of the states that hold something but gave no host, and of machines of an unknown type.
// Beside other sources with hosts, a state in which nothing looks like a machine is the usual network or DNS state.
func missingMachines(inv *inventory.Inventory) finding.List {
	hasMachines := map[*inventory.Source]bool{}
	for _, m := range inv.Machines {
		hasMachines[m.Source] = true
	}
	for _, d := range inv.Declarations {
		hasMachines[d.Source] = true
	}
	for _, group := range inv.UnlistedGroups {
		hasMachines[group.Source] = hasMachines[group.Source] || !group.IsUnwanted
	}
	var findings finding.List
	for _, s := range inv.Sources {
		types := unknownTypes(inv, s)
		isAlone := len(inv.Machines) == 0
		isMachine := func(name string) bool { return isLikelyMachine(s, name, isAlone) }
		switch {
		case hasMachines[s]:
			findings.Add(warnOfLikelyMachines(inv, s, lo.Filter(types, func(name string, _ int) bool {
				return isMachine(name) && !machine.IsBuiltIn(name)
			}))...)
		case slices.ContainsFunc(types, isMachine) || slices.ContainsFunc(types, machine.IsNamedOnlyForMachines):
			findings.Add(finding.New(finding.UnknownMachines, s.Name, noMachinesMessage(s, types)...))
		case !s.IsEmpty() && (isAlone || slices.ContainsFunc(types, machine.LooksLikeMachines)):
			findings.Add(finding.New(finding.NoMachines, s.Name, noMachinesMessage(s, types)...))
		}
	}
	if len(inv.Machines) > 0 && !hasMachineHosts(inv) {
		first := inv.Machines[0]
		findings.Add(finding.New(finding.NoMachines, "all",
			fmt.Sprintf("no machine became a host; %s: %s", first.Title(), first.WhyNoHost),
			"--explain gives the reason for each"))
	}
	return findings
}

// ProposedTypes returns the lines under resource_types that make hosts of the types that are named like machines.
func ProposedTypes(inv *inventory.Inventory) []string {
	var entries []string
	for _, s := range inv.Sources {
		for _, name := range unknownTypes(inv, s) {
			if isLikelyMachine(s, name, false) {
				entries = append(entries, typeEntry(s, name))
			}
		}
	}
	return lo.UniqBy(entries, func(entry string) string { return strings.Fields(entry)[0] })
}

// isLikelyMachine wants an address, since a name alone misleads, as in aws_sfn_state_machine. Unless the inventory has
// no machine at all, the type must be named like a machine too.
func isLikelyMachine(s *inventory.Source, resourceType string, isAlone bool) bool {
	if strings.HasPrefix(resourceType, "data.") || machine.IsScalingGroup(resourceType) {
		return false
	}
	return (isAlone || machine.LooksLikeMachines(resourceType)) && typeEntry(s, resourceType) != ""
}

// warnOfLikelyMachines names unknown types that look like machines, unless declared hosts may stand for them.
func warnOfLikelyMachines(inv *inventory.Inventory, s *inventory.Source, types []string) finding.List {
	if slices.ContainsFunc(inv.Declarations, func(d *inventory.Declaration) bool { return d.Source == s }) {
		return nil
	}
	var findings finding.List
	for _, name := range types {
		findings.Add(finding.New(finding.MaybeMachines, name,
			fmt.Sprintf("the %s resources of %s look like machines, but the type is not known", name, s.Location),
			"set the type to false under resource_types, or make hosts of them:",
			"  resource_types:", "    "+typeEntry(s, name)))
	}
	return findings
}

func noMachinesMessage(s *inventory.Source, types []string) []string {
	summary := s.Location + " has no machines"
	if len(types) > 0 {
		summary += " of a known type; it holds " + finding.FirstFew(types, 40)
	}
	return strings.Split(summary+hintsForNoMachines(s, types), "\n")
}

// unknownTypes returns the types of a state that are no machine types, no declarations, and not dropped.
func unknownTypes(inv *inventory.Inventory, s *inventory.Source) []string {
	var types []string
	for i := range s.State.Resources {
		resource := &s.State.Resources[i]
		isDeclaration := declared.Is(machine.TypeOf(resource)) && inv.ReadsDeclarationsOf(resource)
		if !inv.Catalog.Knows(resource) && !isDeclaration {
			types = append(types, machine.TypeOf(resource))
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}

// checkTypes speaks of resources that may be machines. With no hosts, missingMachines has named them.
func checkTypes(inv *inventory.Inventory) finding.List {
	if !hasMachineHosts(inv) {
		return nil
	}
	var findings finding.List
	for _, s := range inv.Sources {
		for _, name := range slices.DeleteFunc(unknownTypes(inv, s), isUnlikelyMachine) {
			reason := "may be machines, but the type is not known or is off"
			hint := "describe the type under resource_types, or set it to false there"
			if entry := typeEntry(s, name); entry != "" {
				hint = "set the type to false under resource_types, or make hosts of them:\n" +
					"  resource_types:\n    " + entry
			}
			findings.Add(finding.New(finding.UnknownType, name,
				fmt.Sprintf("the %s resources of %s %s", name, s.Location, reason), hint))
		}
	}
	return findings
}

// hintsForNoMachines returns lines, each after a line break, that say how a state with no machines could give hosts.
func hintsForNoMachines(s *inventory.Source, types []string) string {
	hints := ""
	// A type that is named like a machine goes before one that only has an address.
	likelyFirst := slices.Concat(slices.DeleteFunc(slices.Clone(types), isUnlikelyMachine), types)
	for _, resourceType := range likelyFirst {
		if entry := typeEntry(s, resourceType); entry != "" {
			hints += "\nif " + resourceType + " is a machine, say so in the config:\n  resource_types:\n    " + entry
			break
		}
	}
	if i := slices.IndexFunc(types, machine.IsNamedOnlyForMachines); i >= 0 && hints == "" {
		hints += "\nif " + types[i] + " is a machine, say in the config which attributes hold its name and address:\n" +
			"  resource_types:\n    " + types[i] + ": {name: ATTRIBUTE, private_ip: ATTRIBUTE}"
	}
	for _, output := range s.State.Outputs {
		if hostaddr.HoldsIP(output.Value) {
			hints += "\nif an output holds addresses, make hosts of it:\n  output_hosts:\n    - {output: " +
				output.Name + "}"
			break
		}
	}
	return hints
}

func isUnlikelyMachine(resourceType string) bool { return !machine.LooksLikeMachines(resourceType) }

// typeEntry returns the line under resource_types that makes hosts of a type, or "" if there is none to propose.
func typeEntry(s *inventory.Source, resourceType string) string {
	if machine.IsBuiltIn(strings.TrimPrefix(resourceType, "data.")) || resourceType == declared.InventoryType {
		return resourceType + ": true"
	}
	for i := range s.State.Resources {
		resource := &s.State.Resources[i]
		if machine.TypeOf(resource) != resourceType {
			continue
		}
		if entry, ok := machine.Propose(resource); ok {
			return resourceType + ": " + entry
		}
	}
	return ""
}
