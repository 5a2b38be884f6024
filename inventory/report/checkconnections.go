package report

import (
	"cmp"
	"fmt"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

func checkMissingAddresses(inv *inventory.Inventory, connections *connect.Connections) finding.List {
	var findings finding.List
	for _, h := range inv.Hosts {
		connection := connections.Of(h)
		if !connection.Address.IsSet() && !h.GoesByName() && connection.UsesSSH() {
			findings.Add(finding.New(finding.NoAddress, h.Name,
				fmt.Sprintf("%s (%s) has no address, so Ansible would look its name up in DNS", h.Name, h.Title()),
				"refresh the state, change `connect`, or exclude the machine"))
		}
	}
	return findings
}

func checkSharedAddresses(inv *inventory.Inventory, connections *connect.Connections) finding.List {
	type endpoint struct{ address, port, bastion string }
	var shared []endpoint
	users := map[endpoint][]*inventory.Host{}
	for _, h := range inv.Hosts {
		connection := connections.Of(h)
		e := endpoint{address: hostaddr.Fold(connection.Address.Text), port: cmp.Or(connection.Port.Text, "22")}
		if connection.Jump != nil {
			e.bastion = connection.Jump.Address
		}
		users[e] = append(users[e], h)
		if len(users[e]) == 2 && e.address != "" && !connection.Port.IsUnknown {
			shared = append(shared, e)
		}
	}
	var findings finding.List
	for _, e := range shared {
		findings.Add(finding.New(finding.SharedAddress, e.address,
			fmt.Sprintf("%s have the same address, %s, so their plays would reach one machine",
				inventory.ListHosts(users[e]), e.address),
			"refresh the state, or give each network its bastion"))
	}
	return findings
}

// checkSettings gives one finding for all the hosts that have the same fault.
func checkSettings(inv *inventory.Inventory, connections *connect.Connections) finding.List {
	var findings finding.List
	var windows, unchecked, withoutID, overridden []*inventory.Host
	for _, h := range inv.Hosts {
		c := connections.Of(h)
		for _, unknown := range c.Unknowns {
			findings.AddOnce(unknown)
		}
		if h.Machine != nil && h.Machine.OS == "windows" && !c.Plugin.IsSet() {
			windows = append(windows, h)
		}
		if c.UsesSSH() && c.HostKey == nil && c.AcceptsAnyKey() {
			unchecked = append(unchecked, h)
		}
		if h.Machine != nil && c.HostKey != nil && c.HostKey.Alias == "" && len(c.HostKey.Known) == 0 {
			withoutID = append(withoutID, h)
		}
		if h.Machine != nil && c.Address.IsInFile() && !c.Address.Written.IsTemplate() &&
			c.Address.Text != h.Address() {
			overridden = append(overridden, h)
		}
	}
	add := func(hosts []*inventory.Host, code finding.Code, fault, remedy string) {
		if len(hosts) > 0 {
			findings.Add(finding.New(code, hosts[0].Name, fault+": "+inventory.ListHosts(hosts), remedy))
		}
	}
	add(windows, finding.WindowsConnection, "Windows, but with no ansible_connection",
		"set it to winrm, psrp or ssh for a group with `when: tf.os == 'windows'`")
	add(unchecked, finding.HostKeysOff, "host keys are not checked, so a stale address would send a playbook to a stranger",
		"set `host_keys: pin`, which accepts a recreated machine but no stranger")
	add(withoutID, finding.HostKeyByAddress, "the state has no id, so the host key goes by the address",
		"give `id` under resource_types or output_hosts")
	add(overridden, finding.AddressOverridden, "group_vars/ or host_vars/ replaces the address from the state",
		"remove ansible_host there; --explain=HOST shows the file")
	return findings
}
