package connect

import (
	"cmp"
	"errors"
	"net/netip"
	"slices"
	"strings"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/inventory"
)

// bastions are the hosts that `bastion` names. They choose one of themselves for each other host.
type bastions struct {
	all    *Connections
	inv    *inventory.Inventory
	config *Bastion
	// bySource has the bastions that are machines, and members has every bastion.
	bySource map[*inventory.Source][]*inventory.Host
	members  map[*inventory.Host]bool
	// behind has the hosts that go through a bastion. It is nil if all others do.
	behind map[*inventory.Host]bool
	// isGroup is set when `bastion` names a group, so that several bastions in one source are meant.
	isGroup bool
	// outside is the jump to a bastion that no state has, or nil.
	outside *Jump

	// choices has the answer for each module, and jumps the jump to each bastion.
	choices map[moduleKey]*Jump
	jumps   map[*inventory.Host]*Jump
	// byModule is made when the first choice needs it.
	byModule map[moduleKey]moduleBastions
	// isSaid has the faults that are among the findings already.
	isSaid map[string]bool
}

// findBastions takes the name for a host's, a group's, or the address of a bastion outside the inventory.
// It returns nil if no bastion is needed.
func findBastions(all *Connections) (*bastions, error) {
	if all.config.Bastion == nil || !all.needsBastion() {
		return nil, nil
	}
	inv, name := all.inv, all.config.Bastion.Host
	found := &bastions{
		all: all, inv: inv, config: all.config.Bastion,
		bySource: map[*inventory.Source][]*inventory.Host{}, members: map[*inventory.Host]bool{},
		choices: map[moduleKey]*Jump{}, jumps: map[*inventory.Host]*Jump{}, isSaid: map[string]bool{},
	}
	hosts := hostsThatWanted(inv, name)
	if g := inv.Group(inv.Config.GroupName(name)); g != nil && inv.Host(name) == nil {
		found.isGroup = true
		hosts = g.AllHosts()
	}
	if len(hosts) == 0 {
		hosts = excludedMachinesCalled(inv, name)
	}
	for _, h := range hosts {
		found.members[h] = true
		if h.Machine != nil {
			found.bySource[h.Machine.Source] = append(found.bySource[h.Machine.Source], h)
		}
	}
	err := found.findHostsBehind()
	switch {
	case err != nil, len(found.bySource) > 0:
	case len(hosts) > 0:
		found.outside, err = all.newJump(hosts[0], cmp.Or(all.withoutRoute(hosts[0]).Address.Text, hosts[0].Name))
	case isAddress(name):
		found.outside, err = all.newJump(&inventory.Host{}, name)
	default:
		err = errors.New(inv.NothingNamed(name) +
			"\nthe table that tf-inventory prints without `bastion` shows the names")
	}
	return found, err
}

// needsBastion is false for a state with no machine, which has lost its bastion too, unless `for` selects other hosts.
func (all *Connections) needsBastion() bool {
	if slices.ContainsFunc(all.inv.Machines, (*inventory.Machine).IsHost) {
		return true
	}
	if all.config.Bastion.For == nil {
		return false
	}
	hosts, _, _ := all.inv.Select(all.config.Bastion.For)
	return len(hosts) > 0
}

// hostsThatWanted returns the host of a name and those that lost it to a clash, as the bastions of two sources do.
func hostsThatWanted(inv *inventory.Inventory, name string) []*inventory.Host {
	var hosts []*inventory.Host
	for _, h := range inv.Hosts {
		if h.Name == name || h.Machine != nil && h.Machine.WantedName == name {
			hosts = append(hosts, h)
		}
	}
	return hosts
}

// excludedMachinesCalled lets a machine be the bastion although no playbook runs on it.
func excludedMachinesCalled(inv *inventory.Inventory, name string) []*inventory.Host {
	var hosts []*inventory.Host
	for _, m := range inv.Machines {
		if m.IsExcluded && m.Host != nil && slices.Contains([]string{m.WantedName, m.Name, m.HCLName()}, name) {
			hosts = append(hosts, m.Host)
		}
	}
	return hosts
}

// isAddress reports whether a name is an IP address, or a host name with a dot.
func isAddress(name string) bool {
	_, err := netip.ParseAddr(name)
	return hostaddr.Valid(name) && (err == nil || strings.Contains(name, "."))
}

func (b *bastions) findHostsBehind() error {
	if b.config.For == nil {
		return nil
	}
	hosts, unmatched, err := b.inv.Select(b.config.For)
	b.behind = map[*inventory.Host]bool{}
	for _, h := range hosts {
		b.behind[h] = true
	}
	b.all.Findings.Add(b.inv.CheckPattern("bastion.for", b.config.Origin, b.config.For, unmatched)...)
	return err
}

func (b *bastions) has(h *inventory.Host) bool { return b != nil && b.members[h] }

// isBehind reports whether a host goes through a bastion. One that is no machine does so only if `for` selects it.
func (b *bastions) isBehind(h *inventory.Host) bool {
	if b == nil {
		return false
	}
	if b.behind == nil {
		return h.Machine != nil && !b.members[h]
	}
	return b.behind[h] && !b.members[h]
}
