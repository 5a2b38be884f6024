package sshwait

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

var (
	errRefused   = errors.New("connection refused")
	errTimedOut  = errors.New("timed out")
	errNoAddress = errors.New("no address")
	errNoBanner  = errors.New("the port is open, but no SSH server answers")
)

func probeDirect(ctx context.Context, t *Target) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(t.Address, t.Port))
	if err != nil {
		return describeDialError(err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	switch {
	case readBanner(conn):
		return nil
	case ctx.Err() != nil:
		return errors.New("timed out: " + errNoBanner.Error())
	}
	return errNoBanner
}

func describeDialError(err error) error {
	var lookup *net.DNSError
	var system syscall.Errno
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		return errRefused
	case errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded):
		return errTimedOut
	case errors.As(err, &lookup):
		return errors.New("its name does not resolve")
	case errors.As(err, &system):
		return system
	}
	return err
}

// readBanner passes over the lines that a server may send before its version.
func readBanner(r io.Reader) bool {
	for lines := bufio.NewScanner(io.LimitReader(r, 16<<10)); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "SSH-") {
			return true
		}
	}
	return false
}

// probeThroughJump runs the same ssh command as Ansible's ProxyCommand, so that it has the user's agent and ssh config.
func probeThroughJump(ctx context.Context, t *Target, extraOptions []string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// At a quieter LogLevel, which users often set, ssh does not say why the bastion could not connect.
	args := slices.Concat(
		[]string{
			"-o",
			"BatchMode=yes",
			"-o",
			"ControlMaster=no",
			"-o",
			"LogLevel=INFO",
			"-W",
			"[" + t.Address + "]:" + t.Port,
		},
		t.Jump.Options(),
		extraOptions,
		[]string{"--", t.Jump.Destination()},
	)
	cmd := exec.CommandContext(ctx, "ssh", args...)
	var stderr bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second
	// Standard input stays open: at its end ssh would close the channel before the banner came.
	_, stdinErr := cmd.StdinPipe()
	stdout, stdoutErr := cmd.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { stdout.Close() })()
	answered := readBanner(stdout)
	if answered {
		stop()
	}
	_ = cmd.Wait() // its stderr says more than its exit code
	if answered {
		return nil
	}
	return describeSSHError(stderr.String(), ctx.Err() != nil)
}

func describeSSHError(stderr string, timedOut bool) error {
	last := ""
	for line := range strings.Lines(stderr) {
		line = strings.TrimSpace(line)
		if _, reason, ok := strings.Cut(line, "open failed: "); ok {
			return errors.New(strings.ToLower(strings.TrimPrefix(reason, "connect failed: ")) + ", behind the bastion")
		}
		if line != "" && !strings.HasPrefix(line, "Warning: Permanently added") {
			last = line
		}
	}
	switch {
	case timedOut:
		return errors.New("timed out, through the bastion")
	case last == "":
		return errNoBanner
	}
	return errors.New("the bastion: " + last)
}
