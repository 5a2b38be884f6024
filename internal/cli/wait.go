package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tf-inventory/internal/load"
	"tf-inventory/internal/sshagent"
	"tf-inventory/internal/terminal"
	"tf-inventory/internal/wait"
)

func (c *command) wait(ctx context.Context) error {
	patience, err := parseDuration("--wait", c.operand)
	if err != nil {
		return usageError(err)
	}
	loaded, err := c.loadToConnect(ctx)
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
	if len(loaded.Inventory.Hosts) == 0 && len(c.limit) > 0 && loaded.Inventory.HasChanges() {
		fmt.Fprintln(c.out, "the plan changes none of these hosts, so there is nothing to wait for")
		return nil
	}
	return c.await(ctx, loaded, started, patience)
}

func (c *command) await(ctx context.Context, loaded *load.Result, started time.Time, patience time.Duration) error {
	var agent sshagent.Agent
	defer agent.Close()
	targets, skipped, err := wait.Targets(loaded.Inventory, loaded.Connections, &agent)
	if err != nil {
		return err
	}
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
	options := wait.Options{Until: wait.Until(c.until), Progress: progress.update}
	if err := wait.Wait(limited, targets, options); err != nil {
		return err
	}
	progress.clear()
	if ctx.Err() != nil {
		_ = c.out.Flush()
		return ctx.Err()
	}
	c.warnOf(loaded.Config.ApplyAllow(wait.Findings(targets)))
	err = progress.conclude()
	c.suggestRemedies(loaded, progress.silent())
	return err
}

func (c *command) suggestRemedies(loaded *load.Result, silent []*wait.Target) {
	has := func(problem error) bool {
		return slices.ContainsFunc(silent, func(t *wait.Target) bool { return errors.Is(t.Problem, problem) })
	}
	if has(wait.ErrCloudInit) {
		fmt.Fprintln(c.out, "The host's /var/log/cloud-init-output.log says more. --until login ignores cloud-init.")
		return
	}
	var vaults []string
	for _, t := range silent {
		vaults = append(vaults, loaded.Connections.Of(loaded.Inventory.Host(t.Name)).Vaults...)
	}
	c.warnOfVaults(vaults)
	if has(wait.ErrLoginRefused) {
		fmt.Fprintln(c.out, "If a play or a vault names the user or the key, give them with -u and --private-key.")
	}
	mayHaveMoved := func(t *wait.Target) bool { return loaded.Clouds.Covers(loaded.Inventory.Host(t.Name)) }
	if !loaded.AsksClouds() && slices.ContainsFunc(silent, mayHaveMoved) {
		fmt.Fprintln(c.out, "The addresses are the state's. If a machine has moved since the apply, try --live.")
	}
}
