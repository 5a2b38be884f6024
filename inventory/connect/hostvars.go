package connect

import (
	"slices"

	"tf-inventory/internal/ansible"
)

// NamesWithHostVars returns those of the names for which a host_vars/ has variables. It also looks in the working
// directory, where the playbooks usually are.
func (all *Connections) NamesWithHostVars(names []string) []string {
	dirs := append(slices.Clip(all.files().dirs), ansible.OpenVarsDir("."))
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !slices.ContainsFunc(dirs, func(dir *ansible.VarsDir) bool { return !dir.Host(name).IsEmpty() })
	})
}
