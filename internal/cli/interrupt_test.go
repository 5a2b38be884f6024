package cli

import (
	"context"
	"io"
	"strings"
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

func TestAPanicIsAnError(t *testing.T) {
	t.Parallel()
	var said strings.Builder
	broken := blockedPipe{onWrite: func() { panic("made up") }}
	args := []string{"tf-inventory", "testdata/shop.tfstate", "--list"}
	code := Run(t.Context(), Process{Args: args, Stdin: io.MultiReader(), Stdout: broken, Stderr: &said})
	if code != exitError || !strings.Contains(said.String(), "error: a bug in tf-inventory: made up") {
		t.Errorf("exit code %d:\n%s", code, &said)
	}
}
