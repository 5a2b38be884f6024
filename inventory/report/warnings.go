package report

import (
	"errors"
	"fmt"

	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
	"tf-inventory/inventory/internal/machine"
)

func warnOfFactRules(inv *inventory.Inventory) finding.List {
	if len(inv.Config.ResourceTypes)+len(inv.Config.OutputHosts) == 0 {
		return nil
	}
	machines := make([]*machine.Machine, len(inv.Machines))
	for i, m := range inv.Machines {
		machines[i] = m.Machine
	}
	var findings finding.List
	for _, err := range machine.FailingRules(machines) {
		code := finding.RuleFails
		if errors.Is(err, machine.ErrNoSuchAttribute) {
			code = finding.UnknownVariable
		}
		findings.Add(finding.New(code, "resource_types",
			err.Error(), "`terraform state show` lists a resource's attributes"))
	}
	return findings
}

func warnOfBadAddresses(inv *inventory.Inventory) finding.List {
	hosts := hostsWhere(inv, func(m *inventory.Machine) bool { return m.HasBadAddress })
	if len(hosts) == 0 {
		return nil
	}
	return finding.List{finding.New(finding.BadAddress, hosts[0].Name,
		"the ansible_host given for "+inventory.ListHosts(hosts)+
			" is neither an IP address nor a host name, and is not used",
		"see --explain="+hosts[0].Name)}
}

// warnOfHiddenAddresses speaks of sensitive outputs whose value may be an address, or may be a password.
func warnOfHiddenAddresses(inv *inventory.Inventory) finding.List {
	var findings finding.List
	for _, h := range hostsWhere(inv, func(m *inventory.Machine) bool { return m.HiddenAddress }) {
		findings.Add(finding.New(finding.SensitiveAddress, h.Name, h.Name+" "+h.Machine.Advice))
	}
	return findings
}

// warnOfPendingAddresses speaks of hosts that would be reached at their public address, if the state had it.
func warnOfPendingAddresses(inv *inventory.Inventory, connections *connect.Connections) finding.List {
	if inv.Config.Connect == "private" || inv.Config.Connect == "ipv6" {
		return nil
	}
	var findings finding.List
	for _, h := range hostsWhere(inv, func(m *inventory.Machine) bool { return m.Advice != "" && !m.HiddenAddress }) {
		c := connections.Of(h)
		if h.Machine.Status != "stopped" && c.Jump == nil && c.Address.Text == h.Machine.ChosenAddress {
			findings.Add(finding.New(finding.AddressPending, h.Name, h.Name+" "+h.Machine.Advice))
		}
	}
	return findings
}

// warnOfLocalhost speaks of machines with the names by which Ansible means the control node.
func warnOfLocalhost(inv *inventory.Inventory) finding.List {
	const hint = "give the machine another name, or set `hostnames`"
	var findings finding.List
	for _, h := range machineHosts(inv) {
		switch {
		case h.GoesByName():
		case h.Machine.WantedName == inventory.Localhost && h.Name != inventory.Localhost:
			findings.Add(finding.New(finding.Localhost, h.Name, fmt.Sprintf(
				"%s is called localhost, which plays use for the control node, so its host is named %s",
				h.Title(), h.Name), hint))
		case h.Name == inventory.Localhost || h.Name == "127.0.0.1" || h.Name == "::1":
			findings.Add(finding.New(finding.Localhost, h.Name, fmt.Sprintf(
				"%s is named %s, so plays for localhost go to that machine", h.Title(), h.Name), hint))
		}
	}
	return findings
}
