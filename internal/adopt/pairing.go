package adopt

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"tf-inventory/internal/adopt/infer"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
)

// pairing says which machine each host of the old inventory is.
type pairing struct {
	// all has the state's machines in Terraform's order, and built has each as the host that it is with no rules.
	all            []*infer.Machine
	built          map[*infer.Machine]*inventory.Host
	machineBuiltAs map[*inventory.Host]*infer.Machine

	machineOf map[*static.Host]*infer.Machine
	hostOf    map[*infer.Machine]*static.Host
	// byAddress and byName have the machines under each of their addresses and names, in lower case.
	byAddress, byName map[string][]*infer.Machine
}

// addressOf returns where the old inventory sends Ansible for a host.
func addressOf(h *static.Host) string { return cmp.Or(h.Address, h.Name) }

// pairHosts trusts an address more than a name, since the address is where playbooks go today.
func pairHosts(inv *inventory.Inventory, old *Old) *pairing {
	p := indexMachines(inv)
	hostsAt := map[string]int{}
	for _, h := range old.Hosts() {
		hostsAt[addressOf(h)]++
	}
	atAddress := func(h *static.Host) []*infer.Machine { return p.byAddress[hostaddr.Fold(addressOf(h))] }
	withName := func(h *static.Host) []*infer.Machine {
		if connection, _ := ansible.Connection.VariableIn(h.Vars); connection.JSON == `"local"` {
			return nil
		}
		short, _, _ := strings.Cut(h.Name, ".")
		if named := p.byName[strings.ToLower(h.Name)]; len(named) > 0 || isIP(h.Name) {
			return named
		}
		return p.byName[strings.ToLower(short)]
	}
	withBoth := func(h *static.Host) []*infer.Machine {
		return slices.DeleteFunc(slices.Clone(withName(h)), func(m *infer.Machine) bool {
			return !slices.Contains(p.addressesOf(m), hostaddr.Fold(addressOf(h)))
		})
	}
	// Hosts that share an address may be different machines behind one router.
	aloneAtAddress := func(h *static.Host) []*infer.Machine {
		if hostsAt[addressOf(h)] > 1 {
			return nil
		}
		return atAddress(h)
	}
	for _, find := range []func(*static.Host) []*infer.Machine{withBoth, aloneAtAddress, withName, atAddress} {
		for _, h := range old.Hosts() {
			if p.machineOf[h] != nil {
				continue
			}
			if found := find(h); len(found) == 1 && p.hostOf[found[0]] == nil {
				p.machineOf[h] = found[0]
				p.hostOf[found[0]] = h
				found[0].Groups = h.Groups
			}
		}
	}
	return p
}

func indexMachines(inv *inventory.Inventory) *pairing {
	p := &pairing{
		built: map[*infer.Machine]*inventory.Host{}, machineOf: map[*static.Host]*infer.Machine{},
		hostOf: map[*infer.Machine]*static.Host{}, byAddress: map[string][]*infer.Machine{},
		byName: map[string][]*infer.Machine{}, machineBuiltAs: map[*inventory.Host]*infer.Machine{},
	}
	for i, h := range inv.Hosts {
		m := &infer.Machine{Facts: h.Facts(), Position: i}
		p.all = append(p.all, m)
		p.built[m] = h
		p.machineBuiltAs[h] = m
		for _, address := range p.addressesOf(m) {
			p.byAddress[address] = append(p.byAddress[address], m)
		}
		hostname := rawjson.Text(rawjson.Get(m.Attributes, "hostname"))
		for _, name := range hostaddr.FoldAll(h.Name, m.Name, m.HCLName, m.FQDN, m.ID, hostname) {
			p.byName[name] = append(p.byName[name], m)
		}
	}
	return p
}

func (p *pairing) addressesOf(m *infer.Machine) []string {
	return hostaddr.FoldAll(append([]string{p.built[m].Address()}, m.Addresses...)...)
}

func isIP(address string) bool {
	_, err := netip.ParseAddr(address)
	return err == nil
}
