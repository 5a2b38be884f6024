package inventory

// AnsibleFiles is what Ansible reads besides the inventory.
type AnsibleFiles struct {
	// Dirs have group_vars/ and host_vars/: the inventory's directory, and then that of the playbooks.
	Dirs []VarsDir
	// Settings are those of the environment and of ansible.cfg, under Ansible's names for them, such as "user".
	Settings []Var
	// Special are variables that Ansible makes itself, such as inventory_dir.
	Special []Var
	// Getenv serves lookup('env') in a template.
	Getenv func(name string) string
}

// VarsDir reads the group_vars/ and host_vars/ of one directory.
type VarsDir interface {
	Group(name string) FileVars
	Host(name string) FileVars
}

// FileVars is what the files of one group or host hold.
type FileVars struct {
	Vars []Var
	// Unread has a sentence for each file that only Ansible can read, such as a vault. It may set any variable.
	Unread []string
}

// layer is one place that gives a host variables.
type layer struct {
	FileVars
	isFile bool
	// reach is who else has these variables.
	reach reach
}

type reach int

const (
	everyHost reach = iota
	someHosts
	oneHost
)

// allLayersOf returns every layer of a host in Ansible's order, the weakest first.
// The package ansible lists that order.
func (inv *Inventory) allLayersOf(h *Host) []layer {
	groups := h.groupsWeakestFirst()
	all := []layer{{FileVars: FileVars{Vars: inv.Vars}}}
	for _, g := range groups {
		if len(g.Vars) > 0 {
			all = append(all, layer{FileVars: FileVars{Vars: g.Vars}, reach: someHosts})
		}
	}
	addFile := func(vars FileVars, r reach) {
		if len(vars.Vars)+len(vars.Unread) > 0 {
			all = append(all, layer{FileVars: vars, isFile: true, reach: r})
		}
	}
	for _, dir := range inv.files.Dirs {
		addFile(dir.Group("all"), everyHost)
	}
	for _, dir := range inv.files.Dirs {
		for _, g := range groups {
			addFile(dir.Group(g.Name), someHosts)
		}
		if len(groups) == 0 && h.Name != "" {
			addFile(dir.Group("ungrouped"), someHosts)
		}
	}
	all = append(all, layer{FileVars: FileVars{Vars: h.usersVars()}, reach: oneHost})
	for _, dir := range inv.files.Dirs {
		addFile(dir.Host(h.Name), oneHost)
	}
	return all
}
