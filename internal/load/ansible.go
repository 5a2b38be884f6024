package load

import (
	"cmp"
	"os"
	"path/filepath"
	"sync"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/config"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
)

// AnsibleFiles gives what Ansible, started here, reads besides a config. It reads ansible.cfg now, and a file of
// variables when its group or host is first asked for.
func AnsibleFiles(cfg *config.Config) inventory.AnsibleFiles {
	settings := ansible.LoadConfig()
	files := inventory.AnsibleFiles{Getenv: os.Getenv}
	addDir := func(variable, dir string) {
		absolute, _ := filepath.Abs(dir)
		files.Dirs = append(files.Dirs, &varsDir{dir: ansible.OpenVarsDir(dir)})
		files.Special = append(files.Special, inventory.Var{Name: variable, JSON: rawjson.Quote(absolute)})
	}
	addDir("inventory_dir", cmp.Or(cfg.Source.Dir, "."))
	if dir := cmp.Or(cfg.PlaybookDir, settings.Get(ansible.PlaybookDir).Text); dir != "" {
		addDir("playbook_dir", dir)
	}
	for _, setting := range ansible.ConnectionSettings {
		if value := settings.Get(setting); value.IsSet() {
			// Ansible fills in a template in these too.
			v := inventory.Var{Name: setting.Name, JSON: rawjson.Quote(value.Text), Trusted: true}
			v.Origin = value.Origin.String()
			files.Settings = append(files.Settings, v)
		}
	}
	return files
}

// varsDir converts the variables of each group once, since every host of the group asks for them.
type varsDir struct {
	dir    *ansible.VarsDir
	groups sync.Map
}

func (d *varsDir) Group(name string) inventory.FileVars {
	vars, isKnown := d.groups.Load(name)
	if !isKnown {
		vars, _ = d.groups.LoadOrStore(name, convert(d.dir.Group(name)))
	}
	return vars.(inventory.FileVars)
}

func (d *varsDir) Host(name string) inventory.FileVars { return convert(d.dir.Host(name)) }

func convert(read ansible.Vars) inventory.FileVars {
	var vars inventory.FileVars
	for _, v := range read.Variables {
		vars.Vars = append(
			vars.Vars,
			inventory.Var{Name: v.Name, JSON: v.JSON, Trusted: true, Origin: v.Origin.String()},
		)
	}
	for _, file := range read.Unread {
		vars.Unread = append(vars.Unread, file.Path+" may have connection settings, but is not read: "+file.Err.Error())
	}
	return vars
}
