package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"tf-inventory/groups"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/diff"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/load"
	"tf-inventory/internal/output"
	"tf-inventory/inventory"
)

func (c *command) diff(ctx context.Context) error {
	kind := kindOfOther(c.operand)
	request := c.request()
	request.IsForExport = true // The other side may be one.
	var input bytes.Buffer
	switch kind {
	case otherConfig:
		request.Stdin = io.TeeReader(c.Stdin, &input) // Both configs may read a state from there.
	case otherState:
		request.AllowAbsent = true // The other state may be the plan of a first apply.
		// The other side is a state, so what the cloud says would all count as a change.
		request.Live, request.StatesOnly = new(false), true
	}
	loaded, err := c.loadToShow(ctx, request)
	if err != nil {
		return err
	}
	result := output.Comparison{Before: describeSources(loaded), After: c.operand}
	switch kind {
	case otherStatic:
		err = c.compareWithStatic(loaded, &result)
	case otherConfig:
		request.Config, request.Stdin = c.operand, io.MultiReader(&input, c.Stdin)
		err = c.compareWithConfig(ctx, loaded, request, &result)
	default:
		err = c.compareWithState(ctx, loaded, &result)
	}
	if err != nil {
		return fmt.Errorf("--diff: %w", err)
	}
	return c.printComparison(result)
}

func describeSources(loaded *load.Result) string {
	if len(loaded.Sources) == 1 {
		return loaded.Sources[0].Location
	}
	return loaded.Config.Path
}

// printComparison ends a mode with exit code 2 if something differs.
func (c *command) printComparison(result output.Comparison) error {
	result.Differs = len(result.Changes) > 0
	if !c.asJSON {
		result.Write(c.out, c.style)
	} else if err := output.JSON(c.out, result); err != nil {
		return err
	}
	if result.Differs {
		return errNotMet
	}
	return nil
}

func (c *command) compareWithStatic(loaded *load.Result, result *output.Comparison) error {
	file, err := static.Load(c.operand)
	if err != nil {
		return err
	}
	c.warnOfFile(file)
	paired := diff.PairWithFile(loaded.Inventory, loaded.Connections, file)
	secrets := loaded.Inventory.Secrets().InFile(file.Texts...)
	result.IgnoredGroups = secrets.ShowTexts(paired.IgnoredGroups())
	result.CouldBeExact = !c.exact
	if c.exact {
		result.Changes = paired.ExactChanges(secrets)
	} else {
		result.Changes = paired.Changes()
		diff.Hide(result.Changes, secrets)
	}
	c.warnOfCleanedGroup(loaded, result.Changes)
	return nil
}

func (c *command) warnOfFile(file *static.Inventory) {
	for _, f := range file.Findings {
		c.warn(f.At(f.Subject).Message)
	}
}

// warnOfCleanedGroup speaks of the first group that differs only in the characters that a name may have here.
func (c *command) warnOfCleanedGroup(loaded *load.Result, changes []diff.Change) {
	for _, change := range changes {
		for _, name := range change.Joined {
			clean := groups.CleanName(name, false)
			if loaded.Inventory.Group(name) == nil && loaded.Inventory.Group(clean) != nil {
				c.warn("the file's group " + name + " is " + clean + " here\n" +
					"to keep such names, set sanitize_groups: false")
				return
			}
		}
	}
}

func (c *command) compareWithState(ctx context.Context, loaded *load.Result, result *output.Comparison) error {
	other, err := loaded.WithState(ctx, c.operand)
	if err != nil {
		return err
	}
	c.warnOf(other.Findings)
	result.After = other.Location
	result.Changes = c.changesBetween(loaded.Inventory, other.Inventory)
	return nil
}

func (c *command) compareWithConfig(
	ctx context.Context, loaded *load.Result, request load.Request, result *output.Comparison,
) error {
	other, err := load.Inventory(ctx, request)
	if err != nil {
		return err
	}
	// Both configs mostly read one state, and what is said about that need not be said twice.
	other.Findings = slices.DeleteFunc(other.Findings, func(f finding.Finding) bool {
		return slices.Contains(loaded.Findings, f)
	})
	c.warnOf(other.WithoutSecrets(other.Findings))
	result.Before = cmp.Or(loaded.Config.Path, result.Before)
	result.Changes = c.changesBetween(loaded.Inventory, other.Inventory)
	return nil
}

func (c *command) changesBetween(before, after *inventory.Inventory) []diff.Change {
	compare := diff.Compare
	if c.exact {
		compare = diff.CompareExactly
	}
	changes := compare(before, after)
	if len(changes) > 0 {
		diff.Hide(changes, before.Secrets())
		diff.Hide(changes, after.Secrets())
	}
	return changes
}
