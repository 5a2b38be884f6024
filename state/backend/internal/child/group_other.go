//go:build !unix

package child

import (
	"context"
	"os/exec"
)

func runInterruptibly(_ context.Context, cmd *exec.Cmd) error { return cmd.Run() }
