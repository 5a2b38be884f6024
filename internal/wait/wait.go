// Package wait waits until hosts answer where Ansible will connect. Begin with [Targets] and [Wait].
package wait

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// Options are the settings of Wait.
type Options struct {
	// Progress is called when a target answers, and with nil once a second. The calls do not overlap.
	Progress func(answered *Target)
}

// A silent host holds one of the slots for a whole attempt. So attempts start short, to let every host have its turn
// soon, and grow for the sake of slow hosts.
const (
	firstAttempt, longestAttempt = time.Second, 10 * time.Second
	firstPause, longestPause     = 100 * time.Millisecond, time.Second
)

// hopelessError is a problem that waiting does not mend, such as a refused login or a changed key.
type hopelessError struct{ error }

type attempt struct {
	targets []*Target
	err     error
}

// Wait probes all targets until each has answered, one is hopeless, or ctx ends. It leaves the outcome in their
// Problem fields. It does not wait for a target with no address.
func Wait(ctx context.Context, targets []*Target, opts Options) error {
	for _, t := range targets {
		if t.hop == nil && !t.needsProgram && t.hostKey == nil {
			continue
		}
		if _, err := exec.LookPath(t.program); err != nil {
			return fmt.Errorf("waiting for %s needs the program %s\ninstall OpenSSH's client", t.Name, t.program)
		}
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	p := newProber()
	defer p.close()
	attempts := make(chan attempt)
	var workers sync.WaitGroup
	for _, alike := range groupAlike(targets) {
		workers.Go(func() { p.keepTrying(ctx, alike, attempts) })
	}
	go func() {
		workers.Wait()
		close(attempts)
	}()
	for second := time.Tick(time.Second); ; {
		select {
		case <-second:
			opts.Progress(nil)
		case a, more := <-attempts:
			if !more {
				return nil
			}
			a.record(opts)
			if _, isHopeless := errors.AsType[hopelessError](a.err); isHopeless {
				stop()
			}
		}
	}
}

func (a attempt) record(opts Options) {
	for _, t := range a.targets {
		t.Problem = a.err
		if a.err == nil {
			opts.Progress(t)
		}
	}
}

// groupAlike puts together the targets that one probe answers for, and gives each its first Problem.
func groupAlike(targets []*Target) map[string][]*Target {
	groups := map[string][]*Target{}
	for _, t := range targets {
		if t.Address == "" {
			t.Problem = ErrNoAddress
			continue
		}
		t.Problem = errNotYet
		key := t.Endpoint() + "\n" + strings.Join(t.options, "\n")
		groups[key] = append(groups[key], t)
	}
	return groups
}

func (p *prober) keepTrying(ctx context.Context, alike []*Target, attempts chan<- attempt) {
	patience, pause := firstAttempt, firstPause
	for isFirst := true; ; isFirst = false {
		err := p.probe(ctx, alike[0], patience)
		_, isHopeless := errors.AsType[hopelessError](err)
		// If the deadline cut this attempt short, the earlier attempt's error says more.
		isCutShort := err != nil && !isHopeless && isOver(ctx)
		if !isCutShort || isFirst && errors.Is(ctx.Err(), context.DeadlineExceeded) && !errors.Is(err, ctx.Err()) {
			attempts <- attempt{alike, err}
		}
		if err == nil || isHopeless {
			return
		}
		// The pauses differ, so that hosts behind one sshd do not all retry at the same moment.
		select {
		case <-time.After(pause/2 + rand.N(pause/2)):
		case <-ctx.Done():
			return
		}
		pause = min(2*pause, longestPause)
		if errors.Is(err, errTimedOut) {
			patience = min(2*patience, longestAttempt)
		}
	}
}

// isOver does not rely on ctx.Err alone, since a dial can see the deadline a moment before the context does.
func isOver(ctx context.Context) bool {
	deadline, has := ctx.Deadline()
	return ctx.Err() != nil || has && !time.Now().Before(deadline)
}
