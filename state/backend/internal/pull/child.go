// Package pull reads a state by running `state pull` of Terraform, OpenTofu or Terragrunt.
package pull

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"tf-inventory/state/backend/internal/redact"
	"tf-inventory/state/backend/internal/store"
)

// MaxChildren is how many programs run at a time.
const MaxChildren = 8

const (
	maxChatter   = 1 << 20
	maxShown     = 30
	stopPatience = time.Second
)

// Runner limits the number of children and owns their scratch directories.
type Runner struct {
	slots   *semaphore.Weighted
	mu      sync.Mutex
	scratch []string
}

// NewRunner returns a Runner, which must be closed.
func NewRunner() *Runner { return &Runner{slots: semaphore.NewWeighted(MaxChildren)} }

// Close removes the scratch directories. No child may be running.
func (r *Runner) Close() {
	for _, dir := range r.scratch {
		_ = os.RemoveAll(dir)
	}
}

// newScratch makes a directory that only this user can enter, with the given files.
func (r *Runner) newScratch(files map[string][]byte) (string, error) {
	dir, err := os.MkdirTemp("", "tf-inventory-")
	if err == nil {
		r.mu.Lock()
		r.scratch = append(r.scratch, dir)
		r.mu.Unlock()
		dir, err = filepath.Abs(dir)
	}
	for name, content := range files {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), content, 0o600)
		}
	}
	if err != nil {
		return "", fmt.Errorf("making a scratch directory: %w\nset TMPDIR to a directory that this user may write to", err)
	}
	return dir, nil
}

// command is a program with the place in which it runs.
type command struct {
	runner  *Runner
	program string
	dir     string
	env     []string
	secrets []string
}

func (c command) with(env ...string) command {
	c.env = slices.Concat(c.env, env)
	return c
}

func environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		// Logs hold states, and arguments such as -force-copy would make init write.
		return strings.HasPrefix(entry, "TF_LOG") || strings.HasPrefix(entry, "TF_CLI_ARGS") || strings.HasPrefix(entry, "TF_WORKSPACE=")
	})
	return append(env, "TF_IN_AUTOMATION=1", "TF_INPUT=0", "TF_CLI_ARGS=-no-color", "CHECKPOINT_DISABLE=1",
		"PG_SKIP_SCHEMA_CREATION=true", "PG_SKIP_TABLE_CREATION=true", "PG_SKIP_INDEX_CREATION=true")
}

// boundedBuffer drops what goes over its limit, and then calls full.
type boundedBuffer struct {
	data  []byte
	limit int64
	full  func()
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if int64(len(b.data)+len(p)) > b.limit {
		b.limit = 0
		b.full()
	} else {
		b.data = append(b.data, p...)
	}
	return len(p), nil
}

// run returns the standard output, which is never shown since it may be a state.
func (c command) run(ctx context.Context, limit int64, args ...string) ([]byte, error) {
	if err := c.runner.slots.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer c.runner.slots.Release(1)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stdout := &boundedBuffer{limit: limit, full: func() { cancel(store.TooLarge(limit)) }}
	stderr := &boundedBuffer{limit: maxChatter, full: func() {}}
	cmd := exec.CommandContext(ctx, c.program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.dir, stdout, stderr, stopPatience
	cmd.Env = append(environment(), c.env...)
	if dir, err := filepath.Abs(c.dir); err == nil {
		cmd.Env = append(cmd.Env, "PWD="+dir)
	}
	err := runInterruptibly(ctx, cmd)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return stdout.data, nil
	}
	words := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg[0] == '-' })
	return nil, &childError{filepath.Base(c.program) + " " + strings.Join(words, " "), err, c.clean(stderr.data)}
}

// clean makes a child's standard error fit to show.
func (c command) clean(stderr []byte) string {
	secrets := slices.Clone(c.secrets)
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); redact.IsSecretName(name) || name == "TF_ENCRYPTION" {
			secrets = append(secrets, value)
		}
	}
	stderr = regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]|[│╷╵]`).ReplaceAll(bytes.ToValidUTF8(stderr, nil), nil)
	// A diagnostic quotes the lines of the configuration, and the values in them, up to the next blank line.
	stderr = regexp.MustCompile(`(?m)^[ \t]*\d+:( .*)?\n([ \t]*\S.*\n)*`).ReplaceAll(append(stderr, '\n'), nil)
	var lines []string
	for line := range strings.Lines(redact.Text(string(stderr), secrets)) {
		if line = strings.TrimSpace(redact.Printable(line)); line != "" {
			lines = append(lines, fmt.Sprintf("  %.400s", line))
		}
	}
	if len(lines) > maxShown {
		lines = slices.Replace(lines, maxShown/2, len(lines)-maxShown/2, "  ...")
	}
	return strings.Join(lines, "\n")
}

type childError struct {
	command string
	err     error
	stderr  string
}

func (e *childError) Error() string {
	return fmt.Sprintf("`%s` failed: %v\n%s\nmend that, or pipe the state in and name - as the source",
		e.command, e.err, cmp.Or(e.stderr, "  (it printed no error)"))
}

// needsInit reports whether a child failed for lack of providers, modules or a fresh init.
func needsInit(err error) bool {
	child, ok := errors.AsType[*childError](err)
	return ok && regexp.MustCompile(`(terraform|tofu)\s+init|not installed|lock file`).MatchString(child.stderr)
}

// findProgram returns the user's program, or else the first of the names that is on PATH.
func findProgram(binary string, names ...string) (string, error) {
	if binary != "" {
		names = []string{binary}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return filepath.Abs(path)
		}
	}
	if binary != "" {
		return "", fmt.Errorf("binary_path %q is not a program that can be run\ncheck the path and its permissions", binary)
	}
	return "", fmt.Errorf("this state is read through `state pull`, but there is no %s on PATH\ninstall it, or name it with binary_path", strings.Join(names, " or "))
}
