package wait

import (
	"bytes"
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// unattended are options that go before the user's, so that ssh does not prompt, and forwards nothing.
// They set LogLevel too: users often lower it, and ssh then does not say why it failed.
var unattended = []string{
	"-o", "BatchMode=yes", "-o", "ControlPersist=no", "-o", "LogLevel=INFO",
	"-o", "ClearAllForwardings=yes", "-o", "ForwardAgent=no", "-o", "ForwardX11=no",
}

// anyHostKey accepts a host key without learning it. A login by key gives a stranger nothing to use elsewhere.
var anyHostKey = []string{"-o", "StrictHostKeyChecking=no", "-o", "UserKnownHostsFile=" + os.DevNull}

// alone are options that go after the user's. A shared connection would skip the login that is to be tried, and a host
// that reboots may never close the connection.
var alone = []string{"-S", "none", "-o", "ServerAliveInterval=5"}

// withoutQuiet drops -q, which outranks LogLevel wherever it stands.
func withoutQuiet(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-q" })
}

// sshCommand gives ssh a session of its own. So the ssh of a user's ProxyJump has no terminal to prompt on, and ends
// with its parent.
func sshCommand(ctx context.Context, program string, args []string) (*exec.Cmd, *bytes.Buffer) {
	cmd, stderr := exec.CommandContext(ctx, program, args...), new(bytes.Buffer)
	cmd.Stderr, cmd.WaitDelay = stderr, time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	return cmd, stderr
}

// probeWithSSH runs ssh itself, with no key to log in with. A refused login shows that the server is up, and that ssh
// accepts its host key.
func (p *prober) probeWithSSH(ctx context.Context, t *Target) error {
	if err := p.programs.take(ctx); err != nil {
		return err
	}
	defer p.programs.release()
	route, err := p.routeArgs(ctx, t)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 3*longestAttempt)
	defer cancel()
	noLogin := []string{"-o", "PreferredAuthentications=none"}
	args := slices.Concat(unattended, noLogin, route, withoutQuiet(t.options), alone, []string{"--", t.Address, "true"})
	cmd, stderr := sshCommand(ctx, t.program, args)
	err = cmd.Run()
	failure := describeSSHError("ssh: ", stderr.String())
	hasAnswered := errors.Is(failure, ErrLoginRefused) || errors.Is(failure, errUnconfirmedKey)
	switch {
	case err == nil || hasAnswered && !failure.isFromProxy:
		return nil
	case ctx.Err() != nil:
		return errTimedOut
	}
	return failure.orHopeless()
}

// routeArgs lead ssh through the one login to the target's bastion, if it has one. They go before the user's options.
func (p *prober) routeArgs(ctx context.Context, t *Target) ([]string, error) {
	if t.hop == nil {
		return nil, nil
	}
	bastion, err := p.tunnelFor(t.hop).logIn(ctx)
	if err != nil {
		return nil, err
	}
	return []string{"-o", bastion.proxyCommand()}, nil
}

// sshSettings returns what ssh makes of some options and of the user's ssh config, by lower-case keyword.
func sshSettings(ctx context.Context, t *Target, options []string) (map[string]string, error) {
	cmd, _ := sshCommand(ctx, t.program, slices.Concat(options, []string{"-G", "--", t.Address}))
	output, err := cmd.Output()
	settings := map[string]string{}
	for line := range strings.Lines(string(output)) {
		keyword, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		settings[keyword] = value
	}
	return settings, err
}

// followSSHConfig gives a target the address, port and route that the user's ssh config has for it.
func (p *prober) followSSHConfig(ctx context.Context, t *Target) {
	if p.programs.take(ctx) != nil {
		return
	}
	defer p.programs.release()
	settings, err := sshSettings(ctx, t, t.options)
	if err != nil || settings["hostname"] == "" {
		return
	}
	t.configured = net.JoinHostPort(settings["hostname"], settings["port"])
	t.needsProgram = t.hop == nil && settings["proxycommand"]+settings["proxyjump"] != ""
}
