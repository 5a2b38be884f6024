package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/load"
	"tf-inventory/internal/terminal"
	"tf-inventory/inventory"
)

// askAgainAfter is the pause between two questions to the clouds.
const askAgainAfter = 2 * time.Second

// A machine in one of these states may not have its public address yet.
var startingStatuses = []string{"provisioning", "starting", "pending", "creating_instance", "starting_instance"}

// awaitAddresses asks the clouds again while a machine that is not stopped has no address, or a group has too few
// members. A group that still has too few at the deadline fails the wait.
func (c *command) awaitAddresses(ctx context.Context, loaded *load.Result, deadline time.Time) error {
	said := ""
	for loaded.AsksClouds() && time.Until(deadline) > askAgainAfter {
		names := startingHosts(loaded)
		for _, f := range c.shortGroups(loaded) {
			names = append(names, f.Subject)
		}
		if len(names) == 0 {
			return nil
		}
		// This goes to standard error, since an error may still follow.
		if line := finding.FirstFew(names, 10); line != said {
			said = line
			c.say(terminal.Dim, "waiting", "the cloud has no final address yet for "+line)
		}
		select {
		case <-time.After(askAgainAfter):
		case <-ctx.Done():
			return ctx.Err()
		}
		if err := loaded.AskAgain(ctx); err != nil {
			return err
		}
	}
	var err error
	for _, f := range c.shortGroups(loaded).OfLevel(finding.Warning, finding.Error) {
		summary, _, _ := strings.Cut(f.Message, "\n")
		fmt.Fprintln(c.out, "the time is up: "+terminal.Safe(summary))
		err = errNotMet
	}
	return err
}

func startingHosts(loaded *load.Result) []string {
	var names []string
	for _, h := range loaded.Inventory.Hosts {
		status := h.Facts().Status
		isPending := h.Address() == "" && status != "stopped" || slices.Contains(startingStatuses, status)
		if isPending && loaded.Clouds.Covers(h) {
			names = append(names, h.Name)
		}
	}
	return names
}

// shortGroups returns the findings about groups with too few members. If --limit leaves out all the members that a
// group has, it is taken to leave out those to come too. A group with no member is left out only if the config
// allows that.
func (c *command) shortGroups(loaded *load.Result) finding.List {
	// A pattern for new machines selects none of the present members, and means just those to come.
	asksForNew := strings.Contains(strings.Join(c.limit, ","), "change_new")
	isLeftOut := func(f finding.Finding) bool {
		isMember := func(h *inventory.Host) bool { return h.Facts().Address == f.Subject }
		isError := len(finding.List{f}.OfLevel(finding.Error)) > 0
		isLimited := len(c.limit) > 0 && !asksForNew && !isError
		return isLimited && !slices.ContainsFunc(loaded.Inventory.Hosts, isMember)
	}
	return slices.DeleteFunc(loaded.Findings.WithCode(finding.NoMembers, finding.MembersToCome), isLeftOut)
}
