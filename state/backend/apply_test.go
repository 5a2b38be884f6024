package backend_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tf-inventory/internal/dev/testenv"
	"tf-inventory/state/backend"
)

// start runs the tool in the background. The channel yields its error, with its output, when it has ended.
func (c cli) start(args ...string) <-chan error {
	var output bytes.Buffer
	cmd := exec.CommandContext(c.Context(), c.program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.dir, &output, &output, time.Second
	done := make(chan error, 1)
	go func() {
		err := cmd.Run()
		if err != nil {
			err = fmt.Errorf("%w\n%s", err, &output)
		}
		done <- err
	}()
	return done
}

func TestReadingDuringApply(t *testing.T) {
	t.Parallel()
	forEachTool(t, func(t *testing.T, _, program string) {
		const count = 100
		code := func(version int) files {
			return files{
				"main.tf": fmt.Sprintf(
					"resource \"terraform_data\" \"n\" {\ncount = %d\ntriggers_replace = %d\n}",
					count,
					version,
				),
			}
		}
		c := cli{t, program, tree(t, code(1))}
		c.apply()
		testenv.WriteFiles(t, c.dir, code(2))
		done := c.start("apply", "-auto-approve")
		var quiet, warned, failed int
		for len(done) == 0 {
			switch snapshots, err := backend.Read(t.Context(), []source{{Dir: c.dir}}, warnOnLock); {
			case err != nil:
				if failed++; !strings.Contains(err.Error(), "apply") {
					t.Errorf("the error does not mention the apply: %v", err)
				}
			case snapshots[0].Applying != "":
				warned++
			default:
				quiet++
				if got := snapshots[0].State.Resources; len(got) != 1 || len(got[0].Instances) != count {
					t.Fatalf("a halfway state came with no warning: %+v", got)
				}
			}
			time.Sleep(2 * time.Millisecond)
		}
		if err := <-done; err != nil {
			t.Fatalf("the apply failed: %v", err)
		}
		if t.Logf("%d quiet reads, %d with a warning, %d errors", quiet, warned, failed); warned == 0 {
			t.Error("no read saw the apply")
		}
	})
}

func TestLockPolicies(t *testing.T) {
	t.Parallel()
	// The provisioner holds the apply until the test lets it go on.
	const held = `resource "terraform_data" "held" {
		provisioner "local-exec" { command = "touch started; while [ -e hold ]; do sleep 0.05; done" }
	}`
	for backendType, start := range map[string]func(t *testing.T) (body string){
		"local": func(*testing.T) string { return `path = "%s.tfstate"` },
		"s3":    func(t *testing.T) string { body, kept := startS3Backend(t); return body + "\n" + kept },
	} {
		t.Run(backendType, func(t *testing.T) {
			t.Parallel()
			body := start(t)
			forEachTool(t, func(t *testing.T, tool, program string) {
				c := cli{
					t,
					program,
					tree(t, files{"main.tf": block(backendType, fmt.Sprintf(body, tool)) + held, "hold": ""}),
				}
				s := source{Dir: c.dir}
				c.run("init")
				done := c.start("apply", "-auto-approve")
				for !exists(filepath.Join(c.dir, "started")) {
					time.Sleep(20 * time.Millisecond)
					if len(done) > 0 {
						t.Fatalf("the apply ended: %v", <-done)
					}
				}
				got := mustRead(t, options{AllowAbsent: true, OnLock: backend.WarnOnLock}, s)[0].Applying
				if !strings.HasPrefix(got, "an apply is running, started by ") {
					t.Errorf("got %q", got)
				}
				wantError(t, options{OnLock: backend.FailOnLock}, s, "an apply is running", "on_lock")
				time.AfterFunc(200*time.Millisecond, func() { os.Remove(filepath.Join(c.dir, "hold")) })
				if got := mustRead(t, options{}, s)[0]; got.Applying != "" ||
					len(got.State.Resources) != 1 {
					t.Errorf("after waiting got %+v", got)
				}
				if err := <-done; err != nil {
					t.Fatalf("the apply failed: %v", err)
				}
			})
		})
	}
}
