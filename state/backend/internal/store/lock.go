package store

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"tf-inventory/internal/web"
)

// describeLock reads the JSON that Terraform keeps with a lock. The sentence is "" unless the lock is an apply's.
func describeLock(body []byte) (sentence string, understood bool) {
	var lock struct{ Operation, Who, Created string }
	if json.Unmarshal(body, &lock) != nil || lock.Operation == "" {
		return "", false
	}
	if lock.Operation != "OperationTypeApply" {
		return "", true
	}
	sentence = "an apply is running"
	if lock.Who != "" {
		sentence += ", started by " + web.Printable(lock.Who)
	}
	if created, err := time.Parse(time.RFC3339, lock.Created); err == nil {
		sentence += " at " + created.UTC().Format("2006-01-02 15:04:05 MST")
	}
	return sentence, true
}

// describeHeldLock is for a lock that is known to be held, whose info may be missing.
func describeHeldLock(info []byte) string {
	if sentence, understood := describeLock(info); understood {
		return sentence
	}
	return "an apply may be running: the state is locked, and the lock does not say why"
}

// localApply trusts only the kernel's lock, since a killed Terraform leaves its lock-info file behind.
func localApply(ctx context.Context, path string) string {
	// The info file is written just after the lock is taken, and removed just before it is released.
	for range 5 {
		if !isWriteLocked(path) {
			return ""
		}
		for _, name := range []string{path, PhysicalPath(path)} {
			body, _ := os.ReadFile(lockInfoPath(name))
			if sentence, understood := describeLock(body); understood {
				return sentence
			}
		}
		if err := Sleep(ctx, 10*time.Millisecond); err != nil {
			break
		}
	}
	return "an apply may be running: another process has locked the state, and its lock-info file cannot be read"
}

// lockInfoPath names a hidden file. A state whose name starts with a dot gets no second one.
func lockInfoPath(statePath string) string {
	dir, name := filepath.Split(statePath)
	return filepath.Join(dir, "."+strings.TrimPrefix(name, ".")+".lock.info")
}

// isWriteLocked asks without taking a lock: Terraform does not wait for one, so even a brief one could fail an apply.
func isWriteLocked(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	lock := unix.Flock_t{Type: unix.F_RDLCK}
	return unix.FcntlFlock(file.Fd(), unix.F_GETLK, &lock) == nil && lock.Type != unix.F_UNLCK
}
