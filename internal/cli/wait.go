package cli

import (
	"context"
	"fmt"
	"net"
	"strings"
	"time"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/sshwait"
	"tf-inventory/internal/terminal"
)

// reminderInterval is how often a log that is no terminal hears who is still missing.
const reminderInterval = 15 * time.Second

func (c *command) wait(ctx context.Context) error {
	patience, err := parseDuration("--wait", c.operand)
	if err != nil {
		return usageError(err)
	}
	l, err := c.loadToUse(ctx, c.request())
	if err != nil {
		return err
	}
	targets, skipped := sshwait.Targets(l.Inventory, l.Hosts)
	progress := &waitProgress{command: c, targets: targets, started: time.Now(), reminder: time.Second}
	opts := sshwait.Options{Progress: progress.update}
	if !ansible.LoadConfig().Get(ansible.HostKeyChecking).Bool() {
		opts.SSHOptions = []string{"-o", "StrictHostKeyChecking=no"}
	}
	for _, s := range skipped {
		fmt.Fprintln(c.out, c.style.Paint(terminal.Dim, "skipped "+s.Name+": "+s.Reason))
	}
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := sshwait.Wait(limited, targets, opts); err != nil {
		return err
	}
	progress.clear()
	if ctx.Err() != nil {
		_ = c.out.Flush()
		return ctx.Err()
	}
	return progress.conclude()
}

type waitProgress struct {
	*command
	targets []*sshwait.Target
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

func (p *waitProgress) silent() []*sshwait.Target {
	var silent []*sshwait.Target
	for _, t := range p.targets {
		if t.Problem != nil {
			silent = append(silent, t)
		}
	}
	return silent
}

func (p *waitProgress) update(answered *sshwait.Target) {
	defer p.out.Flush()
	if answered != nil {
		p.clear()
		fmt.Fprintf(
			p.out,
			"%s %s after %s\n",
			p.style.Paint(terminal.Green, "ready"),
			terminal.Safe(answered.Name),
			p.elapsed(),
		)
	}
	if !p.style.IsTerminal && (answered != nil || p.elapsed() < p.reminder) {
		return
	}
	silent := p.silent()
	var names []string
	for _, t := range silent[:min(len(silent), 10)] {
		names = append(names, t.Name)
	}
	status := fmt.Sprintf(
		"waiting for %d of %d after %s: %s",
		len(silent),
		len(p.targets),
		p.elapsed(),
		strings.Join(names, " "),
	)
	if p.style.IsTerminal {
		fmt.Fprint(p.out, p.style.StatusLine(status))
	} else {
		p.reminder += reminderInterval
		fmt.Fprintln(p.out, terminal.Safe(status))
	}
}

func (p *waitProgress) conclude() error {
	silent := p.silent()
	if len(silent) == 0 {
		fmt.Fprintf(p.out, "SSH answers on %s\n", terminal.Count(len(p.targets), "host"))
		return nil
	}
	fmt.Fprintf(
		p.out,
		"no answer from %d of %s after %s:\n",
		len(silent),
		terminal.Count(len(p.targets), "host"),
		p.elapsed(),
	)
	var rows [][]terminal.Cell
	for _, t := range silent {
		endpoint := "-"
		if t.Address != "" {
			endpoint = net.JoinHostPort(t.Address, t.Port)
		}
		rows = append(
			rows,
			[]terminal.Cell{{Text: t.Name}, {Text: endpoint}, {Text: t.Problem.Error(), Colour: terminal.Red}},
		)
	}
	p.style.Rows(p.out, "  ", rows)
	return errNotMet
}
