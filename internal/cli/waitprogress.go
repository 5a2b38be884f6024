package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/terminal"
	"tf-inventory/internal/wait"
)

// reminderInterval is how often a log that is no terminal hears who is still missing.
const reminderInterval = 15 * time.Second

// mostShown is how many problems a line of progress has, and how many hosts for each.
const mostShown = 3

type waitProgress struct {
	*command
	targets []*wait.Target
	started time.Time
	// reminder is the time after the start at which the next plain line is due.
	reminder time.Duration
	// shown are the problems at the last plain line.
	shown []string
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
	silent := p.silent()
	if len(silent) == 0 || !p.style.IsTerminal && p.elapsed() < p.reminder && !p.hasNewProblem(silent) {
		return
	}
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
		p.reminder, p.shown = p.elapsed()+reminderInterval, problemsOf(silent)
		fmt.Fprintln(p.out, terminal.Safe(status))
	}
}

// hasNewProblem lets a log hear soon that a login is refused or that cloud-init runs. Some problems differ for each
// host, so they count only while there are few.
func (p *waitProgress) hasNewProblem(silent []*wait.Target) bool {
	problems := problemsOf(silent)
	return len(problems) <= mostShown && !lo.Every(p.shown, problems)
}

func problemsOf(silent []*wait.Target) []string {
	return lo.Uniq(lo.Map(silent, func(t *wait.Target, _ int) string { return t.Problem.Error() }))
}

// byReason names the first few hosts that have each problem.
func byReason(silent []*wait.Target) string {
	names := lo.GroupByMap(silent, func(t *wait.Target) (string, string) { return t.Problem.Error(), t.Name })
	var parts []string
	for _, reason := range lo.Slice(problemsOf(silent), 0, mostShown) {
		parts = append(parts, finding.FirstFew(names[reason], mostShown)+" ("+reason+")")
	}
	return strings.Join(parts, ", ")
}

func (p *waitProgress) conclude() error {
	silent := p.silent()
	hosts := terminal.Count(len(p.targets), "host")
	success, failure := "ready:", "not ready:"
	if wait.Until(p.until) == wait.UntilPort {
		success, failure = "SSH answers on", "no answer from"
	}
	if len(silent) == 0 {
		fmt.Fprintln(p.out, success, hosts)
		return nil
	}
	fmt.Fprintf(p.out, "%s %d of %s after %s:\n", failure, len(silent), hosts, p.elapsed())
	var rows [][]terminal.Cell
	for _, t := range silent {
		problem := terminal.Cell{Text: t.Problem.Error(), Colour: terminal.Red}
		rows = append(rows, []terminal.Cell{{Text: t.Name}, {Text: cmp.Or(t.Endpoint(), "-")}, problem})
	}
	p.style.Rows(p.out, "  ", rows)
	return errNotMet
}
