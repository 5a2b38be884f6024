package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/load"
	"tf-inventory/internal/output"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory"
	"tf-inventory/inventory/report"
)

func (c *command) explain(ctx context.Context) error {
	loaded, err := c.loadToShow(ctx, c.request())
	if err != nil {
		return err
	}
	if c.operand != everyHost {
		return c.explainOne(loaded, c.operand)
	}
	verdicts := report.Verdicts(loaded.Inventory)
	if len(verdicts) == 0 {
		fmt.Fprintln(c.out, "the state has no resources")
	}
	output.Verdicts(c.out, c.style, verdicts, len(loaded.Sources) > 1)
	return nil
}

func (c *command) explainOne(loaded *load.Result, name string) error {
	host := loaded.Inventory.Host(name)
	if host == nil {
		// A machine that is no host, or that lost its name, can be asked for by its cloud name or its address.
		isAboutAnother := func(v report.Verdict) bool { return !isAbout(v, name) }
		verdicts := slices.DeleteFunc(report.Verdicts(loaded.Inventory), isAboutAnother)
		if len(verdicts) == 0 {
			return fmt.Errorf("there is no host or resource %q%s\n--explain with no name lists them all",
				name, suggest.Hint(name, inventory.HostNames(loaded.Inventory.Hosts)))
		}
		if len(verdicts) > 1 || verdicts[0].Host == nil {
			output.Verdicts(c.out, c.style, verdicts, len(loaded.Sources) > 1)
			return nil
		}
		host = verdicts[0].Host
	}
	explanation := report.Explain(loaded.Inventory, loaded.Connections, host)
	output.Explanation(c.out, c.style, host.Name, explanation, inTheState(loaded, host))
	return nil
}

func isAbout(v report.Verdict, name string) bool {
	isPartOf := strings.HasPrefix(v.Address, name+"[") || strings.HasPrefix(v.Address, name+" (")
	return v.Name == name || v.Address == name || isPartOf
}
