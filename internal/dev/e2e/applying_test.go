package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"sync/atomic"
	"testing"
)

// httpBackend returns a block for a server that has no lock, and that stores no state while isFull is set.
func httpBackend(t *testing.T, isFull *atomic.Bool) string {
	var mutex sync.Mutex
	var stored []byte
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		switch {
		case r.Method == http.MethodGet:
			_, _ = w.Write(stored)
		case isFull.Load():
			w.WriteHeader(http.StatusForbidden)
		default:
			stored, _ = io.ReadAll(r.Body)
		}
	}))
	t.Cleanup(server.Close)
	return fmt.Sprintf("terraform {\n backend \"http\" { address = %q }\n}\n", server.URL)
}

func TestAProvisionerDoesNotWaitForItsOwnApply(t *testing.T) {
	t.Parallel()
	const code = `resource "terraform_data" "a" {
		provisioner "local-exec" { command = "tf-inventory --list --timeout 1h" }
	}`
	for name, c := range map[string]struct{ block, lock string }{
		"with a lock":       {"", "-lock=true"},
		"with the lock off": {"", "-lock=false"},
		"with none":         {httpBackend(t, new(atomic.Bool)), "-lock=true"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			s.installTerraform()
			s.write("main.tf", c.block+code)
			s.run("terraform", "init")
			apply := s.try("terraform", "apply", "-auto-approve", c.lock)
			s.contains(oneLine(apply.Stderr), "exit status 1", "runs inside it", "TF_INVENTORY_RESOURCES")
		})
	}
}

func TestAScriptThatIsNamedLikeTerraformIsNoApply(t *testing.T) {
	s := newSandbox(t)
	s.write("terraform.tfstate", `{"version": 4, "serial": 4, "lineage": "x", "resources": []}`)
	s.write("terraform.sh", "#!/bin/sh\ntf-inventory --list && echo done\n")
	s.must(os.Chmod(s.path("terraform.sh"), 0o755))
	s.link("terraform.sh", s.path("terraform.sh"))
	s.contains(s.run("terraform.sh", "apply"), "done")
}

func TestAStateThatAnApplyCouldNotSave(t *testing.T) {
	s := newSandbox(t)
	s.installTerraform()
	var isFull atomic.Bool
	s.write("main.tf", httpBackend(t, &isFull)+`resource "terraform_data" "a" {}`)
	s.run("terraform", "init")
	s.run("terraform", "apply", "-auto-approve")
	isFull.Store(true)
	s.try("terraform", "apply", "-auto-approve", "-replace=terraform_data.a")
	s.contains(s.try("tf-inventory", "--list").Stderr, "state push errored.tfstate")

	isFull.Store(false)
	s.run("terraform", "state", "push", "errored.tfstate")
	s.lacks(s.try("tf-inventory", "--list").Stderr, "errored.tfstate")
}
