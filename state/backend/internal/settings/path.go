package settings

import (
	"os"
	"path/filepath"
	"strings"
)

// Path resolves a path that starts at dir or at "~". It leaves "" as it is.
func Path(dir, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, path[1:])
		}
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	// Joining removes "dir/.." as text, which names another place when dir is a link.
	if strings.HasPrefix(filepath.Clean(path), "..") {
		if physical, err := filepath.EvalSymlinks(dir); err == nil {
			dir = physical
		}
	}
	return filepath.Join(dir, path)
}
