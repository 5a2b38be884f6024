package report

import (
	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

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
	add(unchecked, finding.HostKeysOff,
		"host keys are not checked, so a stale address would send a playbook to a stranger",
		"set `host_keys: pin`, which accepts a recreated machine but no stranger")
	add(withoutID, finding.HostKeyByAddress, "the state has no id, so the host key goes by the address",
		"give `id` under resource_types or output_hosts")
	add(overridden, finding.AddressOverridden, "group_vars/ or host_vars/ replaces the address from the state",
		"remove ansible_host there; --explain=HOST shows the file")
	return findings
}
