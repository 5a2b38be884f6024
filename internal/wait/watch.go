package wait

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"tf-inventory/internal/finding"
)

// A silent host holds one of the slots for a whole attempt. So attempts start short, to let every host have its turn
// soon, and grow for the sake of slow hosts.
const (
	firstAttempt, longestAttempt = time.Second, 10 * time.Second
	firstPause, longestPause     = 100 * time.Millisecond, time.Second
	// pauseAfterSSH follows a failed ssh, which costs both sides far more than a probe of the port.
	pauseAfterSSH = 5 * time.Second
)

// watcher follows one host until it is ready.
type watcher struct {
	*prober
	// target is a copy of the first of alike, which the user's ssh config may correct.
	target  Target
	alike   []*Target
	until   Until
	updates chan<- news

	patience, pause time.Duration
	hasSSHConfig    bool
	// isPortOpen spares sshd a probe before the next login.
	isPortOpen bool
	refusals   refusals
	// notStartedSince is when cloud-init first said that it has not started.
	notStartedSince time.Time
	// wasRunning is set if cloud-init said running in its last report.
	wasRunning bool
	// skipsKeyCheck is set once ssh has wanted to ask about a host key that it does not know.
	skipsKeyCheck bool
	warnings      []warning
}

func newWatcher(p *prober, alike []*Target, until Until, updates chan<- news) *watcher {
	return &watcher{
		prober: p, target: *alike[0], alike: alike, until: until, updates: updates,
		patience: firstAttempt, pause: firstPause,
	}
}

func (w *watcher) tell(problem error) { w.updates <- news{w.alike, problem, w.warnings} }

func (w *watcher) warn(code finding.Code, text string) {
	w.warnings = append(w.warnings, warning{code, text})
}

func (w *watcher) watch(ctx context.Context) {
	for isFirst := true; ; isFirst = false {
		pause, err := w.attempt(ctx)
		// If the deadline cut this attempt short, the earlier attempt's error says more.
		isCutShort := err != nil && !isHopeless(err) && isOver(ctx)
		if !isCutShort || isFirst && errors.Is(ctx.Err(), context.DeadlineExceeded) && !errors.Is(err, ctx.Err()) {
			w.tell(err)
		}
		if err == nil || isHopeless(err) {
			return
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

// attempt returns what the host still lacks, and how long to leave it alone.
func (w *watcher) attempt(ctx context.Context) (time.Duration, error) {
	if !w.isPortOpen {
		if err := w.probePort(ctx); err != nil {
			return w.pauseAfterProbe(ctx, err), err
		}
	}
	switch {
	case w.until == UntilPort:
		return 0, nil
	case !w.target.isSSH:
		w.stopAtPort("its connection is WinRM")
		return 0, nil
	}
	if w.target.ownHop != nil {
		// The tunnel paces its own logins.
		if _, err := w.tunnelFor(w.target.ownHop).logIn(ctx); err != nil {
			return longestPause, err
		}
	}
	err := w.logIn(ctx)
	failure, _ := errors.AsType[*sshError](err)
	w.isPortOpen = errors.Is(err, ErrLoginRefused)
	switch {
	case w.isPortOpen:
		return w.afterRefusal(ctx, failure)
	case errors.Is(err, errUnconfirmedKey) && !isHopeless(err) && !w.skipsKeyCheck:
		// The user will answer that question for Ansible, and must not then find cloud-init still running.
		w.skipsKeyCheck, w.isPortOpen = true, true
		w.warn(finding.HostKeyUnknown,
			"the host key is not known, so Ansible will ask about it, or fail with no terminal\nset `host_keys: pin`")
		return w.attempt(ctx)
	}
	return jittered(pauseAfterSSH), err
}

// probePort asks ssh for its config only about a host that does not answer, since that takes a process for each host.
func (w *watcher) probePort(ctx context.Context) error {
	// Where only ssh can connect, the login is the probe.
	if w.target.needsProgram && w.until != UntilPort {
		return nil
	}
	err := w.probe(ctx, &w.target, w.patience, w.until == UntilPort)
	if err != nil && w.target.isSSH && !w.target.needsProgram && !w.hasSSHConfig && !isHopeless(err) && !isOver(ctx) {
		w.tell(err)
		w.hasSSHConfig = true
		w.followSSHConfig(ctx, &w.target)
	}
	return err
}

func (w *watcher) pauseAfterProbe(ctx context.Context, err error) time.Duration {
	// The jump host of the user's own route has no tunnel to pace the logins.
	if w.target.needsProgram && errors.Is(err, ErrLoginRefused) {
		return time.Until(w.refusals.add(ctx, time.Now(), false))
	}
	pause := jittered(w.pause)
	w.pause = min(2*w.pause, longestPause)
	if errors.Is(err, errTimedOut) {
		w.patience = min(2*w.patience, longestAttempt)
	}
	return pause
}

// jittered keeps the hosts behind one sshd from all retrying at the same moment.
func jittered(pause time.Duration) time.Duration { return pause/2 + rand.N(pause/2) }

// afterRefusal settles for the open port where Ansible has a way in that ssh lacks. Where it only may have one, the
// host's key first gets some time to arrive.
func (w *watcher) afterRefusal(ctx context.Context, refusal *sshError) (time.Duration, error) {
	deadline, hasDeadline := ctx.Deadline()
	next := w.refusals.add(ctx, time.Now(), lacksOnlyKey(refusal, w.target.options))
	reason, isSure := w.target.secrets.explain(refusal.takesPassword)
	hasWaited := time.Since(w.refusals[0]) >= lateKey || hasDeadline && deadline.Sub(next) < time.Second
	if reason != "" && !refusal.isFromProxy && (isSure || hasWaited) {
		w.stopAtPort(reason)
		return 0, nil
	}
	return time.Until(next), refusal
}

func (w *watcher) stopAtPort(reason string) {
	w.warn(finding.LoginUnchecked, "only Ansible can log in, so the wait stops at the port: "+reason+
		"\nlet the playbook start with wait_for_connection; --until port does not try to log in")
}

// isOver does not rely on ctx.Err alone, since a dial can see the deadline a moment before the context does.
func isOver(ctx context.Context) bool {
	deadline, has := ctx.Deadline()
	return ctx.Err() != nil || has && !time.Now().Before(deadline)
}
