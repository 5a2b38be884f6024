package pull

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"tf-inventory/state/backend/internal/store"
)

// mirrorProject makes a directory below scratch from which relative paths lead where they do from the project. That
// serves a key provider's command, its arguments and the files that it reads, none of which can be told from other
// text. The directory and the given number of its ancestors are filled with links.
func mirrorProject(scratch, projectDir string, ancestors int) (string, error) {
	originals := []string{store.PhysicalPath(projectDir)}
	for range ancestors {
		top := originals[len(originals)-1]
		if parent := filepath.Dir(top); parent != top {
			originals = append(originals, parent)
		}
	}
	mirror := scratch
	for i := len(originals) - 1; i > 0; i-- {
		below := filepath.Base(originals[i-1])
		linkEntries(originals[i], mirror, func(name string) bool { return name == below })
		mirror = filepath.Join(mirror, below)
		if err := os.Mkdir(mirror, 0o700); err != nil {
			return "", fmt.Errorf("making a scratch directory: %w\ncheck TMPDIR", err)
		}
	}
	linkEntries(originals[0], mirror, isTerraformFile)
	return mirror, nil
}

// linkEntries passes over what it cannot link. A command that needs such a file fails, and says so.
func linkEntries(from, to string, skip func(name string) bool) {
	entries, _ := os.ReadDir(from)
	for _, entry := range entries {
		if !skip(entry.Name()) {
			_ = os.Symlink(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()))
		}
	}
}

// isTerraformFile reports whether Terraform would load a file of this name, or write to it.
func isTerraformFile(name string) bool {
	switch filepath.Ext(strings.TrimSuffix(name, ".json")) {
	case ".tf", ".tofu", ".tfvars", ".tfbackend", ".tfstate", ".hcl":
		return true
	}
	return strings.HasPrefix(name, ".terraform") || strings.HasPrefix(name, "terraform.tfstate") || name == "crash.log"
}

// levelsUp returns the longest run of ".." elements in a text.
func levelsUp(text string) int {
	levels := 0
	for _, run := range regexp.MustCompile(`(\.\./?)+`).FindAllString(text, -1) {
		levels = max(levels, strings.Count(run, ".."))
	}
	return levels
}
