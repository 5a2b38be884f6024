package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"tf-inventory/internal/adopt"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/config"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/load"
	"tf-inventory/internal/plugin"
	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/terminal"
	"tf-inventory/inventory/report"
)

// unknownTypesSection returns the lines that make hosts of a state whose only machines are of unknown types, or "".
func unknownTypesSection(built *load.Result) string {
	entries := report.ProposedTypes(built.Inventory)
	if len(built.Inventory.Hosts) > 0 || len(entries) == 0 {
		return ""
	}
	return "\n# These resources look like machines. Remove a type if they are none.\n" +
		"resource_types:\n  " + strings.Join(entries, "\n  ") + "\n"
}

// tryAndWrite writes a config only if it loads and builds.
func (c *command) tryAndWrite(path, text string, project adopt.Project) (*load.Result, error) {
	built, err := tryConfig(path, text, project)
	if err != nil {
		return nil, err
	}
	added := unknownTypesSection(built)
	if added != "" {
		if built, err = tryConfig(path, text+added, project); err != nil {
			return nil, err
		}
	}
	if err := createExecutable(path, text+added, modeOfConfig(path, c.from)); err != nil {
		return nil, fmt.Errorf("%w\nrun --init in a directory that you can write to", err)
	}
	c.warnOf(built.Findings)
	hosts := terminal.Count(len(built.Inventory.Hosts), "host")
	if built.Config.Live {
		hosts += " of the state, and the members that the cloud lists"
	}
	fmt.Fprintf(c.out, "Wrote %s, which gives %s.\n", terminal.Safe(shellwords.Quote(path)), hosts)
	c.addPlugin(filepath.Dir(path))
	c.warnOf(plugin.Check(built.Config, ansible.LoadConfig()).WithCode(finding.ScriptDisabled))
	if added != "" {
		fmt.Fprint(c.out, "\nCheck the end of the config:\n", terminal.SafeLines(added, ""))
	}
	return built, nil
}

func tryConfig(path, text string, project adopt.Project) (*load.Result, error) {
	cfg, err := config.Parse(path, []byte(text))
	if err != nil {
		return nil, err
	}
	cfg.Connection.IsForExport = true // The inventory that it is compared with may be one.
	built, err := load.Build(cfg, project.Sources, project.BySource)
	if err == nil && cfg.Live { // The cloud is not asked here, and it will settle these.
		built.Findings = built.Findings.Without(finding.MembersUnknown, finding.LabelUnknown)
	}
	return built, err
}

func createExecutable(path, text string, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = os.Remove(path)
	}
	return err
}
