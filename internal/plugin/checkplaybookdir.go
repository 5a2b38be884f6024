package plugin

import (
	"os"
	"path/filepath"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/config"
	"tf-inventory/internal/finding"
)

// checkPlaybookDir looks for group_vars/ that Ansible will read beside a playbook, but that the config does not name.
func checkPlaybookDir(cfg *config.Config, settings ansible.Config) finding.List {
	if cfg.Connection.PlaybookDir != "" {
		if _, err := os.Stat(cfg.Connection.PlaybookDir); err != nil {
			return finding.List{finding.New(finding.PlaybookDirMissing, cfg.Connection.PlaybookDir,
				"playbook_dir leads to "+cfg.Connection.PlaybookDir+", which does not exist",
				"the path starts at the config")}
		}
		return nil
	}
	if cfg.Path == "" || settings.Get(ansible.PlaybookDir).IsSet() {
		return nil
	}
	for _, dir := range []string{".", "playbooks"} {
		for _, name := range []string{"group_vars", "host_vars"} {
			found, err := os.Stat(filepath.Join(dir, name))
			own, _ := os.Stat(filepath.Join(cfg.Source.Dir, name))
			if err == nil && !os.SameFile(found, own) {
				return finding.List{finding.New(finding.PlaybookDir, dir,
					filepath.Join(dir, name)+" is not beside the config, so its connection settings are not seen here",
					"set playbook_dir to the path from the config to the playbooks")}
			}
		}
	}
	return nil
}
