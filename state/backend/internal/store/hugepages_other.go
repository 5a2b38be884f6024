//go:build !linux

package store

// preferHugePages does nothing, since only Linux takes such advice.
func preferHugePages([]byte) {}
