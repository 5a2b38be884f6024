//go:build !unix

package child

import "os/exec"

// These systems have no process groups and no shell for a janitor, so only the program itself is stopped.

func interruptGroupOnCancel(*exec.Cmd) {}

func killGroup(int) {}

// StopOnCancel makes sure that waiting for a program ends soon after its context.
func StopOnCancel(cmd *exec.Cmd) { cmd.WaitDelay = stopPatience }

type janitor struct{}

func startJanitor(string) *janitor { return nil }

func (*janitor) watch([]int) {}

func (*janitor) dismiss() {}
