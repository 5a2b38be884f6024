//go:build unix

package child

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// interruptGroupOnCancel gives the program a process group, so that cancelling also reaches what it has started.
func interruptGroupOnCancel(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
}

func killGroup(id int) { _ = syscall.Kill(-id, syscall.SIGKILL) }

// StopOnCancel is for a program that a library runs, and that may ask the user for a code. Only the terminal's own
// process group may read from it, so the program gets a group of its own only where there is no terminal.
func StopOnCancel(cmd *exec.Cmd) {
	cmd.WaitDelay = stopPatience
	if terminal, err := os.Open("/dev/tty"); err == nil {
		terminal.Close()
		return
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// janitor is a shell that cleans up if this process is killed. Terraform writes a backend's secrets into the directory
// that it initialises, so keeping them off the disk altogether is not possible.
type janitor struct {
	shell *exec.Cmd
	input io.Writer
}

// janitorScript waits for the end of its input, which comes however this process ends. The last line that it read
// lists the process groups that were running.
const janitorScript = `
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
command -p rm -rf -- "$1" || { command -p sleep 1; command -p rm -rf -- "$1"; }`

// startJanitor returns nil where there is no shell. A nil janitor does nothing.
func startJanitor(scratch string) *janitor {
	shell := exec.Command("/bin/sh", "-c", janitorScript, "tf-inventory-janitor", scratch)
	shell.Env = []string{}
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // a signal to this process's group must not reach it
	input, err := shell.StdinPipe()
	if err != nil {
		return nil
	}
	if err := shell.Start(); err != nil {
		return nil
	}
	return &janitor{shell, input}
}

// watch replaces the list of process groups to kill.
func (j *janitor) watch(groups []int) {
	if j != nil {
		_, _ = fmt.Fprintln(j.input, strings.Trim(fmt.Sprint(groups), "[]"))
	}
}

func (j *janitor) dismiss() {
	if j != nil {
		_ = j.shell.Process.Kill()
		_ = j.shell.Wait()
	}
}
