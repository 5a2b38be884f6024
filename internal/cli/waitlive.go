package cli

import (
	"context"
	"slices"
	"time"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/load"
	"tf-inventory/internal/terminal"
)

// askAgainAfter is the pause between two questions to the clouds.
const askAgainAfter = 2 * time.Second

// A machine in one of these states may not have its public address yet.
var startingStatuses = []string{"provisioning", "starting", "pending", "creating_instance", "starting_instance"}

// awaitAddresses asks the clouds again while a machine that is not stopped has no address,
// or a group has members that are still being created.
func (c *command) awaitAddresses(ctx context.Context, loaded *load.Result, deadline time.Time) error {
	said := ""
	for loaded.AsksClouds() && time.Until(deadline) > askAgainAfter {
		var names []string
		for _, h := range loaded.Inventory.Hosts {
			status := h.Facts().Status
			isPending := h.Address() == "" && status != "stopped" || slices.Contains(startingStatuses, status)
			if isPending && loaded.Clouds.Covers(h) {
				names = append(names, h.Name)
			}
		}
		for _, f := range loaded.Findings.WithCode(finding.MembersToCome) {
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
	return nil
}
