package store

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"tf-inventory/internal/web"
)

const maxLockSize = 64 << 10

// Apply is an apply that holds a state's lock. The zero Apply means that none does, as during a plan.
type Apply struct {
	// Description is a sentence for a message.
	Description string
	// Who is "user@host", or "" if the lock does not say.
	Who string
	// Process is the id of the local process that holds the lock, or 0 if that is unknown.
	Process int
}

// IsRunning reports whether there is an apply.
func (a Apply) IsRunning() bool { return a.Description != "" }

// parseLockInfo reads the JSON that Terraform keeps with a lock.
func parseLockInfo(body []byte) (apply Apply, understood bool) {
	var lock struct{ Operation, Who, Created string }
	if json.Unmarshal(body, &lock) != nil || lock.Operation == "" {
		return Apply{}, false
	}
	if lock.Operation != "OperationTypeApply" {
		return Apply{}, true
	}
	apply = Apply{Description: "an apply is running", Who: lock.Who}
	if lock.Who != "" {
		apply.Description += ", started by " + web.Printable(lock.Who)
	}
	if created, err := time.Parse(time.RFC3339, lock.Created); err == nil {
		apply.Description += " at " + created.UTC().Format("2006-01-02 15:04:05 MST")
	}
	return apply, true
}

var errNoLockInfo = errors.New("the answer is not a lock's info\ncheck the endpoint, and any proxy on the way")

// applyOfLockFile is for a backend whose lock is an object that holds the info.
func applyOfLockFile(body []byte) (Apply, error) {
	if !json.Valid(body) {
		return Apply{}, errNoLockInfo
	}
	apply, _ := parseLockInfo(body)
	return apply, nil
}

// applyOfHeldLock is for a lock that is known to be held, whose info may be missing.
func applyOfHeldLock(info []byte) Apply {
	if apply, understood := parseLockInfo(info); understood {
		return apply
	}
	return Apply{Description: "an apply may be running: the state is locked, and the lock does not say why"}
}

// localApply trusts only the kernel's lock, since a killed Terraform leaves its lock-info file behind.
func localApply(ctx context.Context, path string) (Apply, error) {
	// The info file is written just after the lock is taken, and removed just before it is released.
	for attempt := 1; ; attempt++ {
		isLocked, holder := writeLock(path)
		if !isLocked {
			return Apply{}, nil
		}
		info, err := os.ReadFile(lockInfoPath(path))
		if err != nil {
			info, _ = os.ReadFile(lockInfoPath(PhysicalPath(path)))
		}
		if _, understood := parseLockInfo(info); understood || attempt == 5 || Sleep(ctx, 10*time.Millisecond) != nil {
			apply := applyOfHeldLock(info)
			apply.Process = holder
			return apply, nil
		}
	}
}

// lockInfoPath names a hidden file. A state whose name starts with a dot gets no second one.
func lockInfoPath(statePath string) string {
	dir, name := filepath.Split(statePath)
	return filepath.Join(dir, "."+strings.TrimPrefix(name, ".")+".lock.info")
}

// writeLock asks without taking a lock: Terraform does not wait for one, so even a brief one could fail an apply.
// Where the file system has no locks, Terraform cannot hold one either.
func writeLock(path string) (isLocked bool, holder int) {
	file, err := os.Open(path)
	if err != nil {
		return false, 0
	}
	defer file.Close()
	lock := unix.Flock_t{Type: unix.F_RDLCK}
	isLocked = unix.FcntlFlock(file.Fd(), unix.F_GETLK, &lock) == nil && lock.Type != unix.F_UNLCK
	return isLocked, max(int(lock.Pid), 0)
}
