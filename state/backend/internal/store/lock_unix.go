//go:build unix

package store

import (
	"os"

	"golang.org/x/sys/unix"
)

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
