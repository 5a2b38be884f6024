package userfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestReplaceKeepsALinkAndTheAllowedPermissions(t *testing.T) {
	for allowed, want := range map[fs.FileMode]fs.FileMode{fs.ModePerm: 0o664, 0o700: 0o600} {
		dir := t.TempDir()
		target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
		err := errors.Join(os.WriteFile(target, nil, 0o600), os.Chmod(target, 0o664), os.Symlink("target", link),
			Replace(link, []byte("new"), allowed))
		if err != nil {
			t.Fatal(err)
		}
		content, _ := os.ReadFile(target)
		info, _ := os.Stat(target)
		entries, _ := os.ReadDir(dir)
		if string(content) != "new" || info.Mode() != want || len(entries) != 2 {
			t.Errorf("allowed %v: got %q with mode %v among %v", allowed, content, info.Mode(), entries)
		}
	}
}
