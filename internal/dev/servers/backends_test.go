//go:build servers

package servers

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tf-inventory/internal/dev/testenv"
)

// code has one host for each workspace. With -var hold=true its apply goes on for as long as the file "held" is there.
const code = `
	variable "hold" { default = false }
	resource "terraform_data" "padding" { triggers_replace = file("padding") }
	resource "terraform_data" "hold" {
		count = var.hold ? 1 : 0
		provisioner "local-exec" { command = "touch held; while [ -e held ]; do sleep 0.1; done" }
	}
	output "hosts" { value = { "web-${terraform.workspace}" = "127.0.0.${length(terraform.workspace)}" } }`

// inventoryConfig leaves out the facts, since those of a file name no workspace.
const inventoryConfig = "output_hosts: [{output: hosts}]\nfacts: []\ndefault_groups: []\n"

// project is a directory with code for a store.
type project struct {
	*testing.T
	store
	dir string
}

func newProject(t *testing.T, s store, place string) project {
	// This much does not fit into one of Consul's values, even when it is compressed.
	padding := make([]byte, 600<<10)
	_, _ = rand.Read(padding)
	p := project{t, s, t.TempDir()}
	settings := strings.ReplaceAll(s.settings, "PLACE", place)
	testenv.WriteFiles(t, p.dir, files{
		"main.tf": fmt.Sprintf("terraform {\nbackend %q {\n%s\n}\n}\n%s", s.backend, settings, code),
		"padding": base64.StdEncoding.EncodeToString(padding), "warn.yml": inventoryConfig + "on_lock: warn",
		"wait.yml": inventoryConfig, "fail.yml": inventoryConfig + "on_lock: fail",
	})
	return p
}

func (p project) tofu(args ...string) string {
	p.Helper()
	return testenv.Run(p, p.dir, p.env, tool(p.T, "tofu"), args...).Stdout
}

func (p project) list(args ...string) testenv.Result {
	p.Helper()
	return run(p.T, p.dir, p.env, append([]string{"--config", "warn.yml", "--list"}, args...)...)
}

// wantSameAsPull compares what a read gives with what the pulled state of the selected workspace gives.
func (p project) wantSameAsPull(got testenv.Result, host string) {
	p.Helper()
	testenv.WriteFiles(p, p.dir, files{"pulled.json": p.tofu("state", "pull")})
	want := p.list("--state", "pulled.json")
	wantResult(p.T, got, 0, host)
	if got.Stdout != want.Stdout {
		p.Errorf("got  %s\nwant %s", got.Stdout, want.Stdout)
	}
}

// holdLock starts an apply, and returns what lets it end.
func (p project) holdLock() (release func()) {
	apply := exec.CommandContext(p.Context(), tool(p.T, "tofu"), "apply", "-auto-approve", "-var", "hold=true")
	apply.Dir, apply.Env = p.dir, append(os.Environ(), p.env...)
	if err := apply.Start(); err != nil {
		p.Fatal(err)
	}
	held := filepath.Join(p.dir, "held")
	for giveUp := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if _, err := os.Stat(held); err == nil {
			break
		} else if time.Now().After(giveUp) {
			p.Fatal("the apply did not start")
		}
	}
	return func() {
		_ = os.Remove(held)
		if err := apply.Wait(); err != nil {
			p.Error(err)
		}
	}
}

func TestBackends(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T) store{
		"pg": startPostgres, "gcs": startGCS, "s3 with DynamoDB": startS3, "kubernetes": startKubernetes,
		"consul": startConsul(""), "consul with gzip": startConsul("gzip = true"),
		"azurerm":          startAzurite("ARM_ACCESS_KEY", base64.StdEncoding.EncodeToString([]byte(azureKey))),
		"azurerm with SAS": startAzurite("ARM_SAS_TOKEN", accountSAS()),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t)
			p, fresh := newProject(t, s, "app"), newProject(t, s, "app")
			p.tofu("init")
			p.tofu("apply", "-auto-approve")
			p.wantSameAsPull(p.list(), "web-default")
			p.wantSameAsPull(fresh.list(), "web-default")
			p.tofu("workspace", "new", "qa")
			p.tofu("apply", "-auto-approve")
			p.wantSameAsPull(p.list(), "web-qa")
			p.wantSameAsPull(fresh.list("--workspace", "qa"), "web-qa")

			before := s.contents()
			wantResult(t, fresh.list("--workspace", "*"), 0, "web-default", "web-qa")
			wantResult(t, fresh.list("--workspace", "typo"), 1, "typo")
			wantResult(t, newProject(t, s, "absent").list(), 1, "absent")
			wantResult(t, fresh.list("--max-state-size", "100000"), 1, "--max-state-size")
			if after := s.contents(); after != before {
				t.Errorf("reading changed the store from\n%.2000s\nto\n%.2000s", before, after)
			}
			checkLock(t, p)
			if s.wrongLogin != "" {
				fresh.env = append(fresh.env, s.wrongLogin)
				denied := fresh.list()
				wantResult(t, denied, 1, "check")
				if strings.Contains(denied.Stderr, wrongSecret) {
					t.Errorf("the credential is shown: %s", denied.Stderr)
				}
			}
		})
	}
}

// checkLock needs the workspace qa to be selected.
func checkLock(t *testing.T, p project) {
	release := p.holdLock()
	wantResult(t, p.list(), 0, "web-qa", "is running")
	wantResult(t, p.list("--config", "fail.yml"), 1, "is running")
	wantResult(t, p.list("--config", "wait.yml", "--timeout", "2s"), 1, "has not ended")
	wantResult(t, p.list("--config", "fail.yml", "--workspace", "default"), 0, "web-default")
	release()
	wantResult(t, p.list("--config", "fail.yml"), 0, "web-qa")
}
