package connect

import (
	"cmp"
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/sshargs"
	"tf-inventory/inventory"
)

// endpoint is equal for two hosts whose tasks reach one machine. It is zero if only Ansible can tell.
type endpoint struct{ address, port, route string }

func (all *Connections) endpointOf(h *inventory.Host) endpoint {
	c := all.Of(h)
	route, isKnown := c.routeKey()
	hasAddress := c.Address.Text != "" && c.Address.Text != rawjson.Unknown
	if !c.UsesPort() || !hasAddress || !isKnown || c.Port.IsUnknown {
		return endpoint{}
	}
	return endpoint{hostaddr.Fold(c.Address.Text), cmp.Or(c.Port.Text, "22"), route}
}

// routeKeywords are the options of ssh that choose the way to an address. So may the file of -F.
var routeKeywords = []string{"ProxyCommand", "ProxyJump", "HostName", "Port", "BindAddress", "BindInterface"}

// routeKey is equal for two hosts that are reached by the same way: through one bastion, through one proxy of the
// user's, or directly. isKnown is false if only Ansible can tell.
func (c Connection) routeKey() (key string, isKnown bool) {
	if c.Jump != nil {
		return c.Jump.Host + " " + c.Jump.Address, true
	}
	var parts []string
	for _, setting := range c.argSettings() {
		if setting.IsUnknown {
			return "", false
		}
		options, _ := sshargs.Parse(setting.words())
		for _, option := range options {
			if slices.ContainsFunc(routeKeywords, option.Sets) || option.Flag == 'F' {
				parts = append(parts, option.Value)
			}
		}
	}
	return strings.Join(parts, " "), true
}

// SharingEndpoint returns each set of the hosts that Ansible reaches at one address and port, by one route.
func (all *Connections) SharingEndpoint(hosts []*inventory.Host) [][]*inventory.Host {
	return sharingOne(hosts, all.endpointOf)
}

// SharingAddress returns the hosts to which the inventory gives the address of another. Working out a connection reads
// files, so a check that every run makes looks only at these.
func (all *Connections) SharingAddress() []*inventory.Host { return slices.Concat(all.atOneAddress...) }

func groupByAddress(hosts []*inventory.Host) [][]*inventory.Host {
	return sharingOne(hosts, func(h *inventory.Host) string { return hostaddr.Fold(h.Address()) })
}

// machinesAtOneEndpoint returns the machines that have the address and the port of another. Each needs a route of its
// own, which may be in a place that cannot be read here.
func (all *Connections) machinesAtOneEndpoint() map[*inventory.Host]bool {
	portOfMachine := func(h *inventory.Host) string {
		if h.Machine == nil || h.Machine.IsDeclared() {
			return ""
		}
		return cmp.Or(all.settingsOf(h).get(ansible.Port).Text, "22")
	}
	found := map[*inventory.Host]bool{}
	for _, hosts := range all.atOneAddress {
		for _, h := range slices.Concat(sharingOne(hosts, portOfMachine)...) {
			found[h] = true
		}
	}
	return found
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
