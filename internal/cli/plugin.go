package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/plugin"
	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/terminal"
	"tf-inventory/internal/userfile"
)

func (c *command) installPlugin(context.Context) error {
	// Without its `=`, the folder would be taken for a project, and the plugin would go elsewhere.
	if argument := cmp.Or(c.state, c.configPath); argument != "" {
		return fmt.Errorf("--install-plugin reads no config or state\nto name a folder, write --install-plugin=%s",
			argument)
	}
	settings := ansible.LoadConfig()
	dir, err := pluginDir(c.operand, settings)
	if err != nil {
		return err
	}
	changed, err := plugin.Install(dir)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, plugin.FileName)
	if changed {
		fmt.Fprintln(c.out, "wrote", terminal.Safe(path))
	} else {
		fmt.Fprintln(c.out, terminal.Safe(path), "is up to date")
	}
	c.warnIfPluginIsUnusable(path, settings)
	return nil
}

// addPlugin is for --init. The config works without the plugin, so a failure to write it is only a warning.
func (c *command) addPlugin(configDir string) {
	path, err := plugin.AddToProject(configDir)
	if err != nil {
		c.warn(err.Error())
	} else if path != "" {
		fmt.Fprintf(c.out, "Wrote %s, which Ansible turns to if it cannot run the config.\n",
			terminal.Safe(shellwords.Quote(path)))
	}
}

func pluginDir(operand string, settings ansible.Config) (string, error) {
	if operand == ansiblesOwnDir {
		return plugin.HomeDir(settings)
	}
	// The shell leaves a ~ after `=` as it is.
	dir := userfile.ExpandHome(operand)
	if strings.HasPrefix(dir, "~/") {
		return "", errors.New("$HOME is not defined")
	}
	return dir, nil
}

func (c *command) warnIfPluginIsUnusable(path string, settings ansible.Config) {
	found, isFound := plugin.Find(plugin.Name, settings, settings.Get(ansible.PlaybookDir).Text)
	switch {
	case !isFound:
		c.warn("Ansible does not look in that folder when it is started here\n" +
			"in ansible.cfg, under [defaults], add it to inventory_plugins")
	case found.IsOfAnotherRelease:
		c.warn(fmt.Sprintf("Ansible finds %s before %s\nremove that one", found.Path, path))
	}
	if _, err := exec.LookPath("tf-inventory"); err != nil {
		c.warn("the plugin runs tf-inventory, which is not on PATH here\ninstall it there for Ansible")
	}
}
