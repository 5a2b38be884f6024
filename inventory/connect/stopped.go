package connect

import (
	"cmp"
	"fmt"

	"github.com/samber/lo"

	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
)

// takenRoute is the ProxyCommand of a stopped machine whose address a running one has.
const takenRoute = "/bin/sh -c 'echo tf-inventory: this machine is stopped, and another has its address >&2'"

// closeTakenRoutes keeps the plays of a stopped machine from the running one that has its address, port and route.
// The stopped machine stays a host, and is as unreachable as any other that is stopped.
func (all *Connections) closeTakenRoutes(atOneEndpoint map[*inventory.Host]bool) {
	type endpoint struct{ address, port, route string }
	endpointOf := func(h *inventory.Host) endpoint {
		c := all.Of(h)
		route, isKnown := c.RouteKey()
		if !isKnown || !c.UsesSSH() || c.Address.IsUnknown || c.Port.IsUnknown {
			return endpoint{}
		}
		return endpoint{c.Address.Text, cmp.Or(c.Port.Text, "22"), route}
	}
	hosts := lo.Filter(all.inv.Hosts, func(h *inventory.Host, _ int) bool { return atOneEndpoint[h] })
	stopped, running := lo.FilterReject(hosts, func(h *inventory.Host, _ int) bool { return h.IsStopped() })
	if len(stopped) == 0 {
		return
	}
	owners := lo.KeyBy(running, endpointOf)
	delete(owners, endpoint{})
	for _, h := range stopped {
		at := endpointOf(h)
		owner := owners[at]
		if owner == nil {
			continue
		}
		c := all.withoutRoute(h)
		c.proxy = takenRoute
		all.setRoute(h, c)
		all.Findings.Add(finding.New(finding.StaleAddress, at.address,
			fmt.Sprintf("%s is stopped and %s has its address, %s, so %s cannot be reached",
				h.Name, owner.Name, at.address, h.Name),
			"refresh the state, or add `exclude: [tf.status == 'stopped']` to the config"))
	}
}

// IsAddressTaken reports whether a host is stopped, and cannot be reached because a running one has its address.
func (all *Connections) IsAddressTaken(h *inventory.Host) bool {
	return all.routes[h.Name].proxy == takenRoute
}
