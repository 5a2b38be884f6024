package plugin

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/userfile"
)

// signature starts the plugin of every release. Only a file that has it is ever replaced.
const signature = "# Written by tf-inventory,"

// HomeDir returns the folder in the user's home where Ansible looks for inventory plugins by default.
func HomeDir(settings ansible.Config) (string, error) {
	home := settings.Get(ansible.Home)
	if _, err := os.UserHomeDir(); err != nil && !home.IsSet() {
		return "", fmt.Errorf("cannot find the home folder: %w\nname a folder with --install-plugin=DIR", err)
	}
	return filepath.Join(home.Text, "plugins", "inventory"), nil
}

// Install writes the plugin into dir, which it makes if need be. It reports false if the plugin was there already.
func Install(dir string) (changed bool, err error) {
	path := filepath.Join(dir, FileName)
	old := readRegular(path)
	if old == Source {
		return false, nil
	}
	// A link belongs to whoever made it, even when it leads to one of our files.
	info, err := os.Lstat(path)
	if err == nil && (!info.Mode().IsRegular() || !strings.HasPrefix(old, signature)) {
		return false, fmt.Errorf("%s exists, and tf-inventory did not write it\n"+
			"nothing was changed; move it away, or name another folder with --install-plugin=DIR", path)
	}
	if err = os.MkdirAll(filepath.Dir(path), 0o755); err == nil {
		err = userfile.Replace(path, []byte(Source), fs.ModePerm)
	}
	if pathErr, isPathErr := errors.AsType[*fs.PathError](err); isPathErr {
		err = pathErr.Err
	}
	if err != nil {
		return false, fmt.Errorf("cannot write %s: %w\n"+
			"name a folder that you can write to with --install-plugin=DIR", path, err)
	}
	return true, nil
}

// readRegular returns "" for a file that cannot be read, and for a pipe, which could block.
func readRegular(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, _ := os.ReadFile(path)
	return string(data)
}
