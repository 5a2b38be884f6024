package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"tf-inventory/groups"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/diff"
	"tf-inventory/internal/load"
	"tf-inventory/internal/output"
	"tf-inventory/internal/userfile"
	"tf-inventory/state/backend"
)

func (c *command) diff(ctx context.Context) error {
	isStatic := isStaticInventory(c.operand)
	if c.exact && !isStatic {
		return errors.New("--exact compares with an INI or YAML inventory, not with a state or a plan\n" +
			"leave it out, or compare with the --export yaml of that state")
	}
	request := c.request()
	request.AllowAbsent = !isStatic // The other state may be the plan of a first apply.
	if !isStatic {
		// The other side is a state, so what the cloud says would all count as a change.
		request.Live, request.StatesOnly = new(false), true
	}
	loaded, err := c.loadToShow(ctx, request)
	if err != nil {
		return err
	}
	result := output.Comparison{Before: describeSources(loaded), After: c.operand}
	if isStatic {
		err = c.compareWithStatic(loaded, &result)
	} else {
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

func isStaticInventory(path string) bool {
	ext := strings.ToLower(filepath.Ext(path))
	info, err := os.Stat(path)
	switch {
	case backend.IsURL(path) || ext == ".tfstate" || ext == ".json" || err == nil && info.IsDir():
		return false
	case ext == ".ini" || ext == ".yml" || ext == ".yaml":
		return true
	case err != nil || !info.Mode().IsRegular():
		return false
	}
	start, _ := userfile.ReadAtMost(path, 4096)
	return len(bytes.TrimSpace(start)) > 0 && !startsLikeState(start)
}

// startsLikeState knows JSON, a zipped plan, gzip, and the output of the setup-terraform wrapper.
func startsLikeState(start []byte) bool {
	text := bytes.TrimSpace(userfile.UTF8(start))
	for _, prefix := range []string{"{", "PK\x03", "\x1f\x8b", "[command]/", "::debug::"} {
		if bytes.HasPrefix(text, []byte(prefix)) {
			return true
		}
	}
	return false
}

func (c *command) compareWithStatic(loaded *load.Result, result *output.Comparison) error {
	file, err := static.Load(c.operand)
	if err != nil {
		return err
	}
	c.warnOfFile(file)
	paired := diff.PairWithFile(loaded.Inventory, loaded.Connections, file)
	result.IgnoredGroups = paired.IgnoredGroups()
	result.CouldBeExact = !c.exact
	if c.exact {
		result.Changes = paired.ExactChanges(loaded.Inventory.Secrets().InFile(file.Texts...))
	} else {
		result.Changes = paired.Changes()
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
	result.Changes = diff.Compare(loaded.Inventory, other.Inventory)
	return nil
}
