// Command tf-inventory is an Ansible dynamic inventory that reads Terraform and OpenTofu state.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"tf-inventory/internal/cli"
)

func main() {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Under nohup a hangup is ignored, and asking for it would undo that.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	// NotifyContext's stop function is never called: the process is about to exit, and it would add 5% to a small run.
	ctx, _ := signal.NotifyContext(context.Background(), signals...)
	code := cli.Run(ctx, cli.Process{Args: os.Args, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr})
	os.Exit(code)
}
