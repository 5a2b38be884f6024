// Package static reads the hosts, addresses and groups of an inventory file in Ansible's INI or YAML format.
package static

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tf-inventory/internal/textenc"
)

// The limits on a file.
const (
	MaxSize = 64 << 20
	// MaxEntries counts a host once for each group that lists it, directly or through a child group.
	MaxEntries = 2_000_000
	// MaxRangeHosts is how many names the ranges of one file may stand for.
	MaxRangeHosts = 200_000
)

// Host is a host of a static inventory.
type Host struct {
	Name string
	// Address is its ansible_host, or "".
	Address string
	// Groups include the ancestors of its groups, but not `all` or `ungrouped`. They are ordered by name.
	Groups []string
}

// Inventory is the content of a file.
type Inventory struct {
	hosts    []Host
	position map[string]int
	groups   map[string]*group
	// expanded counts the names that ranges gave.
	expanded, entries int
}

type group struct {
	parents []string
	address string
}

// Parse reads a file in the format that its name or else its content suggests.
func Parse(name string, data []byte) (*Inventory, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB for a static inventory", MaxSize>>20)
	}
	data = textenc.UTF8(data)
	if bytes.HasPrefix(data, []byte("#!")) {
		return nil, errors.New("this is a program or a tf-inventory config, not a static inventory\ncompare with its state, or with its --export yaml")
	}
	inv := &Inventory{position: map[string]int{}, groups: map[string]*group{}}
	read := inv.readINI
	if ext := strings.ToLower(filepath.Ext(name)); ext == ".yml" || ext == ".yaml" || ext != ".ini" && looksLikeYAML(data) {
		read = inv.readYAML
	}
	if err := read(data); err != nil {
		return nil, err
	}
	if len(inv.hosts)+len(inv.groups) == 0 {
		return nil, errors.New("the file has no hosts and no groups\nname a state, a plan from `show -json`, or an INI or YAML inventory")
	}
	return inv, inv.resolve()
}

func looksLikeYAML(data []byte) bool {
	for line := range strings.Lines(string(data)) {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line != "" {
			return line == "---" || strings.HasSuffix(line, ":") && !strings.HasPrefix(line, ";")
		}
	}
	return false
}

// Hosts returns the hosts in the order of the file.
func (inv *Inventory) Hosts() []Host { return inv.hosts }

// HasGroup reports whether the file names a group.
func (inv *Inventory) HasGroup(name string) bool { return inv.groups[name] != nil }

func (inv *Inventory) group(name string) *group {
	if inv.groups[name] == nil {
		inv.groups[name] = &group{}
	}
	return inv.groups[name]
}

func isAddressVar(name string) bool { return name == "ansible_host" || name == "ansible_ssh_host" }

func (inv *Inventory) addHosts(pattern, groupName, address string) error {
	if pattern = withoutPort(pattern); pattern == "" || strings.ContainsRune(pattern, 0) {
		return errors.New("expected a host's name")
	}
	names, err := inv.expand(pattern)
	if err != nil {
		return err
	}
	inv.group(groupName)
	for _, name := range names {
		i, known := inv.position[name]
		if !known {
			i, inv.position[name] = len(inv.hosts), len(inv.hosts)
			inv.hosts = append(inv.hosts, Host{Name: name})
		}
		h := &inv.hosts[i]
		h.Address, h.Groups = cmp.Or(address, h.Address), append(h.Groups, groupName)
	}
	return inv.count(len(names))
}

func (inv *Inventory) count(entries int) error {
	if inv.entries += entries; inv.entries > MaxEntries {
		return fmt.Errorf("the groups have more than the limit of %d members in all", MaxEntries)
	}
	return nil
}

// resolve adds each host's ancestors, and the address of the nearest group that has one.
func (inv *Inventory) resolve() error {
	inv.entries = 0
	for i := range inv.hosts {
		h := &inv.hosts[i]
		seen := map[string]bool{}
		for queue := h.Groups; len(queue) > 0; queue = queue[1:] {
			if name := queue[0]; !seen[name] && name != "all" {
				seen[name], queue = true, append(queue, inv.groups[name].parents...)
				h.Address = cmp.Or(h.Address, inv.groups[name].address)
			}
			if err := inv.count(1); err != nil {
				return err
			}
		}
		if all := inv.groups["all"]; all != nil {
			h.Address = cmp.Or(h.Address, all.address)
		}
		delete(seen, "ungrouped")
		h.Groups = slices.Sorted(maps.Keys(seen))
	}
	return nil
}
