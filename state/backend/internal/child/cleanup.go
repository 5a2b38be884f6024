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
	cmd.WaitDelay = stopTimeout
	if terminal, err := os.Open("/dev/tty"); err == nil {
		terminal.Close()
		return
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// cleaner is a shell that cleans up if this process is killed. Terraform writes a backend's secrets into the directory
// that it initialises, so keeping them off the disk altogether is not possible.
type cleaner struct {
	shell *exec.Cmd
	input io.Writer
}

// cleanerScript waits for the end of its input, which comes however this process ends. The last line that it read
// lists the process groups that were running.
const cleanerScript = `
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
command -p rm -rf -- "$1" || { command -p sleep 1; command -p rm -rf -- "$1"; }`

// startCleaner returns nil where there is no shell. A nil cleaner does nothing.
func startCleaner(scratch string) *cleaner {
	shell := exec.Command("/bin/sh", "-c", cleanerScript, "tf-inventory-cleaner", scratch)
	shell.Env = []string{}
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // a signal to this process's group must not reach it
	input, err := shell.StdinPipe()
	if err != nil {
		return nil
	}
	if err := shell.Start(); err != nil {
		return nil
	}
	return &cleaner{shell, input}
}

// watch replaces the list of process groups to kill.
func (c *cleaner) watch(groups []int) {
	if c != nil {
		_, _ = fmt.Fprintln(c.input, strings.Trim(fmt.Sprint(groups), "[]"))
	}
}

func (c *cleaner) stop() {
	if c != nil {
		_ = c.shell.Process.Kill()
		_ = c.shell.Wait()
	}
}
