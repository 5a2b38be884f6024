package testenv

import (
	"fmt"
	"os/exec"
	"path/filepath"
)

// Build compiles the program into dir, and returns its path.
func Build(dir string) (string, error) {
	binary := filepath.Join(dir, "tf-inventory")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", binary, ".")
	build.Dir = Root()
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the binary: %w\n%s", err, output)
	}
	return binary, nil
}
