package userfile

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Replace writes a file in one step, so that a reader finds either the old content or all of the new.
// A link is followed, and stays a link. The file keeps its permissions, less those that are not in allowed.
func Replace(path string, content []byte, allowed fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// The group may not write a new file, because ssh refuses such a config.
	permissions := renameio.WithPermissions(0o644 & allowed)
	if old, err := os.Stat(path); err == nil {
		permissions = renameio.WithStaticPermissions(old.Mode() & allowed)
	}
	file, err := renameio.NewPendingFile(path, permissions, renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }()
	if _, err := file.Write(content); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}
