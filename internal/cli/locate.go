package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tf-inventory/internal/config"
	"tf-inventory/state/backend"
)

// splitArgument files the argument as the config or the state.
func (c *command) splitArgument() error {
	target, flag := &c.state, "--state"
	if c.argument == "" {
		return nil
	} else if config.Is(c.argument) {
		target, flag = &c.configPath, "--config"
	}
	if *target != "" {
		return usageError(errors.New("the argument and " + flag + " name the same kind of thing; give one of them"))
	}
	*target, c.argument = c.argument, ""
	return nil
}

// findConfig returns an empty config if there is none.
func (c *command) findConfig() (*config.Config, error) {
	if err := c.splitArgument(); err != nil {
		return nil, err
	}
	if path := cmp.Or(c.configPath, os.Getenv("TF_INVENTORY_CONFIG")); path != "" {
		return config.Load(path)
	}
	for _, path := range []string{filepath.Join(filepath.Dir(c.Args[0]), config.DefaultName), config.DefaultName} {
		if _, err := os.Lstat(path); err == nil { // a broken link is an error, not a reason to go on without the rules
			return config.Load(path)
		}
	}
	return &config.Config{}, nil
}

// findSources returns where the states are, and whether that is a list even if it has one entry.
func (c *command) findSources(cfg *config.Config) (sources []backend.Source, isList bool, err error) {
	named := cmp.Or(c.state, os.Getenv("TF_INVENTORY_STATE"))
	if named == "" && !cfg.NamesSource() {
		if named = os.Getenv("TF_STATE"); named == "" {
			named = c.projectBesideLink(cfg)
		}
	}
	switch {
	case named != "":
		sources = []backend.Source{sourceAt(named, cfg)}
	case len(cfg.Sources) > 0:
		sources, err = inWorkspace(cfg.Sources, c.workspace)
		return sources, true, err
	default:
		sources = []backend.Source{cfg.Source}
	}
	sources[0].Workspace = cmp.Or(c.workspace, sources[0].Workspace)
	return sources, sources[0].IsPattern(), nil
}

// inWorkspace applies --workspace to a list. Where the list has one project in several workspaces, it picks among
// those entries: otherwise one environment's hosts would get another's source name.
func inWorkspace(sources []backend.Source, workspace string) ([]backend.Source, error) {
	if workspace == "" {
		return sources, nil
	}
	var chosen []backend.Source
	for _, s := range sources {
		var listed []string
		for _, other := range sources {
			if other.ProjectPath == s.ProjectPath && other.StateFile == s.StateFile && !slices.Contains(listed, other.Workspace) {
				listed = append(listed, other.Workspace)
			}
		}
		switch {
		case !s.HasWorkspaces():
		case len(listed) == 1:
			s.Workspace = workspace
		case !slices.Contains(listed, workspace):
			return nil, fmt.Errorf("--workspace: `sources` lists %s in several workspaces, and %q is none of them\nname one of those, or use --state",
				cmp.Or(s.ProjectPath, "one state"), workspace)
		case s.Workspace != workspace:
			continue
		}
		chosen = append(chosen, s)
	}
	return chosen, nil
}

// projectBesideLink serves `ansible-playbook -i infra/tf-inventory` from a directory that is no project itself.
func (c *command) projectBesideLink(cfg *config.Config) string {
	dir := filepath.Dir(c.Args[0])
	info, err := os.Lstat(c.Args[0])
	if cfg.Path != "" || err != nil || info.Mode()&os.ModeSymlink == 0 || !isProject(dir) {
		return ""
	}
	if !isProject(".") {
		return dir
	}
	here, _ := os.Stat(".")
	if there, _ := os.Stat(dir); !os.SameFile(here, there) {
		c.warn(fmt.Sprintf("reading the project in the working directory, not the one that the link is in, %s\n"+
			"to read that one, run from there or put an %s beside the link", dir, config.DefaultName))
	}
	return ""
}

func isProject(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		name := entry.Name()
		return slices.Contains([]string{".tf", ".tofu", ".terraform"}, filepath.Ext(strings.TrimSuffix(name, ".json"))) ||
			strings.HasPrefix(name, "terraform.tfstate") || name == "terragrunt.hcl"
	})
}

func isURL(location string) bool { return strings.Contains(location, "://") }

// sourceAt describes a state that is named outside the config. It keeps only those of the config's settings that
// cannot lead to another state, nor send a password to another server.
func sourceAt(location string, cfg *config.Config) backend.Source {
	s := backend.Source{StateFile: location, BinaryPath: cfg.Source.BinaryPath}
	if strings.Contains(s.BinaryPath, "/") && !filepath.IsAbs(s.BinaryPath) && !strings.HasPrefix(s.BinaryPath, "~") {
		s.BinaryPath, _ = filepath.Abs(filepath.Join(cfg.Source.Dir, s.BinaryPath))
	}
	if info, err := os.Stat(location); err == nil && info.IsDir() {
		s.ProjectPath, s.StateFile, s.Workspace = location, "", cfg.Source.Workspace
	} else if strings.HasPrefix(location, "s3://") && cmp.Or(cfg.Source.BackendType, "s3") == "s3" {
		s.Dir, s.BackendConfig = cfg.Source.Dir, maps.Clone(cfg.Source.BackendConfig)
		delete(s.BackendConfig, "bucket")
		delete(s.BackendConfig, "key")
	}
	return s
}
