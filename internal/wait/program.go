package wait

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// unattended are options that go before the user's, so that ssh neither prompts nor shares a connection of the user's.
// They set LogLevel too: users often lower it, and ssh then does not say why it failed.
var unattended = []string{"-o", "BatchMode=yes", "-o", "ControlPersist=no", "-o", "LogLevel=INFO"}

// withoutQuiet drops -q, which outranks LogLevel wherever it stands.
func withoutQuiet(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-q" })
}

// probeWithSSH runs ssh itself, with no key to log in with. A refused login shows that the server is up.
func probeWithSSH(ctx context.Context, t *Target) error {
	ctx, cancel := context.WithTimeout(ctx, 3*longestAttempt)
	defer cancel()
	const user = "tf-inventory-probe"
	noLogin := []string{"-o", "ControlPath=none", "-o", "PreferredAuthentications=none", "-l", user}
	args := slices.Concat(unattended, noLogin, withoutQuiet(t.options), []string{"--", t.Address, "true"})
	cmd := exec.CommandContext(ctx, t.program, args...)
	var stderr bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second
	err := cmd.Run()
	isTurnedAway := strings.Contains(stderr.String(), user+"@") &&
		strings.Contains(stderr.String(), "Permission denied")
	switch {
	case err == nil || isTurnedAway:
		return nil
	case ctx.Err() != nil:
		return errTimedOut
	}
	return describeSSHError("ssh: ", stderr.String())
}

// describeSSHError makes one line of what ssh said.
func describeSSHError(prefix, stderr string) error {
	switch {
	case strings.Contains(stderr, "IDENTIFICATION HAS CHANGED"):
		return hopelessError{errors.New(prefix + errChangedKey.Error())}
	case strings.Contains(stderr, "Host key verification failed"):
		return hopelessError{errors.New(prefix + "Host key verification failed: its key is not known")}
	}
	last := "it ended without a word"
	for line := range strings.Lines(stderr) {
		line = strings.TrimSpace(line)
		if strings.Contains(line, "Permission denied") || strings.Contains(line, "Too many authentication failures") {
			return hopelessError{errors.New(prefix + line)}
		}
		if line != "" && !strings.HasPrefix(line, "Warning: Permanently added") {
			last = strings.TrimPrefix(line, "ssh: ")
		}
	}
	return errors.New(prefix + last)
}
