package store

import "golang.org/x/sys/unix"

// preferHugePages asks the kernel to provide a large buffer in few pages. Taking thousands of small ones costs more
// than reading the file does. A kernel that refuses gives small pages as before.
func preferHugePages(buffer []byte) { _ = unix.Madvise(buffer, unix.MADV_HUGEPAGE) }
