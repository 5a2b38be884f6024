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
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	os.Exit(cli.Run(ctx, cli.Process{Args: os.Args, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
}
