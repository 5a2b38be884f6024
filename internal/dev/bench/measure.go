//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

type command struct {
	dir  string
	args []string
}

type result struct {
	elapsed time.Duration
	// memory is the highest resident size of any run, in bytes.
	memory int64
}

func (r result) String() string {
	if r.elapsed < 100*time.Millisecond {
		return fmt.Sprintf("%.1f ms", r.elapsed.Seconds()*1000)
	}
	return fmt.Sprintf("%d ms", r.elapsed.Milliseconds())
}

func (r result) over(other result) float64 { return r.elapsed.Seconds() / other.elapsed.Seconds() }

// compare runs the commands in turn, again and again, so that a busy moment hits them all alike.
// The first round only warms the caches.
func (b *bench) compare(commands ...command) ([]result, error) {
	results := make([]result, len(commands))
	times := make([][]time.Duration, len(commands))
	for range b.runs + 1 {
		for i, c := range commands {
			once, err := c.measure(b.environment())
			if b.afterRun != nil {
				b.afterRun()
			}
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], once.elapsed)
			results[i].memory = max(results[i].memory, once.memory)
		}
	}
	for i := range results {
		results[i].elapsed = slices.Sorted(slices.Values(times[i][1:]))[b.runs/2]
	}
	return results, nil
}

// environment has the measured binary first on PATH, where the plugin looks for it.
func (b *bench) environment() []string {
	return []string{
		"PATH=" + filepath.Dir(b.binary) + ":" + os.Getenv("PATH"), "HOME=" + b.dir, "LC_ALL=C.UTF-8",
		"CHECKPOINT_DISABLE=1", "AWS_EC2_METADATA_DISABLED=true", "ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=true",
	}
}

func (c command) measure(env []string) (result, error) {
	cmd := exec.Command(c.args[0], c.args[1:]...)
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = c.dir, env, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return result{}, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	r := result{elapsed: time.Since(start), memory: cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss}
	// Only macOS counts in bytes; the others count in KiB.
	if runtime.GOOS != "darwin" {
		r.memory <<= 10
	}
	return r, nil
}
