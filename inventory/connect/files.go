package connect

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/samber/lo"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/userfile"
	"tf-inventory/inventory"
)

// ansibleFiles is what Ansible, started here, reads besides the inventory.
type ansibleFiles struct {
	// config has the settings of the environment and of ansible.cfg.
	config ansible.Config
	// dirs are the inventory's directory, and then that of the playbooks. A file is read when it is first needed.
	dirs []*ansible.VarsDir
	// special are variables that Ansible makes itself, such as inventory_dir.
	special []ansible.Variable
	// settings has the connection settings of config by name, since every host asks for them.
	settings map[string]ansible.Value
	// ownFlags has this program's -u and --private-key, which also stand in for a value that only Ansible can tell.
	ownFlags map[string]ansible.Value
	// vault is nil unless Config.OpensVaults is set.
	vault *ansible.Vault
	// socketDir is the directory for the sockets of shared connections.
	socketDir string
	// neighbours is nil if Ansible reads no static inventory with this one.
	neighbours *neighbours
	roles      func() roles
}

func readAnsibleFiles(inv *inventory.Inventory, config Config) *ansibleFiles {
	files := &ansibleFiles{config: ansible.LoadConfig(), settings: map[string]ansible.Value{}}
	flags := parseFlags(config.AnsibleArgs)
	config.PlaybookDir = cmp.Or(config.PlaybookDir, flags.playbookDir(), files.config.Get(ansible.PlaybookDir).Text)
	if config.Link != "" && holdsInventory(filepath.Dir(config.Link)) {
		config = config.besideLink()
	}
	if config.OpensVaults {
		files.vault = files.config.Vault()
	}
	addDir := func(variable, dir string) {
		absolute, _ := filepath.Abs(dir)
		files.dirs = append(files.dirs, ansible.OpenVarsDir(dir).WithVault(files.vault))
		files.special = append(files.special, ansible.Variable{Name: variable, JSON: rawjson.Quote(absolute)})
	}
	addDir("inventory_dir", cmp.Or(config.Dir, "."))
	if config.PlaybookDir != "" {
		addDir("playbook_dir", config.PlaybookDir)
	}
	for _, setting := range slices.Concat(ansible.ConnectionSettings, ansible.LoginSettings) {
		files.settings[setting.Name] = files.config.Get(setting)
	}
	maps.Copy(files.settings, flags.values())
	files.ownFlags = ansible.FlagValues(config.User, config.KeyFile)
	maps.Copy(files.settings, files.ownFlags)
	files.socketDir = defaultSocketDir
	if !config.IsForExport {
		files.socketDir = socketDir(files.config)
	}
	sources := flags["--inventory-file"]
	if len(sources) == 0 {
		sources = files.config.Get(ansible.Inventory).Items
	}
	files.neighbours = readNeighbours(inv, config.Path, sources)
	files.roles = sync.OnceValue(func() roles { return readRoles(config, files.config, flags) })
	return files
}

// holdsInventory tells the directory of an inventory from one in which the program is merely installed.
func holdsInventory(dir string) bool {
	return isInventoryDir(dir) || lo.Some(namesIn(dir), []string{"group_vars", "host_vars"})
}

// besideLink makes the link the inventory, since Ansible reads the folders beside that.
func (c Config) besideLink() Config {
	c.Path, c.Dir = c.Link, filepath.Dir(c.Link)
	here, _ := os.Getwd()
	if wayToLink, _ := filepath.Rel(here, userfile.Resolve(here, c.Dir)); filepath.IsLocal(wayToLink) {
		// Whoever works in a directory above the link most likely has the playbooks there.
		c.PlaybookDir = cmp.Or(c.PlaybookDir, ".")
	}
	return c
}
