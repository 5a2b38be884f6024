package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/load"
	"tf-inventory/internal/terminal"
	"tf-inventory/internal/wait"
)

// reminderInterval is how often a log that is no terminal hears who is still missing.
const reminderInterval = 15 * time.Second

func (c *command) wait(ctx context.Context) error {
	patience, err := parseDuration("--wait", c.operand)
	if err != nil {
		return usageError(err)
	}
	loaded, err := load.Inventory(ctx, c.request())
	if err != nil {
		return err
	}
	started := time.Now()
	if err := c.awaitAddresses(ctx, loaded, started.Add(patience)); err != nil {
		return err
	}
	if err := c.judge(ctx, loaded); err != nil {
		return err
	}
	if err := c.checkSettings(loaded, loaded.Inventory.Hosts...); err != nil {
		return err
	}
	targets, skipped := wait.Targets(loaded.Inventory, loaded.Connections)
	for _, s := range skipped {
		fmt.Fprintln(c.out, c.style.Paint(terminal.Dim, "skipped "+s.Name+": "+s.Reason))
	}
	needsNoWait := len(skipped) > 0 &&
		!slices.ContainsFunc(skipped, func(s wait.Skipped) bool { return !s.NeedsNoWait })
	if len(targets) == 0 && !needsNoWait {
		fmt.Fprintln(c.out, "there is no running host to wait for")
		return errNotMet
	}

	progress := &waitProgress{command: c, targets: targets, started: started, reminder: time.Second}
	// Even if the addresses took all the time, the hosts that have one get a try.
	limited, cancel := context.WithTimeout(ctx, max(patience-time.Since(started), min(patience, time.Second)))
	defer cancel()
	if err := wait.Wait(limited, targets, wait.Options{Progress: progress.update}); err != nil {
		return err
	}
	progress.clear()
	if ctx.Err() != nil {
		_ = c.out.Flush()
		return ctx.Err()
	}
	err = progress.conclude()
	c.suggestLive(loaded, progress.silent())
	return err
}

func (c *command) suggestLive(loaded *load.Result, silent []*wait.Target) {
	mayHaveMoved := func(t *wait.Target) bool { return loaded.Clouds.Covers(loaded.Inventory.Host(t.Name)) }
	if !loaded.AsksClouds() && slices.ContainsFunc(silent, mayHaveMoved) {
		fmt.Fprintln(c.out, "The addresses are the state's. If a machine has moved since the apply, try --live.")
	}
}

type waitProgress struct {
	*command
	targets []*wait.Target
	started time.Time
	// reminder is the time after the start at which the next plain line is due.
	reminder time.Duration
}

func (p *waitProgress) elapsed() time.Duration { return time.Since(p.started).Round(time.Second) }

func (p *waitProgress) clear() {
	if p.style.IsTerminal {
		fmt.Fprint(p.out, p.style.StatusLine(""))
	}
}

func (p *waitProgress) silent() []*wait.Target {
	return slices.DeleteFunc(slices.Clone(p.targets), func(t *wait.Target) bool { return t.Problem == nil })
}

func (p *waitProgress) update(answered *wait.Target) {
	defer p.out.Flush()
	if answered != nil {
		p.clear()
		ready := p.style.Paint(terminal.Green, "ready")
		fmt.Fprintf(p.out, "%s %s after %s\n", ready, terminal.Safe(answered.Name), p.elapsed())
		return
	}
	if !p.style.IsTerminal && p.elapsed() < p.reminder {
		return
	}
	silent := p.silent()
	status := fmt.Sprintf(
		"waiting for %d of %d after %s: %s",
		len(silent),
		len(p.targets),
		p.elapsed(),
		byReason(silent),
	)
	if p.style.IsTerminal {
		fmt.Fprint(p.out, p.style.StatusLine(status))
	} else {
		p.reminder += reminderInterval
		fmt.Fprintln(p.out, terminal.Safe(status))
	}
}

// byReason names the first few hosts that have each problem.
func byReason(silent []*wait.Target) string {
	const most = 3
	var reasons []string
	names := map[string][]string{}
	for _, t := range silent {
		reason := t.Problem.Error()
		if names[reason] == nil {
			reasons = append(reasons, reason)
		}
		names[reason] = append(names[reason], t.Name)
	}
	var parts []string
	for _, reason := range reasons[:min(len(reasons), most)] {
		parts = append(parts, finding.FirstFew(names[reason], most)+" ("+reason+")")
	}
	return strings.Join(parts, ", ")
}

func (p *waitProgress) conclude() error {
	silent := p.silent()
	hosts := terminal.Count(len(p.targets), "host")
	if len(silent) == 0 {
		fmt.Fprintf(p.out, "SSH answers on %s\n", hosts)
		return nil
	}
	fmt.Fprintf(p.out, "no answer from %d of %s after %s:\n", len(silent), hosts, p.elapsed())
	var rows [][]terminal.Cell
	for _, t := range silent {
		problem := terminal.Cell{Text: t.Problem.Error(), Colour: terminal.Red}
		rows = append(rows, []terminal.Cell{{Text: t.Name}, {Text: cmp.Or(t.Endpoint(), "-")}, problem})
	}
	p.style.Rows(p.out, "  ", rows)
	return errNotMet
}
