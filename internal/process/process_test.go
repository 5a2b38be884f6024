package process

import (
	"os"
	"slices"
	"testing"
)

func TestDescribe(t *testing.T) {
	got := Describe(os.Getpid())
	if !slices.Equal(got.CommandLine, os.Args) || got.ParentID != os.Getppid() || got.Name != "process.test" {
		t.Errorf("got %+v", got)
	}
	if got := Describe(-1); got.CommandLine != nil || got.ParentID != 0 {
		t.Errorf("a process that does not exist gives %+v", got)
	}
}

func TestAncestorsStartAtTheParent(t *testing.T) {
	if all := slices.Collect(Ancestors()); len(all) == 0 || all[0].ID != os.Getppid() {
		t.Errorf("got %+v", all)
	}
}
