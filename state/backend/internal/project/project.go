// Package project works out a Terraform directory's backend, workspace and encryption keys from its files.
package project

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"tf-inventory/state/backend/internal/settings"
)

// Exists reports whether dir looks like a project.
func Exists(dir string) bool {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".tf") || strings.HasPrefix(entry.Name(), "terraform.tfstate") {
			return true
		}
	}
	return false
}

// SelectedWorkspace returns the workspace that Terraform would use in dir, or "" if none was chosen.
func SelectedWorkspace(dir string) string {
	text, _ := os.ReadFile(filepath.Join(settings.Path(dir, cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")), "environment"))
	return cmp.Or(os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(text)))
}
