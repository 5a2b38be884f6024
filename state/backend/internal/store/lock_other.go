//go:build !unix

package store

// isWriteLocked cannot tell on systems that have no way to test a lock without taking it.
func isWriteLocked(string) bool { return false }
