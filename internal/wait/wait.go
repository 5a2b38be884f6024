// Package wait waits until hosts are ready for Ansible. Begin with [Targets] and [Wait].
//
// A host's port is probed from this process, which is cheap enough to repeat for a whole fleet. Once sshd answers, the
// user's own ssh logs in with Ansible's options, so it is ssh that judges the host key and reads the user's ssh config.
package wait

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"tf-inventory/internal/finding"
)

// Until says when a host counts as ready.
type Until string

// Each of these includes the one before it.
const (
	UntilPort  Until = "port"
	UntilLogin Until = "login"
	UntilReady Until = "ready"
)

// Options are the settings of Wait.
type Options struct {
	Until Until
	// Progress is called when a target is ready, and with nil once a second. The calls do not overlap.
	Progress func(ready *Target)
}

// hopelessError is a problem that waiting does not mend, such as a changed key or a failed cloud-init.
type hopelessError struct{ error }

func (e hopelessError) Unwrap() error { return e.error }

func isHopeless(err error) bool {
	_, is := errors.AsType[hopelessError](err)
	return is
}

// news is what has been learnt about some targets. They are ready if the problem is nil.
type news struct {
	targets  []*Target
	problem  error
	warnings []warning
}

// warning is something that the user should know about a host that counts as ready.
type warning struct {
	code finding.Code
	// text says what is wrong, and on a second line what to do.
	text string
}

// Findings returns each of the targets' warnings once, with the hosts that have it.
func Findings(targets []*Target) finding.List {
	var warnings []warning
	names := map[warning][]string{}
	for _, t := range targets {
		for _, w := range t.warnings {
			warnings, names[w] = append(warnings, w), append(names[w], t.Name)
		}
	}
	var findings finding.List
	for _, w := range lo.Uniq(warnings) {
		findings.Add(finding.New(w.code, names[w][0], finding.FirstFew(names[w], 5)+": "+w.text))
	}
	return findings
}

// Wait probes all targets until each is ready, one is hopeless, or ctx ends. It leaves the outcome in their
// Problem fields, and for [Findings]. It does not wait for a target with no address or no route.
func Wait(ctx context.Context, targets []*Target, opts Options) error {
	if err := findPrograms(targets, opts.Until); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	p := newProber()
	defer p.close()
	updates := make(chan news)
	var watchers sync.WaitGroup
	for _, alike := range groupAlike(targets) {
		watchers.Go(func() { newWatcher(p, alike, opts.Until, updates).watch(ctx) })
	}
	go func() {
		watchers.Wait()
		close(updates)
	}()
	for second := time.Tick(time.Second); ; {
		select {
		case <-second:
			opts.Progress(nil)
		case update, more := <-updates:
			if !more {
				return nil
			}
			update.record(opts)
			if isHopeless(update.problem) {
				stop()
			}
		}
	}
}

func findPrograms(targets []*Target, until Until) error {
	isFound := map[string]bool{}
	for _, t := range targets {
		runsSSH := t.isSSH && (until != UntilPort || t.hop != nil || t.needsProgram || t.hostKey != nil)
		if !runsSSH || t.Problem != nil || isFound[t.program] {
			continue
		}
		if _, err := exec.LookPath(t.program); err != nil {
			return fmt.Errorf("waiting for %s needs the program %s\ninstall OpenSSH's client", t.Name, t.program)
		}
		isFound[t.program] = true
	}
	return nil
}

func (n news) record(opts Options) {
	for _, t := range n.targets {
		t.Problem, t.warnings = n.problem, n.warnings
		if n.problem == nil {
			opts.Progress(t)
		}
	}
}

// groupAlike puts together the targets that one probe answers for, and gives each its first Problem.
func groupAlike(targets []*Target) map[string][]*Target {
	groups := map[string][]*Target{}
	for _, t := range targets {
		if t.Problem != nil {
			continue
		}
		t.Problem = errNotYet
		key := fmt.Sprint(t.Endpoint(), t.program, t.secrets, strings.Join(t.options, "\n"))
		groups[key] = append(groups[key], t)
	}
	return groups
}
