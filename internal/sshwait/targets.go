package sshwait

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/inventory"
)

// Skipped is a host that is not waited for.
type Skipped struct{ Name, Reason string }

// Targets sorts hosts into those to wait for and the rest.
func Targets(inv *inventory.Inventory, hosts []*inventory.Host) (targets []*Target, skipped []Skipped) {
	for _, h := range hosts {
		ssh := inv.SSH(h)
		t := &Target{Name: h.Name, Port: cmp.Or(ssh.Port, "22"), Jump: h.Jump}
		if v, _ := inv.Lookup(h, "ansible_host"); hostaddr.Valid(v.Text()) {
			t.Address = v.Text()
		} else if h.Fact("type") == "ansible_host" && hostaddr.Valid(h.Name) {
			t.Address = h.Name
		}
		_, badPort := strconv.ParseUint(t.Port, 10, 16)
		switch {
		case !ssh.Used:
			skipped = append(skipped, Skipped{h.Name, "its connection is not ssh"})
		case h.Fact("status") == "stopped":
			skipped = append(skipped, Skipped{h.Name, "it is stopped"})
		case badPort != nil,
			slices.ContainsFunc(ssh.Templates, func(name string) bool { return strings.HasSuffix(name, "_port") }):
			skipped = append(skipped, Skipped{h.Name, "its port is a template or not a number"})
		default:
			targets = append(targets, t)
		}
	}
	return targets, skipped
}
