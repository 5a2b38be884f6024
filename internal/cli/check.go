package cli

import (
	"context"
	"slices"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/load"
	"tf-inventory/internal/output"
	"tf-inventory/internal/plugin"
)

func (c *command) check(ctx context.Context) error {
	request := c.request()
	request.ReportLocks = true // The check fails on a lock anyway, and says more than the error would.
	request.ForConnecting = true
	loaded, err := load.Inventory(ctx, request)
	if err != nil {
		return err
	}
	aboutAnsible := plugin.Check(loaded.Config, ansible.LoadConfig())
	findings := slices.Concat(loaded.AboutSources, loaded.Config.Advice, loaded.Check(), loaded.AboutLive(),
		aboutAnsible)
	report := output.NewReport(len(loaded.Hosts), findings)
	if c.asJSON {
		err = output.JSON(c.out, report)
	} else {
		report.Write(c.out, c.style)
	}
	if err == nil && !report.OK {
		return errNotMet
	}
	return err
}
