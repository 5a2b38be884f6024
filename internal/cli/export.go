package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/load"
	"tf-inventory/internal/output"
	"tf-inventory/internal/secret"
	"tf-inventory/inventory"
)

func (c *command) export(ctx context.Context) error {
	format := output.FormatNamed(c.operand)
	request := c.request()
	request.IsForExport = true
	loaded, err := load.Inventory(ctx, request)
	if err != nil {
		return err
	}
	loaded.Findings.Add(loaded.Config.ApplyAllow(format.Check(loaded.Inventory))...)
	if err := c.judge(ctx, loaded); err != nil {
		return err
	}
	if format.IsForConnecting {
		if err := c.checkSettings(loaded, loaded.Inventory.Hosts...); err != nil {
			return err
		}
	}
	if format.NeedsHostKeys && loaded.AsksClouds() {
		if err := loaded.Clouds.ReadHostKeys(ctx, loaded.Inventory.Hosts); err != nil {
			return err
		}
	}
	var leftOut finding.List
	if c.outputPath == "" || c.outputPath == "-" {
		if holdsSecrets(loaded) {
			c.keepOutputPrivate()
		}
		leftOut = format.Write(c.out, loaded.Inventory, loaded.Connections)
	} else {
		leftOut, err = exportToFile(c.outputPath, format, loaded)
	}
	if pathErr, isPathErr := errors.AsType[*fs.PathError](err); isPathErr {
		err = pathErr.Err
	}
	if err != nil {
		return fmt.Errorf("--output %s: %w\nnothing was changed; name a file in a directory that you can write to",
			c.outputPath, err)
	}
	c.warnOf(loaded.Config.ApplyAllow(leftOut))
	return nil
}

// holdsSecrets reports whether an export may hold sensitive values, or variables that are named like secrets.
func holdsSecrets(loaded *load.Result) bool {
	hasSecret := func(vars []ansible.Variable) bool {
		return slices.ContainsFunc(vars, func(v ansible.Variable) bool { return !secret.MayShow(v.Name, v.JSON) })
	}
	return !loaded.Config.Inventory.IncludeSensitive.IsEmpty() ||
		hasSecret(loaded.Inventory.Vars) ||
		slices.ContainsFunc(loaded.Inventory.Groups, func(g *inventory.Group) bool { return hasSecret(g.Vars) }) ||
		slices.ContainsFunc(loaded.Inventory.Hosts, func(h *inventory.Host) bool { return hasSecret(h.Vars) })
}

// keepOutputPrivate closes the file that the shell has redirected standard output to, if any, to other users.
func (c *command) keepOutputPrivate() {
	file, isFile := c.Stdout.(*os.File)
	if !isFile {
		return
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Mode().Perm()&^ownerOnly == 0 {
		return
	}
	if err := file.Chmod(info.Mode().Perm() & ownerOnly); err != nil {
		c.warn("the export holds secrets, and others may read the file that it goes to\nuse --output")
	}
}
