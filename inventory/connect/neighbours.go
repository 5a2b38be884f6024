package connect

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/inventory"
)

// neighbours are the static inventories that Ansible reads together with this one.
type neighbours struct {
	*static.Inventory
	// earlier has the files that Ansible reads first, so that this inventory outranks them.
	earlier map[string]bool
}

// readNeighbours returns nil if there are none. sources are the values of -i, or else ansible.cfg's inventory.
func readNeighbours(inv *inventory.Inventory, configPath string, sources []string) *neighbours {
	paths, own := filesWith(configPath, sources)
	// Without a word from Ansible, a file with hosts may be an old inventory that is no longer used.
	isGuess := own < 0
	if dir := filepath.Dir(configPath); isGuess && isInventoryDir(dir) {
		paths, own = filesWith(configPath, []string{dir})
	}
	if own < 0 || len(paths) == 1 {
		return nil
	}
	// A static file may give variables to groups that only this inventory has.
	declared := static.File{Name: "groups.ini", Data: []byte("[all]\n")}
	for _, g := range inv.Groups {
		declared.Data = append(declared.Data, "["+g.Name+"]\n"...)
	}
	n := &neighbours{earlier: map[string]bool{}}
	files := []static.File{declared}
	for i, path := range paths {
		if i == own {
			continue
		}
		file, isStatic := readStatic(path)
		if !isStatic {
			continue
		}
		alone, err := static.ParseAll([]static.File{declared, file})
		if err != nil || isGuess && len(alone.Hosts()) > 0 {
			continue
		}
		files, n.earlier[path] = append(files, file), i < own
	}
	var err error
	if n.Inventory, err = static.ParseAll(files); err != nil || len(files) == 1 {
		return nil
	}
	return n
}

// filesWith returns the files of some inventory sources in Ansible's order, and the place of the config or -1.
func filesWith(configPath string, sources []string) (paths []string, place int) {
	for _, source := range sources {
		inside, err := static.FilesIn(source)
		if err != nil {
			inside = []string{source}
		}
		paths = append(paths, inside...)
	}
	config, _ := os.Stat(configPath)
	return paths, slices.IndexFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && config != nil && os.SameFile(info, config)
	})
}

// isInventoryDir reports whether a directory is named as Ansible's users name one: inventory/, or inventories/NAME/.
func isInventoryDir(dir string) bool {
	absolute, _ := filepath.Abs(dir)
	return filepath.Base(absolute) == "inventory" || filepath.Base(filepath.Dir(absolute)) == "inventories"
}

// readStatic passes over a program, and over the config of a plugin.
func readStatic(path string) (file static.File, isStatic bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || strings.HasSuffix(path, ".tfstate") {
		return file, false
	}
	file, err := static.ReadFile(path)
	return file, err == nil && !regexp.MustCompile(`\A(#!|\x7fELF|\$ANSIBLE_VAULT)|(?m)^plugin\s*:`).Match(file.Data)
}

// layers are like those of [inventory.Inventory.Layers], with the variables and the groups of the static files.
func (n *neighbours) layers(inv *inventory.Inventory, h *inventory.Host, dirs []*ansible.VarsDir) ansible.Layers {
	groups := h.GroupsForAnsible()
	var names []string
	for _, g := range groups {
		names = append(names, g.Name)
	}
	var before, after []ansible.Variable
	if namesake := n.Host(h.Name); namesake != nil {
		names = append(names, namesake.Groups...)
		before, after = n.split(namesake.Vars)
	}
	for _, theirs := range n.WithAncestors(names) {
		place := slices.IndexFunc(groups, func(g ansible.Group) bool { return g.Name == theirs.Name })
		if place < 0 {
			groups = append(groups, theirs)
			continue
		}
		ours := &groups[place]
		ours.Vars, ours.Depth = n.merge(ours.Vars, theirs.Vars), max(ours.Depth, theirs.Depth)
	}
	ofAll := ansible.Vars{Variables: n.merge(inv.Vars, n.Group("all").Vars)}
	layers := ansible.LayersOf(h.Name, ansible.Merge(before, h.Vars), ofAll, groups, dirs)
	// A later file's host variables outrank this inventory's, as those of host_vars/ do.
	place := slices.IndexFunc(layers, func(l ansible.Layer) bool { return l.IsFile && l.Scope == ansible.OneHost })
	if place < 0 {
		place = len(layers)
	}
	later := ansible.Layer{Vars: ansible.Vars{Variables: after}, IsFile: true, Scope: ansible.OneHost}
	return slices.Insert(layers, place, later)
}

// split sorts the variables of the static files into those that this inventory outranks and the rest.
func (n *neighbours) split(variables []ansible.Variable) (before, after []ansible.Variable) {
	for _, v := range variables {
		if file := v.Origin[:max(0, strings.LastIndexByte(v.Origin, ':'))]; n.earlier[file] {
			before = append(before, v)
		} else {
			after = append(after, v)
		}
	}
	return before, after
}

func (n *neighbours) merge(ours, theirs []ansible.Variable) []ansible.Variable {
	before, after := n.split(theirs)
	return ansible.Merge(before, ours, after)
}
