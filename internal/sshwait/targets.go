package sshwait

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/suggest"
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
		case badPort != nil || slices.ContainsFunc(ssh.Templates, func(name string) bool { return strings.HasSuffix(name, "_port") }):
			skipped = append(skipped, Skipped{h.Name, "its port is a template or not a number"})
		default:
			targets = append(targets, t)
		}
	}
	return targets, skipped
}

// Limit picks hosts by the names of hosts and groups, with commas or colons between them. As in Ansible, `*` is a
// wildcard, `!name` leaves hosts out and `&name` keeps only those.
func Limit(inv *inventory.Inventory, limits []string) ([]*inventory.Host, error) {
	var patterns []string
	for _, limit := range limits {
		for part := range strings.SplitSeq(limit, ",") {
			if part = strings.TrimSpace(part); inv.Host(strings.TrimLeft(part, "!&")) != nil {
				patterns = append(patterns, part) // its colons are those of an IPv6 address
			} else {
				patterns = append(patterns, strings.FieldsFunc(part, func(r rune) bool { return r == ':' || r == ' ' })...)
			}
		}
	}
	var wanted map[*inventory.Host]bool
	hosts := slices.Clone(inv.Hosts)
	for _, pattern := range patterns {
		if wanted == nil && pattern[0] != '!' && pattern[0] != '&' {
			wanted = map[*inventory.Host]bool{}
		}
		matches, err := match(inv, strings.TrimLeft(pattern, "!&"))
		switch {
		case pattern[0] == '!':
			hosts = slices.DeleteFunc(hosts, func(h *inventory.Host) bool { return matches[h] })
		case err != nil:
			return nil, err
		case pattern[0] == '&':
			hosts = slices.DeleteFunc(hosts, func(h *inventory.Host) bool { return !matches[h] })
		default:
			for h := range matches {
				wanted[h] = true
			}
		}
	}
	return slices.DeleteFunc(hosts, func(h *inventory.Host) bool { return wanted != nil && !wanted[h] }), nil
}

func match(inv *inventory.Inventory, pattern string) (map[*inventory.Host]bool, error) {
	matches, found := map[*inventory.Host]bool{}, false
	var known []string
	offer := func(name string, hosts func() []*inventory.Host) {
		known = append(known, name)
		if ok, _ := path.Match(pattern, name); ok || pattern == name {
			found = true
			for _, h := range hosts() {
				matches[h] = true
			}
		}
	}
	for _, g := range append([]*inventory.Group{inv.Group("all"), inv.Group("ungrouped")}, inv.Groups...) {
		offer(g.Name, g.AllHosts)
	}
	for i, h := range inv.Hosts {
		offer(h.Name, func() []*inventory.Host { return inv.Hosts[i : i+1] })
	}
	if !found {
		return nil, fmt.Errorf("--limit: there is no host or group %q%s\n--graph shows the names", pattern, suggest.Hint(pattern, known))
	}
	return matches, nil
}
