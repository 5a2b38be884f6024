package backend

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tf-inventory/internal/process"
	"tf-inventory/state/backend/internal/store"
)

// LockPolicy says what to do with a state that an apply is changing.
type LockPolicy int

const (
	// WaitOnLock reads the state when the apply has ended, and fails if [Options.Timeout] runs out first.
	WaitOnLock LockPolicy = iota
	// WarnOnLock reads the state as it is and sets [Snapshot.Applying].
	WarnOnLock
	// FailOnLock returns an error.
	FailOnLock
	// IgnoreLock does not look for a lock.
	IgnoreLock
)

const lockPoll = 250 * time.Millisecond

// lockStatus is what a look at a state's lock showed.
type lockStatus struct {
	store.Apply
	// err is set if the lock could not be asked for.
	err error
}

// lookAtLock takes a lock that the credentials may not read for none, so that read-only credentials need no more
// than the state.
func (r *reader) lookAtLock(ctx context.Context, t *target) lockStatus {
	var status lockStatus
	if r.OnLock == IgnoreLock {
		return status
	}
	if t.Applying != nil {
		status.Apply, status.err = t.Applying(ctx)
	}
	if errors.Is(status.err, store.ErrAbsent) || store.IsDenied(status.err) {
		status.err = nil
	}
	// The lock may be hidden, or off with -lock=false. The apply that started this program shows all the same.
	if !status.IsRunning() && t.isSelected {
		for ancestor := range process.Ancestors() {
			if isApplyCommand(ancestor) && t.isWorkDir(ancestor.Dir) {
				return lockStatus{Apply: store.Apply{Description: "an apply is running", Process: ancestor.ID}}
			}
		}
	}
	return status
}

// awaitApply returns nil once the apply has ended, if the policy is to wait for that.
func (r *reader) awaitApply(ctx context.Context, t *target, apply store.Apply) error {
	if startedThisProgram(apply, t) {
		return fmt.Errorf("%s, and this command runs inside it, so the state may lack some of its machines\n"+
			"hand them over in the provisioner's environment: "+
			"TF_INVENTORY_RESOURCES = jsonencode({ \"TYPE.NAME\" = TYPE.NAME })", apply.Description)
	}
	if r.OnLock == FailOnLock {
		return fmt.Errorf("%s\ntry again when it has ended, or set on_lock to wait", apply.Description)
	}
	for store.Sleep(ctx, lockPoll) == nil {
		if status := r.lookAtLock(ctx, t); !status.IsRunning() && status.err == nil && ctx.Err() == nil {
			return nil
		}
	}
	hint := "to wait longer, raise --timeout or TF_INVENTORY_TIMEOUT"
	if !t.InPlace {
		hint += "; if the apply was killed, run `terraform force-unlock`"
	}
	return fmt.Errorf("%s, and it has not ended after %s\n%s", apply.Description, r.Timeout, hint)
}

// startedThisProgram reports whether the apply waits for this program, as it does for a provisioner.
// Only a local lock names its process. For any other, the lock's host and the process's directory must fit.
func startedThisProgram(apply store.Apply, t *target) bool {
	host, _ := os.Hostname()
	mayBeFromHere := apply.Who == "" || strings.HasSuffix(apply.Who, "@"+host)
	for ancestor := range process.Ancestors() {
		mayBeInProject := !t.isInProject || ancestor.Dir == "" || t.isWorkDir(ancestor.Dir)
		fitsLock := apply.Process == 0 && mayBeFromHere && mayBeInProject && isTerraform(ancestor)
		if ancestor.ID == apply.Process || fitsLock {
			return true
		}
	}
	return false
}

// isTerraform goes by the command line. A script such as terraform.sh gives its name to the process, but there the
// command line starts with the shell.
func isTerraform(p process.Process) bool {
	name := p.Name
	if len(p.CommandLine) > 0 {
		name = filepath.Base(p.CommandLine[0])
	}
	return strings.HasPrefix(name, "terraform") || strings.HasPrefix(name, "tofu")
}

func isApplyCommand(p process.Process) bool {
	return isTerraform(p) && (slices.Contains(p.CommandLine, "apply") || slices.Contains(p.CommandLine, "destroy"))
}

// isWorkDir reports whether Terraform, run in a directory, would run in the target's project.
func (t *target) isWorkDir(dir string) bool {
	return slices.ContainsFunc(t.workDirs(), func(workDir string) bool { return store.PhysicalPath(workDir) == dir })
}
