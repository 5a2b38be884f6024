//go:build unix

package child

import (
	"context"
	"os/exec"
	"syscall"
)

// runInterruptibly gives the child a process group, so that cancelling also reaches what a wrapper has started.
func runInterruptibly(ctx context.Context, cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	err := cmd.Run()
	if ctx.Err() != nil && cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
	return err
}
