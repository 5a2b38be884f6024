package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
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
		return c.initFrom(path, project)
	}
	return c.initPlain(path, project)
}

func (c *command) initPlain(path string, project adopt.Project) error {
	settings := ansible.LoadConfig()
	result, err := adopt.Plain(project)
	if err != nil {
		return err
	}
	if _, err := c.tryAndWrite(path, result.Text, project); err != nil {
		return err
	}
	c.warnOf(result.Findings)
	if old := adopt.FindOld(project, settings, project.Dir); old != "" {
		again := shellwords.Join([]string{"tf-inventory", "--init", cmp.Or(c.state, "."), "--from", old})
		fmt.Fprintf(c.out, "\nThis project has an inventory. To carry over its names, groups and variables instead:\n"+
			"  rm %s && %s\n", terminal.Safe(shellwords.Quote(path)), terminal.Safe(again))
	}
	c.printNextSteps(path)
	return nil
}

// tryAndWrite writes a config only if it loads and builds.
func (c *command) tryAndWrite(path, text string, project adopt.Project) (*load.Result, error) {
	cfg, err := config.Parse(path, []byte(text))
	if err != nil {
		return nil, err
	}
	built, err := load.Build(cfg, project.Sources, project.BySource)
	if err != nil {
		return nil, err
	}
	if err := createExecutable(path, text, modeOfConfig(path, c.from)); err != nil {
		return nil, fmt.Errorf("%w\nrun --init in a directory that you can write to", err)
	}
	hosts := terminal.Count(len(built.Inventory.Hosts), "host")
	if cfg.Live { // The cloud was not asked here.
		hosts += " of the state, and the members that the cloud lists"
		built.Findings = slices.DeleteFunc(built.Findings, func(f finding.Finding) bool {
			return f.Code == finding.MembersUnknown || f.Code == finding.LabelUnknown
		})
	}
	c.warnOf(built.Findings)
	fmt.Fprintf(c.out, "Wrote %s, which gives %s.\n", terminal.Safe(shellwords.Quote(path)), hosts)
	c.addPlugin(filepath.Dir(path))
	return built, nil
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

func (c *command) printNextSteps(path string) {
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
}
