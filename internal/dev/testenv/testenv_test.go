package testenv

import (
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

func TestAScriptRunsWhileOtherTestsStartPrograms(t *testing.T) {
	var tests sync.WaitGroup
	for range 16 {
		dir := t.TempDir()
		tests.Go(func() {
			for range 50 {
				WriteFiles(t, dir, map[string]string{"script": "#!/bin/sh\n"})
				if err := exec.Command(filepath.Join(dir, "script")).Run(); err != nil {
					t.Error(err)
				}
			}
		})
	}
	tests.Wait()
}
