package ansible

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

func commandLineOf(pid int) []string {
	// The answer has the number of words, the program's path, padding of zeros, the words, and then the environment.
	answer, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(answer) < 4 {
		return nil
	}
	count := int(binary.NativeEndian.Uint32(answer))
	_, afterPath, _ := strings.Cut(string(answer[4:]), "\x00")
	words := splitAtZeros(strings.TrimLeft(afterPath, "\x00"))
	return words[:min(count, len(words))]
}
