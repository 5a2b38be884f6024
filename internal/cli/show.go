package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"tf-inventory/internal/output"
	"tf-inventory/internal/plugin"
	"tf-inventory/internal/terminal"
)

func (c *command) list(ctx context.Context) error {
	request := c.request()
	request.AnsibleArgs = plugin.AnsibleArgs()
	loaded, err := c.loadToUse(ctx, request)
	if err != nil {
		return err
	}
	return c.printJSON(func(w *bufio.Writer) { output.List(w, loaded.Inventory) })
}

func (c *command) host(ctx context.Context) error {
	loaded, err := c.loadToUse(ctx, c.request())
	if err != nil {
		return err
	}
	return c.printJSON(func(w *bufio.Writer) { output.Host(w, loaded.Inventory.Host(c.operand)) })
}

// printJSON indents the JSON on a terminal.
func (c *command) printJSON(write func(*bufio.Writer)) error {
	if !c.style.IsTerminal {
		write(c.out)
		return nil
	}
	var compact, indented bytes.Buffer
	w := bufio.NewWriter(&compact)
	write(w)
	if err := errors.Join(w.Flush(), json.Indent(&indented, compact.Bytes(), "", "  ")); err != nil {
		return err
	}
	// Inside a JSON string, the \uXXXX that a terminal needs means the same character.
	_, err := c.out.WriteString(terminal.SafeLines(indented.String(), ""))
	return err
}

func (c *command) table(ctx context.Context) error {
	loaded, err := c.loadToShow(ctx, c.request())
	if err != nil {
		return err
	}
	output.Table(c.out, c.style, loaded.Inventory, loaded.Connections)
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
