package adopt

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/inventory"
)

// usualNames are where projects keep an inventory.
var usualNames = []string{
	"hosts", "hosts.*", "inventory", "inventory.*", "inventory/hosts*", "inventory/inventory*", "inventories/*/hosts*",
}

// FindOld returns an inventory that `--from` could replace, or "": one that ansible.cfg names, one in a directory,
// or one in the states. It must have a host that is one of the machines.
func FindOld(p Project, settings ansible.Config, dir string) string {
	inv, err := p.build(inventory.Config{})
	if err != nil {
		return ""
	}
	var names []string
	if named := settings.Get(ansible.Inventory); named.IsSet() {
		names = slices.Clone(named.Items)
	}
	for _, pattern := range usualNames {
		for _, in := range []string{dir, filepath.Dir(settings.File)} {
			matches, _ := filepath.Glob(filepath.Join(in, pattern))
			names = append(names, matches...)
		}
	}
	names = slices.DeleteFunc(names, func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.Mode().IsRegular()
	})
	for file := range filesIn(p.Sources) {
		// A list of addresses, or an /etc/hosts, also reads as an INI inventory.
		if strings.Contains(file.text, "[") || strings.Contains(file.text, "ansible_") {
			names = append(names, file.address)
		}
	}
	for _, name := range names {
		old, err := ReadOld([]string{name}, p.Sources)
		if err != nil {
			continue
		}
		old.SplitLogins(func(*static.Host) bool { return true })
		if len(pairHosts(inv, old).machineOf) > 0 {
			return shortPath(name)
		}
	}
	return ""
}

// shortPath spells a path from the working directory.
func shortPath(path string) string {
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, path); err == nil {
		return relative
	}
	return path
}
