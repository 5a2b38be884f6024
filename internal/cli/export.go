package cli

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tf-inventory/internal/output"
)

func (c *command) export(ctx context.Context) error {
	l, err := c.loadToUse(ctx)
	if err != nil {
		return err
	}
	var leftOut []string
	write := func(w *bufio.Writer) {
		switch c.operand {
		case "ini":
			leftOut = output.INI(w, l.Inventory)
		case "yaml":
			output.YAML(w, l.Inventory)
		default:
			leftOut = output.SSHConfig(w, l.Inventory)
		}
	}
	if c.outputPath == "" || c.outputPath == "-" {
		write(c.out)
	} else if err := c.writeExport(l, write); err != nil {
		if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
			err = pathErr.Err
		}
		return fmt.Errorf("--output %s: %w\nnothing was changed; name a file in a directory that you can write to", c.outputPath, err)
	}
	leftOut = slices.Compact(leftOut)
	if count := len(leftOut); count > 0 {
		if count > 5 {
			leftOut = append(leftOut[:5], fmt.Sprintf("and %d more", count-5))
		}
		c.warn(fmt.Sprintf("left out, because the %s format cannot hold it safely: %s\n--export yaml holds everything", c.operand, strings.Join(leftOut, ", ")))
	}
	return nil
}

func (c *command) writeExport(l *loaded, write func(*bufio.Writer)) error {
	inputs := []string{l.config.Path}
	for _, source := range l.sources {
		inputs = append(inputs, source.Location)
	}
	target, _ := os.Stat(c.outputPath)
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(info, target) {
			return errors.New("this is the config or the state that the inventory is made from")
		}
	}
	mode := fs.FileMode(0o644) // ssh refuses a config that the group may write
	if l.config.Inventory.IncludeSensitive {
		mode = 0o600
	}
	return replaceFile(c.outputPath, mode, write)
}

// replaceFile leaves either the old content or all of the new. An existing file keeps its mode, and a link its target.
func replaceFile(path string, mode fs.FileMode, write func(*bufio.Writer)) error {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	old, _ := os.Stat(path)
	if old != nil && !old.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	temporary := filepath.Join(filepath.Dir(path), ".tf-inventory-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	if old != nil {
		err = file.Chmod(old.Mode().Perm())
	}
	w := bufio.NewWriter(file)
	write(w)
	if err := errors.Join(err, w.Flush(), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}
