package diff

import (
	"cmp"
	"slices"
	"strings"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/inventory"
)

// host is what is compared of a host. One from a static inventory has only a name, an address and groups.
type host struct {
	name, address string
	groups        []string

	built *inventory.Host
	facts inventory.Facts
	// resource is the machine's address in its source. instance also tells the members of a group apart.
	resource, instance string
	// isStandIn marks the one host that a plan has for a list of machines that is not known yet.
	isStandIn      bool
	hasUnknownName bool
	isFromCloud    bool
	// undecidedGroups are the groups that the host may or may not keep after the apply.
	undecidedGroups []string
	// changedVars are the variables in which the host's partner differs.
	changedVars []Field
}

func describeHosts(inv *inventory.Inventory) []*host {
	hosts := make([]*host, len(inv.Hosts))
	for i, built := range inv.Hosts {
		facts := built.Facts()
		h := &host{name: built.Name, address: built.Address(), groups: inventory.GroupNames(built.AllGroups())}
		h.built = built
		h.facts = facts
		if facts.Address != "" {
			h.resource = facts.Source + " " + facts.Address
			h.instance = h.resource + " " + facts.HCLName
		}
		h.isStandIn = isUnknown(facts.HCLName) || facts.Type == "output" && isUnknown(h.address)
		h.hasUnknownName = built.Machine != nil && built.Machine.HasProvisionalName || isUnknown(h.name)
		hosts[i] = h
	}
	return hosts
}

// keysOf returns what identifies a host in one way.
type keysOf func(*host) []string

// pair matches hosts by name, and the rest by whatever else shows them to be one machine under two names.
// The result has both directions.
func pair(before, after []*host) map[*host]*host {
	name := func(h *host) []string { return []string{h.name} }
	instance := func(h *host) []string { return []string{h.instance} }
	id := func(h *host) []string { return []string{h.facts.ID} }
	address := func(h *host) []string { return []string{hostaddr.Fold(h.address)} }
	otherAddresses := func(h *host) []string { return h.facts.Addresses }
	staticAddress := func(h *host) []string {
		if h.built != nil {
			return nil
		}
		// A file may write a host as ssh takes it, with its user in front.
		address := cmp.Or(h.address, h.name)
		return []string{hostaddr.Fold(address[strings.LastIndexByte(address, '@')+1:])}
	}
	partners := map[*host]*host{}
	pairBy(partners, before, after, name, name)
	pairBy(partners, before, after, instance, instance)
	pairBy(partners, before, after, id, id)
	pairBy(partners, before, after, address, staticAddress)
	pairBy(partners, before, after, otherAddresses, staticAddress)
	return partners
}

// pairBy adds the pairs that share a key, among the hosts that have no partner yet.
func pairBy(partners map[*host]*host, before, after []*host, keysBefore, keysAfter keysOf) {
	free := map[string]*host{}
	// Going backward lets the first host with a key keep it.
	for _, next := range slices.Backward(after) {
		for _, key := range keysAfter(next) {
			if key != "" && !isUnknown(key) && partners[next] == nil {
				free[key] = next
			}
		}
	}
	for _, old := range before {
		for _, key := range keysBefore(old) {
			if next := free[key]; next != nil && partners[old] == nil && partners[next] == nil {
				partners[old] = next
				partners[next] = old
			}
		}
	}
}
