// Package sshwait waits until hosts answer with an SSH banner.
package sshwait

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"time"

	"tf-inventory/inventory"
)

// Target is a host to wait for.
type Target struct {
	Name, Address, Port string
	Jump                *inventory.Jump
	// Problem is why the host has not answered. It is nil once it has.
	Problem error
}

// Options are the settings of Wait.
type Options struct {
	// SSHOptions are further arguments for ssh to a bastion.
	SSHOptions []string
	// Progress is called when a target answers, and with nil once a second. The calls do not overlap.
	Progress func(answered *Target)
}

const (
	attemptTimeout = 10 * time.Second
	pause          = time.Second
	// Enough that a fleet is probed at once, and few enough for the usual limits on files and processes.
	maxDirect, maxJumps = 900, 128
	// sshd starts to drop connections when ten have not logged in yet.
	loginInterval = 100 * time.Millisecond
)

type attempt struct {
	target *Target
	err    error
}

// Wait probes all targets until each has answered or ctx ends, and leaves the outcome in their Problem fields.
// It does not wait for a target with no address, which waiting cannot give it.
func Wait(ctx context.Context, targets []*Target, opts Options) error {
	p := prober{
		opts:   opts,
		direct: make(chan struct{}, maxDirect),
		jumps:  make(chan struct{}, maxJumps),
		logins: map[string]*time.Ticker{},
	}
	for _, t := range targets {
		if t.Jump == nil || p.logins[t.Jump.Address] != nil {
			continue
		}
		if _, err := exec.LookPath("ssh"); err != nil {
			return fmt.Errorf(
				"waiting for %s through the bastion needs the ssh program\ninstall OpenSSH's client",
				t.Name,
			)
		}
		p.logins[t.Jump.Address] = time.NewTicker(loginInterval)
		defer p.logins[t.Jump.Address].Stop()
	}
	attempts := make(chan attempt)
	var workers sync.WaitGroup
	for _, t := range targets {
		if t.Problem = errNoAddress; t.Address != "" {
			t.Problem = errTimedOut
			workers.Go(func() { p.keepTrying(ctx, t, attempts) })
		}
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
			if a.target.Problem = a.err; a.err == nil {
				opts.Progress(a.target)
			}
		}
	}
}

type prober struct {
	opts          Options
	direct, jumps chan struct{}
	logins        map[string]*time.Ticker // by bastion
}

func (p *prober) keepTrying(ctx context.Context, t *Target, attempts chan<- attempt) {
	for first := true; ; first = false {
		err := p.try(ctx, t)
		// An attempt that the deadline cut short knows less than the one before it.
		if err == nil || !isOver(ctx) || first && !errors.Is(err, ctx.Err()) {
			attempts <- attempt{t, err}
		}
		if err == nil || !receive(ctx, time.After(pause)) {
			return
		}
	}
}

// isOver does not rely on ctx.Err alone, since a dial can see the deadline a moment before the context does.
func isOver(ctx context.Context) bool {
	deadline, has := ctx.Deadline()
	return ctx.Err() != nil || has && !time.Now().Before(deadline)
}

func (p *prober) try(ctx context.Context, t *Target) error {
	slots := p.direct
	if t.Jump != nil {
		slots = p.jumps
	}
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if t.Jump != nil && !receive(ctx, p.logins[t.Jump.Address].C) {
		return ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	if t.Jump != nil {
		return probeThroughJump(ctx, t, p.opts.SSHOptions)
	}
	return probeDirect(ctx, t)
}

func receive(ctx context.Context, from <-chan time.Time) bool {
	select {
	case <-from:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
