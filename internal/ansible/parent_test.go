package ansible

import (
	"os"
	"slices"
	"testing"
)

func TestCommandLineOfAProcess(t *testing.T) {
	if got := commandLineOf(os.Getpid()); !slices.Equal(got, os.Args) {
		t.Errorf("got %q, want %q", got, os.Args)
	}
	if got := commandLineOf(-1); got != nil {
		t.Errorf("a process that does not exist has the words %q", got)
	}
}
