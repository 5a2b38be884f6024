package cli

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"tf-inventory/internal/dev/fleet"
	"tf-inventory/internal/dev/testenv"
)

func BenchmarkList10000(b *testing.B) {
	shapes := map[string]fleet.Shape{"plain": fleet.Plain, "one-name": fleet.OneName, "joined": fleet.Joined}
	for name, shape := range shapes {
		b.Run(name, func(b *testing.B) {
			dir, state := b.TempDir(), fleet.State(10_000, shape)
			testenv.WriteFiles(
				b,
				dir,
				map[string]string{"terraform.tfstate": string(state), "rules.yml": shape.Config()},
			)
			b.SetBytes(int64(len(state)))
			b.ReportAllocs()
			for b.Loop() {
				args := []string{"tf-inventory", filepath.Join(dir, "rules.yml"), "--list"}
				if exit := Run(b.Context(), Process{Args: args, Stdout: io.Discard, Stderr: os.Stderr}); exit != 0 {
					b.Fatalf("exit %d", exit)
				}
			}
		})
	}
}
