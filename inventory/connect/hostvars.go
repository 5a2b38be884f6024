package connect

import (
	"slices"

	"github.com/samber/lo"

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

// VarsFiles lists the entries of the group_vars/ and host_vars/ that Ansible reads with this inventory.
func (all *Connections) VarsFiles() (ofGroups, ofHosts []ansible.VarsFile) {
	for _, dir := range all.files().dirs {
		groups, hosts := dir.Files()
		ofGroups, ofHosts = append(ofGroups, groups...), append(ofHosts, hosts...)
	}
	return lo.Uniq(ofGroups), lo.Uniq(ofHosts)
}
