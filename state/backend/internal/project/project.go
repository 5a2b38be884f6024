// Package project works out a Terraform directory's backend, workspace and encryption keys from its files.
package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tf-inventory/internal/userfile"
	"tf-inventory/state/backend/internal/settings"
)

// Project is a directory in which Terraform or OpenTofu runs. It is safe for concurrent use.
type Project struct {
	Dir, DataDir string
	// Terragrunt is set for a Terragrunt unit.
	Terragrunt bool
	// Tool decides which files count, among other things.
	Tool settings.Tool

	// files are the configuration files in the order in which they take effect.
	files   []string
	record  *record
	entries []fs.DirEntry
}

// Load looks at a directory, which need not hold a project. The binary is the program that the user named, or "".
func Load(dir, binary string) (*Project, error) { return LoadWith(dir, binary, dataDir(dir)) }

// LoadWith is [Load] with a data directory that outranks TF_DATA_DIR.
func LoadWith(dir, binary, dataDir string) (*Project, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("no such directory\ncheck the path; a path in a config starts at the config's directory")
	}
	if err != nil {
		if info, statErr := os.Stat(dir); statErr == nil && !info.IsDir() {
			return nil, errors.New("not a directory\nname a state file with state_file")
		}
		return nil, fmt.Errorf("%w\ncheck that this user may read the directory", err)
	}
	p := &Project{Dir: dir, entries: entries, DataDir: dataDir}
	p.Terragrunt = IsUnit(dir)
	p.record, err = readRecord(filepath.Join(p.DataDir, "terraform.tfstate"))
	if err != nil {
		return nil, err
	}
	p.Tool = p.guessTool(binary)
	p.files = p.configFiles()
	return p, nil
}

func dataDir(dir string) string {
	return userfile.Resolve(dir, cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"))
}

func (p *Project) has(name string) bool {
	compare := func(entry fs.DirEntry, name string) int { return strings.Compare(entry.Name(), name) }
	_, found := slices.BinarySearchFunc(p.entries, name, compare)
	return found
}

// IsProject reports whether a directory holds code, a Terragrunt unit, a local state, or what an init left behind.
func IsProject(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		name := strings.TrimSuffix(entry.Name(), ".json")
		return slices.Contains([]string{".tf", ".tofu", ".terraform"}, filepath.Ext(name)) ||
			strings.HasPrefix(name, "terraform.tfstate") || name == "terragrunt.hcl"
	})
}

// Exists reports whether a pattern should match a directory. It passes over a project of which only leftovers
// remain, such as a backup. It keeps a directory that cannot be read, and a stack that has no units yet, so that
// their states do not go missing unnoticed.
func Exists(dir string) bool {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return false
	}
	p, err := Load(dir, "")
	return err != nil || p.hasOwnFiles() || p.isUngeneratedStack()
}

func (p *Project) hasOwnFiles() bool {
	return len(p.files) > 0 || p.Terragrunt || p.has("terraform.tfstate") || p.has("terraform.tfstate.d") ||
		p.record != nil && p.has(".terraform")
}

// Check returns an error unless the directory holds a project.
func (p *Project) Check() error {
	if p.hasOwnFiles() || p.record != nil {
		return nil
	}
	if p.isUngeneratedStack() {
		return errors.New("the units of this Terragrunt stack have not been generated\n" +
			"run `terragrunt stack generate` in it, and name its units with a pattern that ends in **")
	}
	hint := "name the project's directory or a state file, as the argument or with project_path or state_file"
	for _, entry := range p.entries {
		path := filepath.Join(p.Dir, entry.Name())
		if strings.HasSuffix(path, ".tfstate") || entry.IsDir() && entry.Name()[0] != '.' && Exists(path) {
			hint += fmt.Sprintf("; did you mean %q?", path)
			break
		}
	}
	return errors.New("not a Terraform project: it has no .tf files and no terraform.tfstate\n" + hint)
}

// SelectedWorkspace returns the workspace that `workspace select` chose, or "".
func (p *Project) SelectedWorkspace() (string, error) {
	path := filepath.Join(p.DataDir, "environment")
	if cached := p.cachedSelection(); cached != "" {
		path = cached
	}
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%w\nname the workspace with --workspace", err)
	}
	return strings.TrimSpace(string(text)), nil
}
