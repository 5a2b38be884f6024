package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Build compiles the program into dir as a release does, and returns its path.
func Build(dir string) (string, error) {
	binary := filepath.Join(dir, "tf-inventory")
	build := exec.Command("go", "build", "-buildvcs=false", "-trimpath", "-o", binary, ".")
	build.Dir = Root()
	// A release has no cgo. With it, each thread would reserve 8 MiB, which counts against a test's memory cap.
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the binary: %w\n%s", err, output)
	}
	return binary, nil
}
