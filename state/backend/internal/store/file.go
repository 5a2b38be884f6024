package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"tf-inventory/state"
)

// Stream is a state that can be read once, such as standard input.
func Stream(location string, r io.Reader) *Object {
	return &Object{Location: location, ID: location, Fetch: func(ctx context.Context, limit int64) ([]byte, error) {
		return Interruptible(ctx, func() ([]byte, error) {
			if file, ok := r.(*os.File); ok {
				return readOpenFile(file, limit)
			}
			return ReadStream(r, -1, limit)
		})
	}}
}

// File is a state in a file, a named pipe or a device.
func File(path string) *Object {
	info, err := os.Stat(path)
	regular := err != nil || info.Mode().IsRegular()
	object := &Object{Location: path, ID: PhysicalPath(path), InPlace: regular}
	object.Fetch = func(ctx context.Context, limit int64) ([]byte, error) {
		data, err := Interruptible(ctx, func() ([]byte, error) { return readFile(path, limit) })
		if info, err := os.Stat(path); err == nil && regular {
			object.Written = info.ModTime()
		}
		return data, err
	}
	if regular {
		object.Applying = func(ctx context.Context) (Apply, error) { return localApply(ctx, path) }
	}
	return object
}

// AbsolutePath returns path as it is if the working directory is unknown.
func AbsolutePath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// PhysicalPath is [AbsolutePath] with links resolved, if the path exists.
func PhysicalPath(path string) string {
	if physical, err := filepath.EvalSymlinks(AbsolutePath(".")); err == nil && !filepath.IsAbs(path) {
		path = filepath.Join(physical, path)
	}
	if physical, err := filepath.EvalSymlinks(path); err == nil {
		return physical
	}
	return path
}

// Interruptible abandons work that cannot be cancelled, such as reading a pipe, when the context ends.
func Interruptible[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func readFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return nil, fmt.Errorf("no such file, nor a directory %s\ncheck the path", filepath.Dir(path))
		}
		return nil, Absent("no such file\ncheck the path, or run `terraform apply` to create the state")
	} else if err != nil {
		return nil, fileError(err)
	}
	defer file.Close()
	return readOpenFile(file, limit)
}

var errFileChanged = fmt.Errorf("%w: the file changed while it was read\ntry again", state.ErrTruncated)

func readOpenFile(file *os.File, limit int64) ([]byte, error) {
	before, err := file.Stat()
	switch {
	case err != nil:
		return nil, fileError(err)
	case before.IsDir():
		return nil, errors.New("is a directory, not a state file\nname a Terraform project with project_path")
	case !before.Mode().IsRegular():
		return ReadStream(file, -1, limit)
	}
	data, err := readRegularFile(file, before.Size(), limit)
	if err != nil {
		return nil, fileError(err)
	}
	// The start of one version and the end of the next could add up to valid JSON.
	after, err := file.Stat()
	if err == nil && (after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime())) {
		return nil, errFileChanged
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
