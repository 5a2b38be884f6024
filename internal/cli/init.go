package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"tf-inventory/internal/adopt"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/config"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/load"
	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/terminal"
	"tf-inventory/state/backend"
)

func (c *command) initConfig(ctx context.Context) error {
	path := cmp.Or(c.configPath, filepath.Join(c.dirForConfig(), config.DefaultName))
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists already, and --init never overwrites\n"+
			"edit it, or name another file with --config", path)
	}
	location := cmp.Or(c.state, os.Getenv("TF_INVENTORY_STATE"), os.Getenv("TF_STATE"), ".")
	source := load.SourceAt(location, backend.Source{})
	source.Workspace = c.workspace
	project, err := describeSource(source, filepath.Dir(path))
	if err != nil {
		return err
	}
	states, err := load.Project(ctx, c.request(), source)
	if err != nil {
		return err
	}
	c.warnOf(states.Findings)
	project.Sources, project.Workspace = states.Sources, states.Workspace
	project.Connect = c.connect
	if len(c.from) > 0 {
		return c.initFrom(path, project, states)
	}
	return c.initPlain(path, project, states)
}

func (c *command) initPlain(path string, project adopt.Project, states load.States) error {
	settings := ansible.LoadConfig()
	result, err := adopt.Plain(project)
	if err != nil {
		return err
	}
	built, err := c.tryAndWrite(path, result.Text, project)
	if err != nil {
		return err
	}
	c.warnOf(result.Findings)
	if old := adopt.FindOld(project, settings, project.Dir); old != "" {
		again := shellwords.Join([]string{"tf-inventory", "--init", cmp.Or(c.state, "."), "--from", old})
		fmt.Fprintf(c.out, "\nThis project has an inventory. To carry over its names, groups and variables instead:\n"+
			"  rm %s && %s\n", terminal.Safe(shellwords.Quote(path)), terminal.Safe(again))
	}
	return c.printNextSteps(path, built, states)
}

// describeSource spells the source as a config in dir must.
func describeSource(source backend.Source, dir string) (adopt.Project, error) {
	varsDir := ansible.OpenVarsDir(dir)
	project := adopt.Project{
		Dir: dir, SourceKey: "state_file", Location: source.StateFile, BySource: source.IsPattern(),
		SetsUser: varsDir.AnyGroupSets(ansible.User) || ansible.OpenVarsDir(".").AnyGroupSets(ansible.User),
	}
	if dirWithVars(".") != "" && !isSameDir(dir, ".") {
		project.PlaybookDir, _ = relativePath(dir, ".")
	}
	if source.ProjectPath != "" {
		project.SourceKey, project.Location = "project_path", source.ProjectPath
	}
	if project.Location == "-" {
		return project, errors.New(
			"a config cannot read standard input\nname the project's directory or its state file",
		)
	}
	if backend.IsURL(project.Location) {
		address, err := url.Parse(project.Location)
		if err != nil || address.User != nil || address.RawQuery != "" && address.Scheme != "s3" {
			return project, errors.New("the URL may hold credentials, which do not belong in a config\n" +
				"leave them out, and set TF_HTTP_USERNAME and TF_HTTP_PASSWORD")
		}
		return project, nil
	}
	var err error
	project.Location, err = relativePath(dir, project.Location)
	return project, err
}

func relativePath(dir, path string) (string, error) {
	from, fromErr := filepath.Abs(dir)
	to, toErr := filepath.Abs(path)
	relative, err := filepath.Rel(from, to)
	return relative, errors.Join(fromErr, toErr, err)
}

// printNextSteps ends --init with exit code 2 if Ansible would stop at the config.
func (c *command) printNextSteps(path string, built *load.Result, states load.States) error {
	found := slices.Concat(states.Findings, built.Findings)
	if states.IsNew {
		fmt.Fprintln(c.out, "\nAnsible will stop at this config until the first apply.")
		found = found.Without(finding.NeverApplied)
	}
	if len(found.OfLevel(finding.Error)) > 0 {
		fmt.Fprintln(c.out, "\nAnsible will stop at this config. First do what the warnings above say.")
		return errNotMet
	}
	if _, err := exec.LookPath("tf-inventory"); err != nil {
		fmt.Fprintln(c.out, "\nPut tf-inventory on PATH: the file's #! line looks for it there.")
	}
	fmt.Fprintf(c.out, `
Next:
  ansible-inventory -i %s --graph

To leave out -i, put this in ansible.cfg:
  [defaults]
  inventory = %s
`, terminal.Safe(shellwords.Quote(path)), terminal.Safe(path))
	return nil
}
