// Package testenv finds and starts the real programs that the tests run against.
package testenv

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// startDir is the directory of the package under test. It is kept, because a test may leave it.
var startDir, _ = os.Getwd()

// Root returns the project's directory.
func Root() string {
	for dir := startDir; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil || dir == filepath.Dir(dir) {
			return dir
		}
	}
}

// Isolate keeps this process and its children away from the developer's clouds, credentials and settings.
// Call it from TestMain.
func Isolate() {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		for _, prefix := range []string{
			"AWS_", "YC_", "GOOGLE_", "ARM_", "AZURE_", "CONSUL_", "KUBE", "PG",
			"TF_", "TG_", "ANSIBLE_", "SSH_AUTH_SOCK", "NO_COLOR",
		} {
			if strings.HasPrefix(name, prefix) {
				_ = os.Unsetenv(name)
			}
		}
	}
	for name, value := range map[string]string{
		"AWS_EC2_METADATA_DISABLED":   "true",
		"AWS_CONFIG_FILE":             os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		"YC_METADATA_ADDR":            "127.0.0.1:1",
		"GCE_METADATA_HOST":           "127.0.0.1:1",
		"CHECKPOINT_DISABLE":          "1",
		"LC_ALL":                      "C.UTF-8",
	} {
		_ = os.Setenv(name, value)
	}
}

// Find returns the path of a program, preferring the one that `make test` installed, or "" if there is none.
func Find(name string) string {
	candidates := []string{filepath.Join(Root(), ".tools", "env", "bin", name), name, filepath.Join("/usr/sbin", name)}
	candidates = slices.Insert(candidates, 1, filepath.Join(Root(), ".tools", "servers", "bin", name))
	postgres, _ := filepath.Glob(filepath.Join("/usr/lib/postgresql/*/bin", name))
	for _, candidate := range append(candidates, postgres...) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
}

// Tool returns the path of a program that the test cannot run without.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path := Find(name)
	if path == "" {
		Missing(t, name)
	}
	return path
}

// Missing skips the test for lack of a program and records that for `make test` to report.
// When `make test` runs under CI=true it fails the test instead.
func Missing(t testing.TB, what string) {
	t.Helper()
	if report := os.Getenv("SKIP_REPORT"); report != "" {
		if os.Getenv("CI") == "true" {
			t.Fatalf("%s is not installed, and CI may not skip a test", what)
		}
		if file, err := os.OpenFile(report, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644); err == nil {
			fmt.Fprintf(file, "%s: needs %s\n", t.Name(), what)
			file.Close()
		}
	}
	t.Skipf("%s is not installed", what)
}

// Result is what a finished program left.
type Result struct {
	Stdout, Stderr string
	Exit           int
}

// Try runs a program in dir with extra environment entries and returns its result, whatever its exit code.
func Try(t testing.TB, dir string, env []string, program string, args ...string) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = 10 * time.Second
	var exit *exec.ExitError
	if err := cmd.Run(); err != nil && !errors.As(err, &exit) {
		t.Fatalf("running %s: %v", program, err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Run is Try for a program that must succeed.
func Run(t testing.TB, dir string, env []string, program string, args ...string) Result {
	t.Helper()
	result := Try(t, dir, env, program, args...)
	if result.Exit != 0 {
		t.Fatalf("%s %s: exit %d\n%s%s", program, strings.Join(args, " "), result.Exit, result.Stdout, result.Stderr)
	}
	return result
}

// WriteFiles creates files below dir. One that starts with "#!" is made executable.
func WriteFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	// A program that another test starts meanwhile would hold a script open, and running that would fail as "busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	for name, content := range files {
		path, mode := filepath.Join(dir, name), os.FileMode(0o644)
		if strings.HasPrefix(content, "#!") {
			mode = 0o755
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), mode); err != nil {
			t.Fatal(err)
		}
	}
}
