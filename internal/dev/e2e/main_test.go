// Package e2e tests the built binary together with the real Ansible, OpenTofu, MinIO and OpenSSH.
package e2e

import (
	"fmt"
	"os"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

// binary is the program under test, built once.
var binary string

func TestMain(m *testing.M) {
	testenv.Isolate()
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) error {
	dir, err := os.MkdirTemp("", "tf-inventory-e2e")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if binary, err = testenv.Build(dir); err != nil {
		return err
	}
	m.Run()
	return nil
}
