package pull

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/child"
	"tf-inventory/state/backend/internal/store"
)

const (
	// maxOutput limits the output of a command that prints no state.
	maxOutput = 1 << 20
	// maxShownLines limits how much of a failed command's standard error a message shows.
	maxShownLines = 30
)

// command is a program with the directory and the extra environment in which it runs.
type command struct {
	runner  *child.Runner
	program string
	dir     string
	env     []string
	// secrets are masked in what the program printed.
	secrets []string
	// selected is a workspace that the data directory has selected and that a Terragrunt hook selects again, or "".
	selected string
	// forced is a workspace that a Terragrunt unit gives to `state pull` whatever we ask for, or "".
	forced string
}

func (c command) withEnv(env ...string) command {
	c.env = slices.Concat(c.env, env)
	return c
}

func (c command) environment() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		// Logs hold states, and arguments such as -force-copy would make init write.
		return strings.HasPrefix(entry, "TF_LOG") || strings.HasPrefix(entry, "TF_CLI_ARGS") ||
			strings.HasPrefix(entry, "TF_WORKSPACE=")
	})
	own := []string{
		"TF_IN_AUTOMATION=1", "TF_INPUT=0", "TF_CLI_ARGS=-no-color", "CHECKPOINT_DISABLE=1",
		"PG_SKIP_SCHEMA_CREATION=true", "PG_SKIP_TABLE_CREATION=true", "PG_SKIP_INDEX_CREATION=true",
		"PWD=" + store.AbsolutePath(c.dir),
	}
	return slices.Concat(inherited, own, c.env)
}

// run returns the standard output, which is never shown since it may be a state.
func (c command) run(ctx context.Context, limit int64, args ...string) ([]byte, error) {
	output, err := c.runner.Run(ctx, child.Command{
		Program: c.program, Args: args, Dir: c.dir, Env: c.environment(),
		ReadOutput: func(stdout io.Reader) ([]byte, error) { return store.ReadStream(stdout, -1, limit) },
	})
	failure, failed := errors.AsType[*child.Failure](err)
	if !failed {
		return output, err
	}
	words := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg[0] == '-' })
	name := filepath.Base(c.program) + " " + strings.Join(words, " ")
	return nil, &commandError{command: name, err: failure.Err, stderr: c.makeShowable(failure.Stderr)}
}

// makeShowable takes the colours, the secrets and the quoted configuration out of a standard error, and shortens it.
func (c command) makeShowable(stderr []byte) string {
	secrets := slices.Clone(c.secrets)
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if web.IsSecretName(name) || name == "TF_ENCRYPTION" {
			secrets = append(secrets, value)
		}
	}
	stderr = regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]|[│╷╵]`).ReplaceAll(bytes.ToValidUTF8(stderr, nil), nil)
	// A diagnostic quotes the lines of the configuration, and the values in them, up to the next blank line.
	stderr = regexp.MustCompile(`(?m)^[ \t]*\d+:( .*)?\n([ \t]*\S.*\n)*`).ReplaceAll(append(stderr, '\n'), nil)
	var lines []string
	for line := range strings.Lines(web.RedactText(string(stderr), secrets)) {
		line = strings.TrimSpace(web.Printable(line))
		if line != "" {
			lines = append(lines, fmt.Sprintf("  %.400s", line))
		}
	}
	if len(lines) > maxShownLines {
		lines = slices.Replace(lines, maxShownLines/2, len(lines)-maxShownLines/2, "  ...")
	}
	return strings.Join(lines, "\n")
}

type commandError struct {
	command string
	err     error
	stderr  string
}

func (e *commandError) Error() string {
	return fmt.Sprintf("`%s` failed: %v\n%s\nmend that, or pipe the state in and name - as the source",
		e.command, e.err, cmp.Or(e.stderr, "  (it printed no error)"))
}

// needsInit reports whether a command failed for lack of providers, modules or a fresh init.
func needsInit(err error) bool {
	failed, ok := errors.AsType[*commandError](err)
	return ok && regexp.MustCompile(`(terraform|tofu)\s+init|not installed|lock file`).MatchString(failed.stderr)
}

// writeFiles puts files that only this user can read into a scratch directory.
func writeFiles(dir string, files map[string][]byte) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		_ = os.Remove(path) // it may be a link into the project, which must not be written through
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return fmt.Errorf("filling a scratch directory: %w\ncheck that TMPDIR has room", err)
		}
	}
	return nil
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
		return "", fmt.Errorf("binary_path %q is not a program that can be run\ncheck the path and its permissions",
			binary)
	}
	return "", fmt.Errorf("this state is read through `state pull`, but there is no %s on PATH\n"+
		"install it, or name it with binary_path", strings.Join(names, " or "))
}
