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

	"tf-inventory/internal/config"
	"tf-inventory/internal/load"
	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/starter"
	"tf-inventory/internal/terminal"
	"tf-inventory/inventory"
	"tf-inventory/state/backend"
)

func (c *command) initConfig(ctx context.Context) error {
	path := cmp.Or(c.configPath, config.DefaultName)
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists already, and --init never overwrites\nedit it, or name another file with --config", path)
	}
	source := load.SourceAt(cmp.Or(c.state, os.Getenv("TF_INVENTORY_STATE"), os.Getenv("TF_STATE"), "."), backend.Source{})
	source.Workspace = c.workspace
	project, err := describeSource(source, filepath.Dir(path))
	if err != nil {
		return err
	}
	states, err := load.Project(ctx, c.request(), source)
	if err != nil {
		return err
	}
	var l load.Result
	project.Outputs, project.Connect = states.Sources[0].State.Outputs, c.connect
	if project.Inventory, err = buildWith(inventory.Config{}, states.Sources); err != nil {
		return err
	}
	text := starter.Config(project)
	cfg, err := config.Parse(path, []byte(text))
	if err == nil {
		l.Inventory, err = buildWith(cfg.Inventory, states.Sources)
	}
	if err != nil {
		return err
	}
	if err := createExecutable(path, text); err != nil {
		return fmt.Errorf("%w\nrun --init in a directory that you can write to", err)
	}
	c.warnOf(states.Warnings, l.Warnings)
	c.printNextSteps(path, len(l.Hosts))
	return nil
}

func buildWith(settings inventory.Config, sources []inventory.Source) (*inventory.Inventory, error) {
	builder, err := inventory.Compile(settings)
	if err != nil {
		return nil, err
	}
	return builder.Build(sources...)
}

// describeSource spells the source as a config in dir must.
func describeSource(source backend.Source, dir string) (starter.Project, error) {
	project := starter.Project{SourceKey: "state_file", Location: source.StateFile, Workspace: source.Workspace}
	if source.ProjectPath != "" {
		project.SourceKey, project.Location = "project_path", source.ProjectPath
	}
	if project.Location == "-" {
		return project, errors.New("a config cannot read standard input\nname the project's directory or its state file")
	}
	if backend.IsURL(project.Location) {
		if address, err := url.Parse(project.Location); err != nil || address.User != nil || address.RawQuery != "" && address.Scheme != "s3" {
			return project, errors.New("the URL may hold credentials, which do not belong in a config\nleave them out, and set TF_HTTP_USERNAME and TF_HTTP_PASSWORD")
		}
		return project, nil
	}
	from, fromErr := filepath.Abs(dir)
	to, toErr := filepath.Abs(project.Location)
	relative, err := filepath.Rel(from, to)
	project.Location = relative
	return project, errors.Join(fromErr, toErr, err)
}

func createExecutable(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fs.FileMode(0o755))
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}

func (c *command) printNextSteps(path string, hosts int) {
	quoted := terminal.Safe(shellwords.Quote(path))
	fmt.Fprintf(c.out, "Wrote %s, which gives %s.\n", quoted, terminal.Count(hosts, "host"))
	if _, err := exec.LookPath("tf-inventory"); err != nil {
		fmt.Fprintln(c.out, "Put tf-inventory on PATH: the file's #! line looks for it there.")
	}
	fmt.Fprintf(c.out, `
Next:
  ansible-inventory -i %s --graph

In ansible.cfg, so that a failed inventory stops the run:
  [defaults]
  inventory = %s

  [inventory]
  any_unparsed_is_failed = true
`, quoted, terminal.Safe(path))
}
