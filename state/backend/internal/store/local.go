package store

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"tf-inventory/internal/userfile"
	"tf-inventory/state/backend/internal/settings"
)

const stateFileName = "terraform.tfstate"

type local struct{ defaultPath, workspaceDir string }

// OpenLocal opens the backend that keeps states in files.
func OpenLocal(s *settings.Settings, _ *Shared) (Backend, error) {
	defaultPath, workspaceDir := LocalPaths(s)
	return local{defaultPath, workspaceDir}, s.Err()
}

// LocalPaths returns the local backend's file for the default workspace, and its directory for the others.
func LocalPaths(s *settings.Settings) (defaultPath, workspaceDir string) {
	return userfile.Resolve(s.Dir, cmp.Or(s.String("path"), stateFileName)),
		userfile.Resolve(s.Dir, cmp.Or(s.String("workspace_dir"), stateFileName+".d"))
}

func (l local) path(workspace string) string {
	if workspace == DefaultWorkspace {
		return l.defaultPath
	}
	return filepath.Join(l.workspaceDir, workspace, stateFileName)
}

func (l local) Workspaces(context.Context) ([]string, error) {
	entries, err := os.ReadDir(l.workspaceDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	if _, err := os.Lstat(l.defaultPath); !errors.Is(err, fs.ErrNotExist) {
		names = append(names, DefaultWorkspace)
	}
	for _, entry := range entries {
		if !entry.Type().IsRegular() && entry.Name() != DefaultWorkspace {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

func (l local) Object(workspace string) (*Object, error) {
	object := File(l.path(workspace))
	fetch := object.Fetch
	object.Fetch = func(ctx context.Context, limit int64) ([]byte, error) {
		if _, err := os.Stat(object.Location); !errors.Is(err, fs.ErrNotExist) {
			return fetch(ctx, limit)
		}
		if isBrokenLink(object.Location) || isBrokenLink(filepath.Dir(object.Location)) {
			return nil, errors.New("a link on the way to the state leads nowhere\nmend it, or mount what it points to")
		}
		return nil, NoWorkspace(workspace)
	}
	return object, nil
}

func isBrokenLink(path string) bool {
	_, linkErr := os.Lstat(path)
	_, err := os.Stat(path)
	return linkErr == nil && err != nil
}
