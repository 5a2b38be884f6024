package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/output"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory"
)

func (c *command) list(ctx context.Context) error {
	l, err := c.loadToUse(ctx)
	if err == nil {
		output.List(c.out, l.Inventory)
	}
	return err
}

func (c *command) host(ctx context.Context) error {
	l, err := c.loadToUse(ctx)
	if err == nil {
		output.Host(c.out, l.Host(c.operand))
	}
	return err
}

func (c *command) table(ctx context.Context) error {
	l, err := c.loadToShow(ctx)
	if err == nil {
		output.Table(c.out, c.style, l.Inventory)
	}
	return err
}

func (c *command) graph(ctx context.Context) error {
	l, err := c.loadToShow(ctx)
	if err == nil {
		output.Graph(c.out, c.style, l.Inventory)
	}
	return err
}

func (c *command) explain(ctx context.Context) error {
	l, err := c.loadToShow(ctx)
	if err != nil {
		return err
	}
	if h := l.Host(c.operand); h != nil {
		output.Explanation(c.out, c.style, h.Name, l.Explain(h))
		return nil
	}
	verdicts := l.Verdicts()
	if c.operand != everyHost {
		// A machine that is no host, or that lost its name, can be asked for by its cloud name or its address.
		verdicts = slices.DeleteFunc(verdicts, func(v inventory.Verdict) bool {
			return v.Name != c.operand && v.Address != c.operand && !strings.HasPrefix(v.Address, c.operand+"[") && !strings.HasPrefix(v.Address, c.operand+" (")
		})
	}
	switch {
	case len(verdicts) == 0 && c.operand == everyHost:
		fmt.Fprintln(c.out, "the state has no resources")
	case len(verdicts) == 0:
		var names []string
		for _, h := range l.Hosts {
			names = append(names, h.Name)
		}
		return fmt.Errorf("there is no host or resource %q%s\n--explain with no name lists them all", c.operand, suggest.Hint(c.operand, names))
	case len(verdicts) == 1 && verdicts[0].Host != nil && c.operand != everyHost:
		output.Explanation(c.out, c.style, verdicts[0].Host.Name, l.Explain(verdicts[0].Host))
	default:
		output.Verdicts(c.out, c.style, verdicts, len(l.sources) > 1)
	}
	return nil
}
