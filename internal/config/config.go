// Package config reads the config file into the settings of the backend and inventory packages.
// Begin with [Parse], and the lists of keys in keys.go.
package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/userfile"
	"tf-inventory/internal/yamldoc"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
	"tf-inventory/state/backend"
)

// DefaultName is the file that is looked for when no config is named.
const DefaultName = "inventory.terraform.yml"

// MaxSize is the largest config, in bytes.
const MaxSize = 4 << 20

// Config is a config file's content. The zero Config stands for having none.
type Config struct {
	Path string
	// DirForNew is where a config would be found, if there is none yet.
	DirForNew string
	// Plugin is the value of that key.
	Plugin string
	// Source is what the top-level keys say. Sources is the `sources` list, completed by them.
	Source  backend.Source
	Sources []backend.Source
	OnLock  backend.LockPolicy
	// Live asks the clouds where the machines are now. Folders are the sources that have no state.
	Live      bool
	Folders   []Folder
	Yandex    Yandex
	Inventory inventory.Config
	// Connection has its directories as paths from the working directory.
	Connection connect.Config
	FirstLine  FirstLine
	// Findings are about keys that have no effect.
	Findings finding.List
	// Allow has the codes of the findings that the user accepts.
	Allow []finding.Code
}

// FirstLine describes the `#!` line, by which the system runs a config.
type FirstLine struct {
	// Shebang is the line, or "" if there is none.
	Shebang string
	// CRLF and Encoded (a byte-order mark, or UTF-16) each keep the system from following it.
	CRLF, Encoded bool
}

// Is reports whether a command-line argument names a config.
func Is(path string) bool {
	if backend.IsURL(path) {
		return false
	}
	info, err := os.Stat(path)
	if ext := strings.ToLower(filepath.Ext(path)); ext == ".yml" || ext == ".yaml" {
		return err != nil || !info.IsDir()
	}
	if err != nil || !info.Mode().IsRegular() { // a look into a pipe would use up its data
		return false
	}
	start, _ := userfile.ReadAtMost(path, 8)
	return bytes.HasPrefix(userfile.UTF8(start), []byte("#!"))
}

// LooksLikeOne reports whether a file's content has a #! line or one of a config's keys, even if it has faults.
func LooksLikeOne(content []byte) bool {
	keys := keysOf((&reader{config: &Config{}}).topLevel())
	for line := range strings.Lines(string(userfile.UTF8(content))) {
		key, _, hasKey := strings.Cut(line, ":")
		if strings.HasPrefix(line, "#!") || hasKey && slices.Contains(keys, key) {
			return true
		}
	}
	return false
}

// Load reads a config file.
func Load(path string) (*Config, error) {
	data, err := userfile.ReadWhole(path, MaxSize)
	if pathErr, failed := errors.AsType[*fs.PathError](err); failed {
		return nil, fmt.Errorf("%s: cannot read the config: %w\ncheck the path, or write a config with --init",
			path, pathErr.Err)
	}
	if errors.Is(err, userfile.ErrTooLarge) {
		return nil, fmt.Errorf("%s: the config is larger than the limit of %d MiB\n"+
			"if this is a state, name it with --state", path, MaxSize>>20)
	}
	return Parse(path, data)
}

// Parse reads the content of the config at path.
func Parse(path string, data []byte) (*Config, error) {
	text := userfile.UTF8(data)
	c := &Config{Path: path, Source: backend.Source{Dir: filepath.Dir(path)}, FirstLine: firstLine(data, text)}
	root, err := yamldoc.Parse(text)
	if errors.Is(err, yamldoc.ErrLimit) {
		return nil, fmt.Errorf("%s: %w\nmove large values into group_vars", path, err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: invalid YAML: %w\n%s", path, err, yamlHint)
	}
	r := &reader{config: c}
	if root != nil {
		r.plugin = scalarAt(root, "plugin")
		r.fields(value{root, ""}, r.topLevel())
	}
	r.combineSources()
	if r.isForCloudTerraform() {
		r.adaptToCloudTerraform()
	}
	r.takeBackendFromAWX()
	if c.FirstLine.Shebang != "" && r.plugin == "" {
		r.faults = append(r.faults, fmt.Errorf("%s:1: a config with a #! line needs the line `plugin: tf-inventory`\n"+
			"without it, Ansible takes the file for a list of hosts whenever it cannot run it", path))
	}
	if len(r.faults) > 0 {
		return nil, errors.Join(r.faults...)
	}
	c.Plugin = r.plugin
	c.Connection.Path, c.Connection.Dir = path, c.Source.Dir
	c.Inventory.RulesForExcluded = c.Connection.Bastion != nil
	return c, nil
}

const yamlHint = `indent with spaces; put an expression in double quotes if it starts with one of {["'*&!, ` +
	`holds ": ", or has a bracket or a comma inside [...] or {...}`

// firstLine takes a file's bytes and their text.
func firstLine(data, text []byte) FirstLine {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	if !bytes.HasPrefix(line, []byte("#!")) {
		return FirstLine{}
	}
	return FirstLine{
		Shebang: strings.TrimSpace(string(line)),
		CRLF:    bytes.HasSuffix(line, []byte("\r")),
		Encoded: !bytes.HasPrefix(data, []byte("#!")),
	}
}

// ApplyAllow silences the findings that `allow` names, and tells how to allow each other error. Call it once for each.
func (c *Config) ApplyAllow(findings finding.List) finding.List {
	return findings.WithAllowed(c.Allow, cmp.Or(c.Path, filepath.Join(c.DirForNew, DefaultName)))
}

// NamesSource reports whether the config says where the state is.
func (c *Config) NamesSource() bool {
	s := c.Source
	namesBackend := s.BackendType != "" || len(s.BackendConfig)+len(s.BackendConfigFiles) > 0
	return len(c.Sources) > 0 || s.ProjectPath != "" || s.StateFile != "" || namesBackend
}
