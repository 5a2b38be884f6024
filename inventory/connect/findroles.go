package connect

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/userfile"
)

// role is a role's directory, with the name by which a play uses it.
type role struct {
	name, dir string
	// isInstalled is set for a role of a collection or of Ansible's default directories, which other projects share.
	isInstalled bool
}

// findRoles looks where Ansible does. Of several roles with one name, it gives the one that Ansible takes.
func findRoles(config Config, settings ansible.Config) []role {
	var found []role
	addRoles := func(dir, prefix string, isInstalled bool) {
		for _, name := range namesIn(dir) {
			found = append(found, role{prefix + name, filepath.Join(dir, name), isInstalled})
		}
	}
	addCollections := func(root string) {
		if filepath.Base(root) != "ansible_collections" {
			root = filepath.Join(root, "ansible_collections")
		}
		for _, namespace := range namesIn(root) {
			for _, name := range namesIn(filepath.Join(root, namespace)) {
				addRoles(filepath.Join(root, namespace, name, "roles"), namespace+"."+name+".", true)
			}
		}
	}
	for _, dir := range []string{config.PlaybookDir, config.Dir, "."} {
		addRoles(filepath.Join(dir, "roles"), "", false)
		addCollections(filepath.Join(dir, "collections"))
	}
	rolesPath := settings.Get(ansible.RolesPath)
	for _, dir := range rolesPath.Items {
		addRoles(dir, "", !rolesPath.IsSet())
	}
	for _, dir := range settings.Get(ansible.CollectionsPath).Items {
		addCollections(dir)
	}
	return lo.UniqBy(found, func(r role) string { return r.name })
}

func namesIn(dir string) []string {
	entries, _ := os.ReadDir(dir)
	return lo.Map(entries, func(entry os.DirEntry, _ int) string { return entry.Name() })
}

// usedRoles returns the roles that the texts of playbooks name, and those that such a role names in turn.
func usedRoles(all []role, texts []string) (used []role) {
	for len(texts) > 0 {
		items := lo.Keyify(lo.FlatMap(texts, func(text string, _ int) []string { return possibleRoleNames(text) }))
		var named []role
		named, all = lo.FilterReject(all, func(r role, _ int) bool {
			return lo.HasKey(items, r.name) || lo.HasKey(items, r.shortName())
		})
		used = append(used, named...)
		texts = lo.FlatMap(named, func(r role, _ int) []string { return r.texts() })
	}
	return used
}

// shortName is what a play with the keyword `collections` calls a collection's role.
func (r role) shortName() string {
	if parts := strings.Split(r.name, "."); len(parts) == 3 {
		return parts[2]
	}
	return r.name
}

// texts returns the role's files that may name another role.
func (r role) texts() (texts []string) {
	for _, dir := range []string{"meta", "tasks"} {
		_ = filepath.WalkDir(filepath.Join(r.dir, dir), func(path string, _ fs.DirEntry, _ error) error {
			text, _ := userfile.ReadAtMost(path, 1<<20)
			texts = append(texts, string(text))
			return nil
		})
	}
	return texts
}

// possibleRoleNames returns the items of a YAML text's lists, and the values of its keys `role` and `name`.
func possibleRoleNames(text string) (names []string) {
	// A module's arguments may also stand in one line, as name=web.
	text = strings.ReplaceAll(text, " name=", "\nname:")
	endsItem := func(r rune) bool { return strings.ContainsRune("\r\n,[]{}#", r) }
	for item := range strings.FieldsFuncSeq(text, endsItem) {
		key, value, hasKey := strings.Cut(strings.TrimLeft(item, " -"), ":")
		if !hasKey {
			value = key
		} else if !slices.Contains([]string{"role", "name"}, strings.Trim(key, `"'`)) {
			continue
		}
		name, _, _ := strings.Cut(strings.TrimSpace(value), " ")
		names = append(names, strings.Trim(name, `"'`))
	}
	return names
}
