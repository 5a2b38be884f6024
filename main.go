// Command tf-inventory is an Ansible dynamic inventory that reads Terraform and OpenTofu state.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"tf-inventory/internal/cli"
)

func main() {
	delayCollecting()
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

// delayCollecting puts off the first garbage collection until the heap has 100 MB. A run keeps most of what it
// allocates, so earlier collections would take a tenth of its time and free little.
func delayCollecting() {
	// Go first collects at 4 MB times this percentage. The clean-up runs after that, and brings the usual one back.
	usual := debug.SetGCPercent(2500)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
