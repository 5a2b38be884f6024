package connect

import (
	"path/filepath"
	"regexp"
	"slices"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/userfile"
)

// A host variable hides a role's default of that name, and a role's vars/ hide the host variable. Which role a host
// gets is not known here, so the route only keeps out of a variable that any role sets.

var rolesPath = ansible.Setting{Env: []string{"ANSIBLE_ROLES_PATH"}, Keys: []string{"defaults.roles_path"}}

// roleUse says how the roles use the two variables that can carry a route.
type roleUse struct {
	// sshArgsFile is a file that sets ansible_ssh_args, or "".
	sshArgsFile string
	// needsFirstPlace is set if the route cannot move to the common arguments: a role sets those too, or has options in
	// its ansible_ssh_args that would come first.
	needsFirstPlace bool
}

func readRoles(config Config, settings ansible.Config) roleUse {
	dirs := filepath.SplitList(settings.Get(rolesPath).Text)
	for i, dir := range dirs {
		dirs[i] = userfile.Resolve(filepath.Dir(settings.File), dir)
	}
	dirs = append(dirs, "roles", filepath.Join(config.Dir, "roles"), filepath.Join(config.PlaybookDir, "roles"))
	var paths []string
	for _, dir := range slices.Compact(dirs) {
		for _, pattern := range []string{"defaults/main.*", "defaults/main/*", "vars/main.*", "vars/main/*"} {
			found, _ := filepath.Glob(filepath.Join(dir, "*", pattern))
			paths = append(paths, found...)
		}
	}
	var use roleUse
	// A value goes on over the indented lines that follow.
	variable := regexp.MustCompile(`(?m)^[\s{"']*ansible_ssh_(common_)?args["']?\s*:.*(\n[ \t].*)*`)
	conflict := regexp.MustCompile(`(?i)ControlPath|Proxy|HostKey|KnownHosts|-J|ansible_ssh_common_args`)
	for _, path := range paths {
		text, _ := userfile.ReadAtMost(path, 1<<20)
		for _, match := range variable.FindAllSubmatch(text, -1) {
			if len(match[1]) == 0 {
				use.sshArgsFile = path
			}
			use.needsFirstPlace = use.needsFirstPlace || conflict.Match(match[0])
		}
	}
	return use
}
