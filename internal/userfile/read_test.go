package userfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestReadWholeTakesAFileUpToTheLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "hosts.ini")
	if _, err := ReadWhole(path, 4); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
	if err := os.WriteFile(path, []byte("web\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if data, err := ReadWhole(path, 4); err != nil || string(data) != "web\n" {
		t.Errorf("at the limit: got %q and %v", data, err)
	}
	if _, err := ReadWhole(path, 3); !errors.Is(err, ErrTooLarge) {
		t.Errorf("above the limit: %v", err)
	}
}

func TestReadWholeCountsTheBytesOfAFileWithNoSize(t *testing.T) {
	if _, err := ReadWhole("/dev/zero", 1000); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestReadWholeRefusesALargeFileUnread(t *testing.T) {
	const limit = 64 << 20
	path := filepath.Join(t.TempDir(), "hosts.ini")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, limit+1)); err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := ReadWhole(path, limit)
	runtime.ReadMemStats(&after)
	if !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
		t.Errorf("took %d MiB to refuse the file", used>>20)
	}
}
