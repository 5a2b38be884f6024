// Package ansiblecfg finds the few settings of Ansible that decide whether it uses an inventory safely.
package ansiblecfg

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tf-inventory/internal/textenc"
)

// Settings are those that Ansible would have if it were started here.
type Settings struct {
	// File is the config in use, or "".
	File string
	// IgnoresLocalFile is set when ./ansible.cfg exists but does not count, because anyone may write to the folder.
	IgnoresLocalFile bool
	values           map[string]string
}

// Load reads the first config on Ansible's search path.
func Load() Settings {
	var s Settings
	home, _ := os.UserHomeDir()
	named := os.Getenv("ANSIBLE_CONFIG")
	if rest, ok := strings.CutPrefix(named, "~/"); ok {
		named = filepath.Join(home, rest)
	}
	if info, err := os.Stat(named); err == nil && info.IsDir() {
		named = filepath.Join(named, "ansible.cfg")
	}
	for i, path := range []string{named, "ansible.cfg", filepath.Join(home, ".ansible.cfg"), "/etc/ansible/ansible.cfg"} {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if folder, err := os.Stat("."); i == 1 && err == nil && folder.Mode()&0o002 != 0 {
			s.IgnoresLocalFile = true
		} else if data, err := os.ReadFile(path); err == nil {
			s.File, s.values = path, parse(string(textenc.UTF8(data)))
			break
		}
	}
	return s
}

func parse(text string) map[string]string {
	values, section := map[string]string{}, ""
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, " ;")
		line = strings.TrimSpace(line)
		if name, ok := strings.CutPrefix(line, "["); ok {
			section, _, _ = strings.Cut(name, "]")
		} else if i := strings.IndexAny(line, "=:"); i > 0 {
			values[section+"."+strings.ToLower(strings.TrimSpace(line[:i]))] = strings.TrimSpace(line[i+1:])
		}
	}
	return values
}

func (s Settings) boolean(variable, key string, otherwise bool) bool {
	text, ok := os.LookupEnv(variable)
	if !ok {
		if text, ok = s.values[key]; !ok {
			return otherwise
		}
	}
	return slices.Contains([]string{"1", "on", "t", "true", "y", "yes"}, strings.ToLower(strings.TrimSpace(text)))
}

// FailsOnBadInventory reports whether Ansible stops when an inventory source fails.
func (s Settings) FailsOnBadInventory() bool {
	return s.boolean("ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED", "inventory.any_unparsed_is_failed", false)
}

// ChecksHostKeys reports whether host_key_checking is on.
func (s Settings) ChecksHostKeys() bool {
	return s.boolean("ANSIBLE_HOST_KEY_CHECKING", "defaults.host_key_checking", true)
}

// SSHCommonArgs returns the ssh arguments that a variable in the inventory would replace.
func (s Settings) SSHCommonArgs() string {
	if text, ok := os.LookupEnv("ANSIBLE_SSH_COMMON_ARGS"); ok {
		return text
	}
	return s.values["ssh_connection.ssh_common_args"]
}
