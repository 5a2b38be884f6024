package plugin

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/config"
	"tf-inventory/internal/userfile"
)

// StopAnswer is the answer to --list that ends Ansible with exit status 1.
//
// When a script exits 1, Ansible warns and carries on with no hosts. But it looks for loops among the groups only
// after the code that passes over failed scripts, and a group that has `all` as a child makes a loop.
const StopAnswer = `{"tf_inventory_failed": {"hosts": [], "children": ["all"]}, "_meta": {"hostvars": {}}}` + "\n"

// IsRunAsScript reports whether Ansible has started this process, with these arguments, as its inventory script.
// It is false for a shell, a task, a look-up and a plugin, which all heed an exit status.
func IsRunAsScript(args []string) bool {
	if len(args) < 2 || args[len(args)-1] != "--list" {
		return false
	}
	// Ansible runs `/path/to/link --list`. For a config, the system puts the words of the #! line in front.
	script := args[len(args)-2]
	if !filepath.IsAbs(script) || !isAnsible(ansible.ParentCommandLine()) || !hasInputOfParent() {
		return false
	}
	return len(args) == 2 || runsAsScript(script, ansible.LoadConfig())
}

// AnsibleArgs returns the arguments of the Ansible that has started this process, as a script or through the plugin.
// It returns nil under any other parent.
func AnsibleArgs() []string {
	words := ansible.ParentCommandLine()
	if place := ansiblePlace(words); place >= 0 {
		return words[place+1:]
	}
	return nil
}

// isAnsible reports whether a command line is that of one of Ansible's programs that read an inventory.
func isAnsible(words []string) bool { return ansiblePlace(words) >= 0 }

// ansiblePlace returns the place of the word that names such a program, or -1.
func ansiblePlace(words []string) int {
	place := 0
	if len(words) > 0 && strings.Contains(strings.ToLower(filepath.Base(words[0])), "python") {
		for place = 1; place < len(words) && strings.HasPrefix(words[place], "-"); place++ {
			if words[place] == "-W" || words[place] == "-X" {
				place++ // The next word is the option's value.
			}
		}
	}
	// Packages add a version to the name, or wrap the program as Nix does. `python -m` takes a module's name.
	program := regexp.MustCompile(`^\.?ansible(-playbook|-inventory|-console|\.cli\.\w+)?(-?[\d.]+|-wrapped)?$`)
	if place >= len(words) || !program.MatchString(filepath.Base(words[place])) {
		return -1
	}
	return place
}

// hasInputOfParent tells a script, which inherits Ansible's standard input, from the command of a local task or of a
// look-up, which gets a pipe. It is true on a system that does not tell.
func hasInputOfParent() bool {
	parents, err := os.Stat(fmt.Sprintf("/proc/%d/fd/0", os.Getppid()))
	own, ownErr := os.Stdin.Stat()
	return err != nil || ownErr != nil || os.SameFile(parents, own)
}

// runsAsScript reports whether Ansible runs a config by its #! line before it would hand it to the plugin.
// The arguments cannot tell, since the plugin passes the same.
func runsAsScript(path string, settings ansible.Config) bool {
	start, _ := userfile.ReadAtMost(path, 4096)
	firstLine, _, _ := strings.Cut(string(start), "\n")
	file := readConfigFile(&config.Config{Path: path})
	if !file.hasRunBit || !strings.HasPrefix(firstLine, "#!") || strings.HasSuffix(firstLine, "\r") {
		return false
	}
	enabled := enabledPlugins(settings)
	place := slices.Index(enabled, "script")
	if place < 0 {
		return false
	}
	_, isPluginFirst := pluginAmong(enabled[:place], file, settings)
	return !isPluginFirst
}
