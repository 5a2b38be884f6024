package process

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

// Describe returns what the system shows of a process.
func Describe(id int) Process {
	p := Process{ID: id, CommandLine: commandLineOf(id)}
	if info, err := unix.SysctlKinfoProc("kern.proc.pid", id); err == nil {
		p.Name, p.ParentID = unix.ByteSliceToString(info.Proc.P_comm[:]), int(info.Eproc.Ppid)
	}
	return p
}

func commandLineOf(id int) []string {
	// The answer has the number of words, the program's path, padding of zeros, the words, and then the environment.
	answer, err := unix.SysctlRaw("kern.procargs2", id)
	if err != nil || len(answer) < 4 {
		return nil
	}
	count := int(binary.NativeEndian.Uint32(answer))
	_, afterPath, _ := strings.Cut(string(answer[4:]), "\x00")
	words := splitAtZeros(strings.TrimLeft(afterPath, "\x00"))
	return words[:min(count, len(words))]
}
