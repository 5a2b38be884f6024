package userfile

import (
	"os"
	"os/user"
	"path/filepath"
	"strings"
)

// ExpandHome fills in a leading ~ or ~NAME, as a shell does. If that home is not known, the path stays as it is.
func ExpandHome(path string) string {
	first, rest, _ := strings.Cut(path, "/")
	name, hasTilde := strings.CutPrefix(first, "~")
	if !hasTilde {
		return path
	}
	if name == "" {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	} else if account, err := user.Lookup(name); err == nil {
		return filepath.Join(account.HomeDir, rest)
	}
	return path
}

// Resolve resolves a path that starts at dir or at "~". It leaves "" as it is.
func Resolve(dir, path string) string {
	if expanded := ExpandHome(path); expanded != path || path == "" || filepath.IsAbs(path) {
		return expanded
	}
	// Joining removes "dir/.." as text, which names another place when dir is a link.
	if strings.HasPrefix(filepath.Clean(path), "..") {
		if physical, err := filepath.EvalSymlinks(dir); err == nil {
			dir = physical
		}
	}
	return filepath.Join(dir, path)
}
