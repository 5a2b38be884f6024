package backend_test

import (
	"os"
	"path/filepath"
	"strings"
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

	file, err := os.OpenFile(filepath.Join(dir, "terraform.tfstate"), os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	// Unlike an ordinary lock, this kind shows to the process that holds it.
	if err := unix.FcntlFlock(file.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_WRLCK}); err != nil {
		t.Fatal(err)
	}
	wantError(t, strict, source{StateFile: file.Name()}, "an apply is running")
	testenv.WriteFiles(t, dir, files{info: `{"Operation":"OperationTypePlan"}`})
	mustRead(t, strict, source{Dir: dir})
	testenv.WriteFiles(t, dir, files{info: ""})
	if got := mustRead(t, options{}, source{Dir: dir})[0].Applying; !strings.Contains(got, "may be running") {
		t.Errorf("got %q", got)
	}
}
