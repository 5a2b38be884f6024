//go:build !darwin

package process

import (
	"os"
	"strconv"
	"strings"
)

// Describe returns what the system shows of a process.
func Describe(id int) Process {
	dir := "/proc/" + strconv.Itoa(id) + "/"
	commandLine, _ := os.ReadFile(dir + "cmdline")
	p := Process{ID: id, CommandLine: splitAtZeros(string(commandLine))}
	p.Dir, _ = os.Readlink(dir + "cwd")
	status, _ := os.ReadFile(dir + "status")
	for line := range strings.Lines(string(status)) {
		switch field, value, _ := strings.Cut(line, ":"); field {
		case "Name":
			p.Name = strings.TrimSpace(value)
		case "PPid":
			p.ParentID, _ = strconv.Atoi(strings.TrimSpace(value))
		}
	}
	return p
}
