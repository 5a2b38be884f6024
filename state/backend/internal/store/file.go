package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"tf-inventory/state"
	"tf-inventory/state/backend/internal/settings"
)

const stateFileName = "terraform.tfstate"

// Stream is a state that can be read once, such as standard input.
func Stream(location string, r io.Reader) *Object {
	return &Object{Location: location, ID: location, Fetch: func(ctx context.Context, limit int64) ([]byte, error) {
		return interruptible(ctx, func() ([]byte, error) {
			if file, ok := r.(*os.File); ok {
				return readOpenFile(file, limit)
			}
			return readAll(r, -1, limit)
		})
	}}
}

// File is a state in a file, a named pipe or a device.
func File(path string) *Object {
	info, err := os.Stat(path)
	regular := err != nil || info.Mode().IsRegular()
	object := &Object{Location: path, ID: physicalPath(path), InPlace: regular}
	object.Fetch = func(ctx context.Context, limit int64) ([]byte, error) {
		return interruptible(ctx, func() ([]byte, error) { return readFile(path, limit) })
	}
	if regular {
		object.Applying = func(ctx context.Context) string { return localApply(ctx, path) }
	}
	return object
}

func physicalPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if physical, err := filepath.EvalSymlinks(path); err == nil {
		return physical
	}
	return path
}

// interruptible abandons a read when the context ends, since opening or reading a pipe cannot be cancelled.
func interruptible(ctx context.Context, read func() ([]byte, error)) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func readFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return nil, fmt.Errorf("no such file, nor a directory %s\ncheck the path", filepath.Dir(path))
		}
		return nil, absent("no such file\ncheck the path, or run `terraform apply` to create the state")
	} else if err != nil {
		return nil, fileError(err)
	}
	defer file.Close()
	return readOpenFile(file, limit)
}

func readOpenFile(file *os.File, limit int64) ([]byte, error) {
	before, err := file.Stat()
	switch {
	case err != nil:
		return nil, fileError(err)
	case before.IsDir():
		return nil, errors.New("is a directory, not a state file\nname a Terraform project with project_path")
	case !before.Mode().IsRegular():
		return readAll(file, -1, limit)
	}
	data, err := readAll(file, before.Size(), limit)
	if err != nil {
		return nil, fileError(err)
	}
	// The start of one version and the end of the next could add up to valid JSON.
	if after, err := file.Stat(); err == nil && (after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime())) {
		return nil, fmt.Errorf("%w: the file changed while it was read\ntry again", state.ErrTruncated)
	}
	return data, nil
}

// fileError drops the path, which the caller puts first.
func fileError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%w\ncheck the path, and that this user may read it", pathErr.Err)
	}
	return err
}

type local struct{ defaultPath, workspaceDir string }

// Local is the backend that keeps states in files.
func Local(s *settings.Settings) (Backend, error) {
	return local{
		defaultPath:  settings.Path(s.Dir, cmp.Or(s.String("path"), stateFileName)),
		workspaceDir: settings.Path(s.Dir, cmp.Or(s.String("workspace_dir"), stateFileName+".d")),
	}, s.Err()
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
	candidates := []string{DefaultWorkspace}
	for _, entry := range entries {
		if !entry.Type().IsRegular() && entry.Name() != DefaultWorkspace {
			candidates = append(candidates, entry.Name())
		}
	}
	var names []string
	for _, name := range candidates {
		if _, err := os.Stat(l.path(name)); !errors.Is(err, fs.ErrNotExist) {
			names = append(names, name)
		}
	}
	return names, nil
}

func (l local) Object(workspace string) (*Object, error) {
	object := File(l.path(workspace))
	fetch := object.Fetch
	object.Fetch = func(ctx context.Context, limit int64) ([]byte, error) {
		if _, err := os.Stat(object.Location); errors.Is(err, fs.ErrNotExist) {
			others, _ := l.Workspaces(ctx)
			return nil, noWorkspace(workspace, others)
		}
		return fetch(ctx, limit)
	}
	return object, nil
}
