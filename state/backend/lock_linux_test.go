package backend_test

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"tf-inventory/internal/dev/testenv"
	"tf-inventory/state/backend"
)

func TestLocalLock(t *testing.T) {
	const info = ".terraform.tfstate.lock.info"
	dir := tree(t, files{"terraform.tfstate": stateOf("s"), info: `{"Operation":"OperationTypeApply"}`})
	strict := options{OnLock: backend.FailOnLock}
	mustRead(t, strict, source{Dir: dir}) // a leftover proves nothing

	path := lockForWriting(t, filepath.Join(dir, "terraform.tfstate"))
	wantError(t, strict, source{StateFile: path}, "an apply is running")
	testenv.WriteFiles(t, dir, files{info: `{"Operation":"OperationTypePlan"}`})
	mustRead(t, strict, source{Dir: dir})
	testenv.WriteFiles(t, dir, files{info: ""})
	wantError(t, strict, source{Dir: dir}, "may be running")
}

func TestLockInfoOfAHiddenState(t *testing.T) {
	dir := tree(t, files{".state": stateOf("s"), ".state.lock.info": `{"Operation":"OperationTypePlan"}`})
	mustRead(t, options{OnLock: backend.FailOnLock}, source{StateFile: lockForWriting(t, filepath.Join(dir, ".state"))})
}

// lockForWriting holds a lock until the test ends, and returns the path.
func lockForWriting(t *testing.T, path string) string {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	// Unlike an ordinary lock, this kind shows to the process that holds it.
	if err := unix.FcntlFlock(file.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_WRLCK}); err != nil {
		t.Fatal(err)
	}
	return path
}
