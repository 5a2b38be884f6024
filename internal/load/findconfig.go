package load

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/config"
	"tf-inventory/internal/userfile"
	"tf-inventory/state/backend"
)

// withAnsiblesConfig returns a request that names the config which Ansible would run, if the request names a directory
// of inventories, or nothing at all leads to a config or a state.
func withAnsiblesConfig(request Request) (Request, error) {
	if cmp.Or(request.Config, os.Getenv("TF_INVENTORY_CONFIG")) != "" {
		return request, nil
	}
	var found []string
	var where string
	switch {
	case request.State != "":
		if isDir(request.State) && !backend.IsProject(request.State) {
			found, where = configsAt(request.State, maxDepth), request.State
		}
	case !hasOwnInput(request):
		found, where = configsOfAnsible()
	}
	switch len(found) {
	case 0:
		return request, nil
	case 1:
		request.Config, request.State = found[0], ""
		return request, nil
	}
	return request, fmt.Errorf("%s has several configs: %s\nname one of them, as in: tf-inventory %s",
		where, strings.Join(found, ", "), found[0])
}

// hasOwnInput reports whether there is a config or a state to read without asking Ansible's settings.
func hasOwnInput(request Request) bool {
	return os.Getenv(stateVariable)+os.Getenv("TF_STATE") != "" ||
		exists(config.DefaultName) || exists(configBeside(request.Program)) ||
		projectOfLink(request.Program) != "" || backend.IsProject(".")
}

// configsOfAnsible returns the configs among Ansible's inventories, or else those in the working directory.
func configsOfAnsible() (found []string, where string) {
	inventories := ansible.LoadConfig().Get(ansible.Inventory)
	for _, path := range inventories.Items {
		for _, candidate := range configsAt(path, maxDepth) {
			if !slices.Contains(found, fromHere(candidate)) {
				found = append(found, fromHere(candidate))
			}
		}
	}
	if inventories.IsSet() {
		return found, "Ansible's inventory (" + inventories.Origin.String() + ")"
	}
	if found = configsAt(".", 1); len(found) == 0 {
		found = slices.Concat(configsAt("inventory", maxDepth), configsAt("inventories", maxDepth))
	}
	return found, "this directory"
}

// fromHere shortens a path that is below the working directory.
func fromHere(path string) string {
	here, _ := os.Getwd()
	return strings.TrimPrefix(path, here+string(filepath.Separator))
}

// maxDepth reaches inventories/REGION/prod/, and keeps a mistaken argument from walking a whole disk.
const maxDepth = 4

// Ansible passes over these in a directory of inventories.
var (
	notInventories = []string{"group_vars", "host_vars", "vars_plugins"}
	ignoredEndings = strings.Fields("~ .orig .bak .swp .rpm .md .txt .rst .cfg .retry .pyc .pyo")
)

// configsAt returns the path if it is a config, or the configs in a directory down to some depth.
func configsAt(path string, depth int) []string {
	if !isDir(path) {
		if isConfig(path) {
			return []string{path}
		}
		return nil
	}
	var found []string
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		name := entry.Name()
		isIgnored := name[0] == '.' || slices.Contains(notInventories, name) ||
			slices.ContainsFunc(ignoredEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
		if depth > 0 && !isIgnored {
			found = append(found, configsAt(filepath.Join(path, name), depth-1)...)
		}
	}
	return found
}

// namesThisProgram matches the #! line of a config, and the key `plugin` with a name that this program answers to.
var namesThisProgram = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A#!.*\btf-inventory\b|(?m)^plugin\s*:\s*["']?(tf[-_]inventory|cloud\.terraform\.)`)
})

// isConfig tells a config from the static inventories, the scripts and the other plugins' files beside it.
func isConfig(path string) bool {
	if strings.HasSuffix(path, ".terraform.yml") || strings.HasSuffix(path, ".terraform.yaml") {
		return true
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || !config.Is(path) {
		return false
	}
	text, _ := userfile.ReadAtMost(path, config.MaxSize)
	return namesThisProgram().Match(userfile.UTF8(text))
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
