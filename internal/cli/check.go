package cli

import (
	"context"
	"slices"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/load"
	"tf-inventory/internal/output"
	"tf-inventory/internal/plugin"
	"tf-inventory/inventory/report"
)

func (c *command) check(ctx context.Context) error {
	request := c.request()
	request.ReportLocks = true // The check fails on a lock anyway, and says more than the error would.
	loaded, err := load.Inventory(ctx, request)
	if err != nil {
		return err
	}
	if err := loaded.Connections.CheckFiles(loaded.Inventory.Hosts...); err != nil {
		return err
	}
	aboutAnsible := plugin.Check(loaded.Config, ansible.LoadConfig())
	aboutHosts := report.Check(loaded.Inventory, loaded.Connections, loaded.Findings)
	more := loaded.Config.ApplyAllow(slices.Concat(aboutHosts, loaded.AboutLive(), aboutAnsible))
	result := output.NewReport(len(loaded.Inventory.Hosts), loaded.WithoutSecrets(slices.Concat(loaded.Findings, more)))
	if c.asJSON {
		err = output.JSON(c.out, result)
	} else {
		result.Write(c.out, c.style)
	}
	if err == nil && !result.OK {
		return errNotMet
	}
	return err
}
