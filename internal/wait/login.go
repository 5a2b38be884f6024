package wait

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"tf-inventory/internal/shellwords"
)

// loggedIn is the first line that the remote command prints. The user's profile may print others before it.
const loggedIn = "tf-inventory-login"

const (
	// longestSilence ends a login whose command prints nothing.
	longestSilence = time.Minute
	// longestTurn is how long one host keeps its login while all slots are taken.
	longestTurn = 30 * time.Second
)

// logIn runs ssh once. With UntilReady it stays logged in while cloud-init runs.
func (w *watcher) logIn(ctx context.Context) error {
	if err := w.logins.take(ctx); err != nil {
		return err
	}
	defer w.logins.release()
	onLogin := func() {}
	if w.target.needsProgram {
		if err := w.programs.take(ctx); err != nil {
			return err
		}
		onLogin = sync.OnceFunc(w.programs.release)
		defer onLogin()
	}
	args, err := w.loginArgs(ctx)
	if err != nil {
		return err
	}
	return w.runLogin(ctx, args, onLogin)
}

func (w *watcher) runLogin(ctx context.Context, args []string, onLogin func()) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd, stderr := sshCommand(running, w.target.program, args)
	stdout, output := io.Pipe()
	cmd.Stdout = output
	if err := cmd.Start(); err != nil {
		return hopelessError{err}
	}
	go func() {
		_ = cmd.Wait() // The exit code is read below.
		output.Close()
	}()
	watchdog := time.AfterFunc(longestSilence, stop)
	defer watchdog.Stop()
	session := w.follow(stdout, watchdog, onLogin)
	wasStopped := running.Err() != nil
	stop()
	_, _ = io.Copy(io.Discard, stdout) // This ends when ssh has.
	switch {
	case session.isDecided:
		return session.problem
	case wasStopped:
		return cmp.Or(ctx.Err(), errTimedOut)
	case session.hasShell:
		return errors.New("the connection was lost, as in a reboot")
	}
	return w.withoutShell(cmd.ProcessState.ExitCode(), session.greeting, stderr.String())
}

func (w *watcher) loginArgs(ctx context.Context) ([]string, error) {
	t := &w.target
	script := "echo; echo " + loggedIn
	if w.until == UntilReady {
		script += "; " + cloudInitScript
	}
	// Whatever the user's shell is, it only has to start sh, as for Ansible.
	command := []string{"-T", "--", t.Address, "/bin/sh -c " + shellwords.Quote(script)}
	if t.ownHop != nil {
		bastion, err := w.tunnelFor(t.ownHop).logIn(ctx)
		if err != nil {
			return nil, err
		}
		return slices.Concat(bastion.sharingArgs(), command), nil
	}
	route, err := w.routeArgs(ctx, t)
	if err != nil {
		return nil, err
	}
	if w.skipsKeyCheck {
		route = slices.Concat(anyHostKey, route)
	}
	return slices.Concat(unattended, route, withoutQuiet(t.options), alone, command), nil
}

// outcome is what the output of one login has shown.
type outcome struct {
	hasShell bool
	// greeting is what came before the remote command's first line.
	greeting string
	// isDecided is set if there is no more to learn from this login. The host is then ready unless it has a problem.
	isDecided bool
	problem   error
}

// follow reads the remote command's output until that decides the matter, or ends.
func (w *watcher) follow(stdout io.Reader, watchdog *time.Timer, onLogin func()) (o outcome) {
	const longestText = 64 << 10
	started, report := time.Now(), ""
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, 16*longestText)
	for !o.isDecided && lines.Scan() {
		switch line := strings.TrimRight(lines.Text(), "\r"); {
		case line == loggedIn:
			onLogin()
			o.hasShell, o.isDecided = true, w.until == UntilLogin
		case !o.hasShell && len(o.greeting) < longestText:
			o.greeting += line + "\n"
		case line == noCloudInit:
			o.isDecided = true
		case line == endOfReport:
			watchdog.Reset(longestSilence)
			o.problem = w.judgeCloudInit(parseReport(report))
			report = ""
			mustYield := w.logins.isFull() && time.Since(started) > longestTurn
			o.isDecided = o.problem == nil || isHopeless(o.problem) || mustYield
			if !o.isDecided {
				w.tell(o.problem)
			}
		case len(report) < longestText || strings.HasPrefix(line, "tf-"):
			report += line + "\n"
		}
	}
	return o
}

// withoutShell judges an ssh that ended before the remote command began. A host that lets the user in but runs no sh,
// such as Windows or a bastion that only forwards, is ready.
func (w *watcher) withoutShell(exitCode int, stdout, stderr string) error {
	// sshd exits with 254 while /etc/nologin keeps users out.
	const noLogin, sshFailed = 254, 255
	for line := range strings.Lines(stdout + stderr) {
		// Cloud images let root's key in only to print the first, and some make the user change the password first.
		if strings.Contains(line, "Please login as the user") || strings.Contains(line, "Password change required") {
			return &sshError{kind: ErrLoginRefused, text: shortened(line)}
		}
	}
	refusesSession := []string{"exec request failed", "Session open refused", "channel 0: open failed"}
	failure := describeSSHError("ssh: ", stderr)
	isProxyFailure := failure.isFromProxy && w.target.ownHop == nil
	switch {
	case !isProxyFailure && containsAny(stderr, refusesSession...):
		return nil
	case exitCode >= 0 && exitCode < noLogin:
		return nil
	case errors.Is(failure, errUnconfirmedKey) && !failure.isFromProxy:
		return failure
	}
	return failure.orHopeless()
}
