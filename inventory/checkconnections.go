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
	return slices.Concat(inv.checkMissingAddresses(), inv.checkSharedAddresses())
}

func (inv *Inventory) checkMissingAddresses() []Finding {
	var findings []Finding
	for _, h := range inv.Hosts {
		// A declared host goes by its name, and other kinds of connection may need no address.
		goesByName := h.machine == nil || declared.Is(machine.TypeOf(h.machine.Resource))
		connection := inv.Connection(h)
		if connection.Address.JSON == "" && !goesByName && connection.UsesSSH() {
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
		e := endpoint{address: strings.ToLower(h.Address()), port: cmp.Or(literalText(connection.Port), "22")}
		if connection.Jump != nil {
			e.bastion = connection.Jump.Address
		}
		users[e] = append(users[e], h)
		if len(users[e]) == 2 && e.address != "" {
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
