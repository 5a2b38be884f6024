package cli

import (
	"context"

	"tf-inventory/internal/output"
)

func (c *command) list(ctx context.Context) error {
	loaded, err := c.loadToUse(ctx, c.request())
	if err != nil {
		return err
	}
	output.List(c.out, loaded.Inventory)
	return nil
}

func (c *command) host(ctx context.Context) error {
	loaded, err := c.loadToUse(ctx, c.request())
	if err != nil {
		return err
	}
	output.Host(c.out, loaded.Host(c.operand))
	return nil
}

func (c *command) table(ctx context.Context) error {
	loaded, err := c.loadToShow(ctx, c.request())
	if err != nil {
		return err
	}
	output.Table(c.out, c.style, loaded.Inventory)
	return nil
}

func (c *command) graph(ctx context.Context) error {
	loaded, err := c.loadToShow(ctx, c.request())
	if err != nil {
		return err
	}
	output.Graph(c.out, c.style, loaded.Inventory)
	return nil
}
