package plugin

import (
	"os"
	"path/filepath"
	"strings"

	"tf-inventory/internal/ansible"
)

// Copy is an installed plugin.
type Copy struct {
	// Name is [Name] or [NameInCollection].
	Name string
	Path string
	// IsOfAnotherRelease is set for a single file that another release wrote.
	IsOfAnotherRelease bool
}

// Find returns the copy that Ansible would load for one of the two names. playbookDir is "" if it is not known.
func Find(name string, settings ansible.Config, playbookDir string) (Copy, bool) {
	var paths []string
	switch name {
	case Name:
		paths = singleFilePaths(settings, playbookDir)
	case NameInCollection:
		paths = collectionPaths(settings, playbookDir)
	}
	for _, path := range paths {
		text := readRegular(path)
		if text == "" {
			continue
		}
		// The collection has its own program, so its plugin need not match this one.
		differs := name == Name && strings.HasPrefix(text, signature) && text != Source
		return Copy{Name: name, Path: path, IsOfAnotherRelease: differs}, true
	}
	return Copy{}, false
}

func singleFilePaths(settings ansible.Config, playbookDir string) []string {
	var paths []string
	if playbookDir != "" {
		paths = append(paths, filepath.Join(playbookDir, folderOfPlaybooks, FileName))
	}
	// Ansible also looks two levels below each folder of its setting.
	for _, dir := range settings.Get(ansible.InventoryPlugins).Items {
		for _, folder := range withSubfolders(dir, 2) {
			paths = append(paths, filepath.Join(folder, FileName))
		}
	}
	return paths
}

func withSubfolders(dir string, depth int) []string {
	if depth == 0 {
		return []string{dir}
	}
	var folders []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
			folders = append(folders, withSubfolders(filepath.Join(dir, entry.Name()), depth-1)...)
		}
	}
	return append(folders, dir)
}

func collectionPaths(settings ansible.Config, playbookDir string) []string {
	var roots []string
	if playbookDir != "" {
		roots = append(roots, filepath.Join(playbookDir, "collections"))
	}
	roots = append(roots, settings.Get(ansible.CollectionsPath).Items...)

	var paths []string
	for _, root := range roots {
		// The setting may name the folder ansible_collections itself, or the one that holds it.
		if filepath.Base(root) != "ansible_collections" {
			root = filepath.Join(root, "ansible_collections")
		}
		paths = append(paths, filepath.Join(root, Namespace, Collection, FileInCollection))
	}
	return paths
}
