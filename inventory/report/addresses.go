package report

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"github.com/samber/lo"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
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
func sharedAddresses(inv *inventory.Inventory, connections *connect.Connections) finding.List {
	// Working out a connection reads files, so only the hosts whose own addresses collide are looked at.
	collide := sharingOne(inv.Hosts, func(h *inventory.Host) string { return hostaddr.Fold(h.Address()) })
	var findings finding.List
	for _, hosts := range sharingEndpoint(slices.Concat(collide...), connections) {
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
	for _, hosts := range sharingEndpoint(inv.Hosts, connections) {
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

// sharingEndpoint returns each set of hosts that Ansible reaches at one address and port, by one route.
func sharingEndpoint(hosts []*inventory.Host, connections *connect.Connections) [][]*inventory.Host {
	type endpoint struct{ address, port, route string }
	return sharingOne(hosts, func(h *inventory.Host) endpoint {
		c := connections.Of(h)
		route, isKnown := c.RouteKey()
		hasAddress := c.Address.Text != "" && c.Address.Text != rawjson.Unknown
		if !c.UsesPort() || !hasAddress || !isKnown || c.Port.IsUnknown {
			return endpoint{}
		}
		return endpoint{hostaddr.Fold(c.Address.Text), cmp.Or(c.Port.Text, "22"), route}
	})
}

// sharingOne returns each set of several hosts that have one key. The zero key counts as none.
func sharingOne[Key comparable](hosts []*inventory.Host, keyOf func(*inventory.Host) Key) [][]*inventory.Host {
	var none Key
	var sets [][]*inventory.Host
	first := make(map[Key]*inventory.Host, len(hosts))
	places := map[Key]int{}
	for _, h := range hosts {
		key := keyOf(h)
		if place, isShared := places[key]; isShared {
			sets[place] = append(sets[place], h)
		} else if other := first[key]; other != nil {
			places[key] = len(sets)
			sets = append(sets, []*inventory.Host{other, h})
		} else if key != none {
			first[key] = h
		}
	}
	return sets
}
