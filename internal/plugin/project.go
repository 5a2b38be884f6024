package plugin

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tf-inventory/internal/config"
	"tf-inventory/internal/userfile"
)

// folderOfPlaybooks is where ansible-playbook looks for inventory plugins, beside the playbook, with no setting.
const folderOfPlaybooks = "inventory_plugins"

// AddToProject writes the plugin beside the playbooks that belong to a config in configDir. Ansible turns to it when
// the config cannot run: it has lost its run bit, say, or the program is not installed.
// AddToProject returns the file's path, or "" if the file exists already or has no good place.
func AddToProject(configDir string) (string, error) {
	dir := playbookDir(configDir)
	if dir == "" {
		return "", nil
	}
	path := filepath.Join(dir, folderOfPlaybooks, FileName)
	if _, err := os.Lstat(path); err == nil {
		return "", nil
	}
	if _, err := Install(filepath.Dir(path)); err != nil {
		return "", err
	}
	return path, nil
}

// playbookDir returns the nearest folder that has a playbook, or else the config's folder.
// It never returns a folder of inventories, in which `-i FOLDER` would take the plugin for one more.
func playbookDir(configDir string) string {
	nearby := []string{configDir, ".", "playbooks"}
	if configDir != "." {
		// A config in a folder of its own, such as env/prod, may have its playbooks in any other.
		subfolders, _ := filepath.Glob("[^.]*")
		nearby = append(nearby, subfolders...)
	}
	if place := slices.IndexFunc(nearby, hasPlaybook); place >= 0 {
		return nearby[place]
	}
	absolute, _ := filepath.Abs(configDir)
	names := []string{filepath.Base(absolute), filepath.Base(filepath.Dir(absolute))}
	if slices.Contains(names, "inventory") || slices.Contains(names, "inventories") {
		return ""
	}
	return configDir
}

func hasPlaybook(dir string) bool {
	// A playbook is a list whose entries have one of these keys.
	play := regexp.MustCompile(`(?m)^(- +| {2,4})(hosts|(ansible\.builtin\.)?import_playbook):`)
	startsAsList := regexp.MustCompile(`\A(\s|---|#.*\n)*- `)
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		isYAML := strings.HasSuffix(entry.Name(), ".yml") || strings.HasSuffix(entry.Name(), ".yaml")
		if !isYAML || !entry.Type().IsRegular() {
			return false
		}
		data, _ := userfile.ReadAtMost(filepath.Join(dir, entry.Name()), config.MaxSize)
		text := userfile.UTF8(data)
		return startsAsList.Match(text) && play.Match(text)
	})
}
