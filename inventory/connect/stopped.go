package connect

import (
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
	hosts := lo.Filter(all.inv.Hosts, func(h *inventory.Host, _ int) bool { return atOneEndpoint[h] })
	stopped, running := lo.FilterReject(hosts, func(h *inventory.Host, _ int) bool { return h.IsStopped() })
	if len(stopped) == 0 {
		return
	}
	owners := lo.KeyBy(running, all.endpointOf)
	delete(owners, endpoint{})
	for _, h := range stopped {
		owner, c := owners[all.endpointOf(h)], all.withoutRoute(h)
		if owner == nil || !c.UsesSSH() {
			continue
		}
		c.proxy = takenRoute
		all.setRoute(h, c)
		all.Findings.Add(finding.New(finding.StaleAddress, c.Address.Text,
			fmt.Sprintf("%s is stopped and %s has its address, %s, so %s cannot be reached",
				h.Name, owner.Name, c.Address.Text, h.Name),
			"refresh the state, or add `exclude: [tf.status == 'stopped']` to the config"))
	}
}

// IsAddressTaken reports whether a host is stopped, and cannot be reached because a running one has its address.
func (all *Connections) IsAddressTaken(h *inventory.Host) bool {
	return all.routes[h.Name].proxy == takenRoute
}
