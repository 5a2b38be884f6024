package cli

import (
	"cmp"
	"errors"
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
func (c *command) findSources(cfg *config.Config) (sources []backend.Source, isList bool) {
	named := cmp.Or(c.state, os.Getenv("TF_INVENTORY_STATE"))
	if named == "" && !cfg.NamesSource() {
		named = cmp.Or(os.Getenv("TF_STATE"), c.projectBesideLink(cfg))
	}
	switch {
	case named != "":
		sources = []backend.Source{sourceAt(named, cfg)}
	case len(cfg.Sources) > 0:
		sources, isList = slices.Clone(cfg.Sources), true
	default:
		sources = []backend.Source{cfg.Source}
	}
	for i := range sources {
		s := &sources[i]
		if !isList || s.StateFile == "" {
			s.Workspace = cmp.Or(c.workspace, s.Workspace)
		}
		isList = isList || strings.Contains(s.ProjectPath+s.Workspace, "*") || strings.Contains(s.StateFile, "*") && !isURL(s.StateFile)
	}
	return sources, isList
}

// projectBesideLink serves `ansible-playbook -i infra/tf-inventory` from a directory that is no project itself.
func (c *command) projectBesideLink(cfg *config.Config) string {
	info, err := os.Lstat(c.Args[0])
	if cfg.Path != "" || err != nil || info.Mode()&os.ModeSymlink == 0 || isProject(".") || !isProject(filepath.Dir(c.Args[0])) {
		return ""
	}
	return filepath.Dir(c.Args[0])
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
