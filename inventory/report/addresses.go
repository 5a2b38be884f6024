package report

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/samber/lo"

	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

// missingAddresses speaks of the hosts that ssh would look for by their names, which another network may also use.
func missingAddresses(inv *inventory.Inventory, connections *connect.Connections) finding.List {
	hosts := lo.Filter(inv.Hosts, func(h *inventory.Host, _ int) bool {
		if h.Address() != "" || h.GoesByName() {
			return false
		}
		connection := connections.Of(h)
		return !connection.Address.IsSet() && connection.UsesSSH()
	})
	if len(hosts) == 0 {
		return nil
	}
	return finding.List{finding.New(finding.NoAddress, hosts[0].Name,
		"no address is known for "+inventory.ListHosts(hosts)+", so Ansible would ask DNS",
		"refresh the state, change `connect`, or exclude the machine")}
}

// sharedAddresses speaks of different machines that Ansible would reach as one.
func sharedAddresses(connections *connect.Connections) finding.List {
	var findings finding.List
	for _, hosts := range connections.SharingEndpoint(connections.SharingAddress()) {
		address := connections.Of(hosts[0]).Address.Text
		hosts = slices.DeleteFunc(hosts, connections.IsAddressTaken)
		if areDifferentMachines(hosts, address) && !lo.EveryBy(hosts, (*inventory.Host).IsStopped) {
			findings.Add(finding.New(finding.SharedAddress, address,
				fmt.Sprintf("%s have one address, %s, and one port and route, so their plays would reach one machine",
					inventory.ListHosts(hosts), address),
				"keep one network with `include` or --state, give each network its `bastion`, or refresh the state"))
		}
	}
	return findings
}

// checkAliases speaks of hosts that share an address, unless sharedAddresses has. They may be names of one machine.
func checkAliases(inv *inventory.Inventory, connections *connect.Connections, known finding.List) finding.List {
	isKnown := lo.Keyify(lo.Map(known.WithCode(finding.SharedAddress, finding.StaleAddress),
		func(f finding.Finding, _ int) string { return f.Subject }))
	var findings finding.List
	for _, hosts := range connections.SharingEndpoint(inv.Hosts) {
		address := connections.Of(hosts[0]).Address.Text
		if _, isSaid := isKnown[address]; !isSaid {
			findings.Add(finding.New(finding.Alias, address,
				fmt.Sprintf("%s have the same address, %s, so a play for all runs on one machine several times",
					inventory.ListHosts(hosts), address),
				"keep one of them, or give each its own ansible_host or ansible_port"))
		}
	}
	return findings
}

// areDifferentMachines is false for a machine and the declared hosts that point at it. Declared hosts of two states
// at a private address are taken for two machines, since each network has such an address.
func areDifferentMachines(hosts []*inventory.Host, address string) bool {
	machines := 0
	sources := map[*inventory.Source]bool{}
	for _, h := range hosts {
		if h.Machine == nil {
			continue
		}
		if !h.Machine.IsDeclared() {
			machines++
		}
		sources[h.Machine.Source] = true
	}
	ip, _ := netip.ParseAddr(address)
	return machines > 1 || machines == 0 && len(sources) > 1 && ip.IsPrivate()
}
