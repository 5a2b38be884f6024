package backend_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tf-inventory/state/backend"
)

// stubborn is a script that ignores interrupts and leaves the work to a child, whose id it writes beside itself.
const stubborn = "#!/bin/sh\ntrap '' INT HUP\nsleep 60 &\necho $! >\"$0.new\"; mv \"$0.new\" \"$0.pid\"\nwait\n"

func eventually(t *testing.T, what string, isTrue func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(10 * time.Second); !isTrue(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("it never came to pass that %s", what)
		}
	}
}

// awaitStubborn waits for a stubborn script to start, and returns a function that waits for its child to end.
func awaitStubborn(t *testing.T, script string) (awaitEnd func()) {
	var pid []byte
	eventually(t, "the program started", func() bool {
		pid, _ = os.ReadFile(script + ".pid")
		return len(pid) > 0
	})
	return func() {
		eventually(t, "the program's child ended", func() bool {
			stat, err := os.ReadFile("/proc/" + strings.TrimSpace(string(pid)) + "/stat")
			return err != nil || strings.Contains(string(stat), ") Z ")
		})
	}
}

func isEmpty(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && len(entries) == 0
}

func TestCancellingLeavesNothingBehind(t *testing.T) {
	const program = ".terraform.d/plugins/terraform-credentials-slow"
	const s3 = `{"bucket":"b","key":"k","endpoint":"http://127.0.0.1:1",
		"sts_endpoint":"http://127.0.0.1:1","profile":%q}`
	for name, s := range map[string]source{
		"state pull": {BackendType: "oss", BinaryPath: program, BackendConfig: config(`{"secret_key":%q}`, secret)},
		"credentials helper": {
			BackendType:   "cloud",
			BackendConfig: config(`{"hostname":"127.0.0.1:1","organization":"o","workspaces":{"name":"w"}}`),
		},
		"credential_process":           {BackendType: "s3", BackendConfig: config(s3, "process")},
		"credential_process of a role": {BackendType: "s3", BackendConfig: config(s3, "role")},
	} {
		t.Run(name, func(t *testing.T) {
			if terminal, err := os.Open("/dev/tty"); err == nil && s.BackendType == "s3" {
				terminal.Close()
				t.Skip("with a terminal, the program stays in the terminal's process group")
			}
			s.Dir = tree(t, files{
				program: stubborn, ".terraformrc": `credentials_helper "slow" {}`,
				"conf": "[profile process]\ncredential_process=$HOME/" + program + "\n" +
					"[profile role]\nsource_profile=process\nrole_arn=arn:aws:iam::123456789012:role/r\n",
			})
			scratch := t.TempDir()
			setenv(t, files{"HOME": s.Dir, "AWS_CONFIG_FILE": s.Dir + "/conf", "TMPDIR": scratch})
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			result := make(chan error, 1)
			go func() {
				_, err := backend.Read(ctx, []source{s}, options{})
				result <- err
			}()
			awaitEnd := awaitStubborn(t, filepath.Join(s.Dir, program))
			cancel()
			if err := <-result; !errors.Is(err, context.Canceled) || !isEmpty(scratch) {
				t.Errorf("got %v, and the scratch directory is empty: %v", err, isEmpty(scratch))
			}
			awaitEnd()
		})
	}
}

func TestBeingKilledLeavesNothingBehind(t *testing.T) {
	if dir := os.Getenv("PROJECT_OF_VICTIM"); dir != "" {
		t.Setenv("TMPDIR", dir+"/scratch")
		mustRead(t, options{}, source{Dir: dir, BinaryPath: "./tool"})
		return
	}
	dir := tree(t, files{"tool": stubborn, "main.tf": block("oss", fmt.Sprintf("secret_key = %q", secret))})
	scratch := dir + "/scratch"
	victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), "PROJECT_OF_VICTIM="+dir, "TMPDIR="+dir)
	if err := errors.Join(os.Mkdir(scratch, 0o700), victim.Start()); err != nil {
		t.Fatal(err)
	}
	awaitEnd := awaitStubborn(t, dir+"/tool")
	if isEmpty(scratch) {
		t.Error("there was nothing to clean up")
	}
	_ = victim.Process.Kill()
	_ = victim.Wait()
	awaitEnd()
	eventually(t, "the scratch directory was removed", func() bool { return isEmpty(scratch) })
}
