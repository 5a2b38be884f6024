package project

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
)

// IsUnit reports whether a directory is a Terragrunt unit.
func IsUnit(dir string) bool {
	for _, name := range []string{"terragrunt.hcl", "terragrunt.hcl.json"} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return true
		}
	}
	return false
}

// isUngeneratedStack reports whether the directory is a Terragrunt stack whose units are not there to be found.
func (p *Project) isUngeneratedStack() bool {
	const stackFile = "terragrunt.stack.hcl"
	if !p.has(stackFile) || p.has(".terragrunt-stack") {
		return false
	}
	// This option puts the units beside the file instead.
	text, _ := os.ReadFile(filepath.Join(p.Dir, stackFile))
	return !bytes.Contains(text, []byte("no_dot_terragrunt_stack"))
}

// TerragruntCache returns the unit's own cache, or "" if it has none.
func (p *Project) TerragruntCache() string {
	cache := filepath.Join(p.Dir, ".terragrunt-cache")
	if _, err := os.Stat(cache); err != nil || !p.Terragrunt {
		return ""
	}
	return cache
}

// cachedSelection finds the newest workspace selection that was made through Terragrunt.
func (p *Project) cachedSelection() (path string) {
	var newest fs.FileInfo
	for _, dir := range InitialisedBelow(p.TerragruntCache()) {
		candidate := filepath.Join(dir, ".terraform", "environment")
		if info, err := os.Stat(candidate); err == nil && (newest == nil || info.ModTime().After(newest.ModTime())) {
			path, newest = candidate, info
		}
	}
	return path
}

// InitialisedBelow lists the directories of a Terragrunt cache in which Terraform has run.
func InitialisedBelow(cache string) []string {
	var dirs []string
	_ = filepath.WalkDir(cache, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil
		}
		if entry.Name() == ".git" {
			return fs.SkipDir
		}
		if _, err := os.Stat(filepath.Join(path, ".terraform")); err == nil {
			dirs = append(dirs, path)
			return fs.SkipDir
		}
		return nil
	})
	return dirs
}
