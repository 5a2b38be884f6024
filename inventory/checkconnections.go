package inventory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tf-inventory/inventory/internal/declared"
	"tf-inventory/inventory/internal/machine"
)

// checkConnections looks for what keeps Ansible from reaching the right machine.
func (inv *Inventory) checkConnections() []Finding {
	return slices.Concat(inv.checkMissingAddresses(), inv.checkSharedAddresses(), inv.checkSettings())
}

// GoesByName reports whether the host's name is meant as its address if it has no other. That is so for a host that
// the config or a state declares. A machine's name may be a stranger's in DNS.
func (h *Host) GoesByName() bool {
	return h.machine == nil || declared.Is(machine.TypeOf(h.machine.Resource))
}

func (inv *Inventory) checkMissingAddresses() []Finding {
	var findings []Finding
	for _, h := range inv.Hosts {
		connection := inv.Connection(h)
		if !connection.Address.isSet() && !h.GoesByName() && connection.UsesSSH() {
			findings = append(findings, problem("no_address", h.Name,
				fmt.Sprintf("%s (%s) has no address, so Ansible would look its name up in DNS", h.Name, h.title()),
				"refresh the state, change `connect`, or exclude the machine"))
		}
	}
	return findings
}

func (inv *Inventory) checkSharedAddresses() []Finding {
	type endpoint struct{ address, port, bastion string }
	var shared []endpoint
	users := map[endpoint][]*Host{}
	for _, h := range inv.Hosts {
		connection := inv.Connection(h)
		e := endpoint{address: strings.ToLower(connection.Address.Text), port: cmp.Or(connection.Port.Text, "22")}
		if connection.Jump != nil {
			e.bastion = connection.Jump.Address
		}
		users[e] = append(users[e], h)
		if len(users[e]) == 2 && e.address != "" && !connection.Port.IsUnknown {
			shared = append(shared, e)
		}
	}
	var findings []Finding
	for _, e := range shared {
		findings = append(findings, problem("shared_address", e.address,
			fmt.Sprintf("%s have the same address, %s, so their plays would reach one machine",
				listHosts(users[e]), e.address),
			"refresh the state, or give each network its bastion"))
	}
	return findings
}

// checkSettings gives one finding for all the hosts that have the same fault.
func (inv *Inventory) checkSettings() []Finding {
	var findings []Finding
	var windows, unchecked, withoutID, overridden []*Host
	for _, h := range inv.Hosts {
		c := inv.Connection(h)
		for _, doubt := range c.AllDoubts() {
			findings = appendNew(findings, advice("only_ansible_knows", doubt, doubt,
				"--wait, --ssh and the ssh config connect without it"))
		}
		if h.machine != nil && h.machine.OS == "windows" && !c.Plugin.isSet() {
			windows = append(windows, h)
		}
		if c.UsesSSH() && c.HostKey == nil && c.acceptsAnyKey() {
			unchecked = append(unchecked, h)
		}
		if h.machine != nil && c.HostKey != nil && c.HostKey.Alias == "" && len(c.HostKey.Known) == 0 {
			withoutID = append(withoutID, h)
		}
		if h.machine != nil && c.Address.from.isFile && !c.Address.written.isTemplate() &&
			c.Address.Text != h.Address() {
			overridden = append(overridden, h)
		}
	}
	add := func(hosts []*Host, code, fault, remedy string) {
		if len(hosts) > 0 {
			findings = append(findings, advice(code, hosts[0].Name, fault+": "+listHosts(hosts), remedy))
		}
	}
	add(windows, "windows_connection", "Windows, but with no ansible_connection",
		"set it to winrm, psrp or ssh for a group with `when: tf.os == 'windows'`")
	add(unchecked, "host_keys_off", "host keys are not checked, so a stale address would send a playbook to a stranger",
		"set `host_keys: pin`, which accepts a recreated machine but no stranger")
	add(withoutID, "host_key_by_address", "the state has no id, so the host key goes by the address",
		"give `id` under resource_types or output_hosts")
	add(overridden, "address_overridden", "group_vars/ or host_vars/ replaces the address from the state",
		"remove ansible_host there; --explain=HOST shows the file")
	return findings
}
