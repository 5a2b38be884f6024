//go:build !darwin

package ansible

import (
	"os"
	"strconv"
)

func commandLineOf(pid int) []string {
	text, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	return splitAtZeros(string(text))
}
