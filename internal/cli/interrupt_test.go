package cli

import (
	"context"
	"io"
	"testing"
)

// blockedPipe is a stream that nobody reads.
type blockedPipe struct{ onWrite func() }

func (p blockedPipe) Write([]byte) (int, error) {
	p.onWrite()
	select {}
}

func TestASignalEndsAModeThatIsStuck(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	pipe := blockedPipe{onWrite: interrupt}
	args := []string{"tf-inventory", "testdata/shop.tfstate", "--list"}
	if code := Run(ctx, Process{Args: args, Stdin: io.MultiReader(), Stdout: pipe, Stderr: pipe}); code != exitError {
		t.Errorf("exit code %d", code)
	}
}
