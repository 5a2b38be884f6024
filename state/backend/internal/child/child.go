// Package child runs other programs. It limits how many run at a time, stops them when the context ends, and owns
// their scratch directories.
package child

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

const (
	// maxTurns is how many programs run at a time.
	maxTurns = 8
	// maxStderr is how much of a program's standard error is kept.
	maxStderr = 1 << 20
	// stopTimeout is how long a program has to obey an interrupt before it is killed.
	stopTimeout = time.Second
)

// Runner runs the programs of one read. It is safe for concurrent use.
type Runner struct {
	turns chan struct{}

	mu sync.Mutex
	// scratch holds all the scratch directories. It is "" until the first one is made.
	scratch string
	cleaner *cleaner
	// groups are the process groups of the programs that are running.
	groups []int
}

// NewRunner returns a Runner, which must be closed.
func NewRunner() *Runner { return &Runner{turns: make(chan struct{}, maxTurns)} }

// Close removes the scratch directories. No program may be running.
func (r *Runner) Close() {
	if r.scratch != "" {
		_ = os.RemoveAll(r.scratch)
	}
	r.cleaner.stop()
}

type hasTurnKey struct{}

// TakeTurn waits until a program may run, or the context ends. Under the returned context [Runner.Run] does not wait
// again, so a caller can keep the wait out of its timeout. That caller must run one program at a time.
func (r *Runner) TakeTurn(ctx context.Context) (_ context.Context, endTurn func()) {
	if ctx.Value(hasTurnKey{}) != nil {
		return ctx, func() {}
	}
	select {
	case r.turns <- struct{}{}:
		return context.WithValue(ctx, hasTurnKey{}, true), func() { <-r.turns }
	case <-ctx.Done():
		return ctx, func() {}
	}
}

// Command is a program to run.
type Command struct {
	Program string
	Args    []string
	// Dir and Env are as in [exec.Cmd].
	Dir string
	Env []string
	// ReadOutput reads the standard output to its end. If it fails, the program is stopped.
	ReadOutput func(io.Reader) ([]byte, error)
}

// Failure is the error for a program that could not start or did not succeed.
type Failure struct {
	Err error
	// Stderr may hold credentials, so it is no part of the message.
	Stderr []byte
}

func (f *Failure) Error() string { return f.Err.Error() }

// Run returns the program's standard output.
func (r *Runner) Run(ctx context.Context, c Command) ([]byte, error) {
	ctx, endTurn := r.TakeTurn(ctx)
	defer endTurn()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	stdoutReader, stdoutWriter := io.Pipe()
	output := make(chan []byte, 1)
	go func() {
		data, err := c.ReadOutput(stdoutReader)
		if err != nil {
			stop(err)
		}
		stdoutReader.Close()
		output <- data
	}()

	var stderr headBuffer
	cmd := exec.CommandContext(ctx, c.Program, c.Args...)
	cmd.Dir, cmd.Env = c.Dir, c.Env
	cmd.Stdout, cmd.Stderr = stdoutWriter, &stderr
	cmd.WaitDelay = stopTimeout
	err := r.runInGroup(ctx, cmd)
	stdoutWriter.Close()
	data := <-output
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err == nil || errors.Is(err, exec.ErrWaitDelay): // a daemon that it started may keep the pipes open
		return data, nil
	}
	return nil, &Failure{Err: err, Stderr: stderr}
}

// runInGroup leaves no process of the program's group behind if the context ends.
func (r *Runner) runInGroup(ctx context.Context, cmd *exec.Cmd) error {
	interruptGroupOnCancel(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	group := cmd.Process.Pid
	r.setRunning(group, true)
	defer r.setRunning(group, false)
	err := cmd.Wait()
	if ctx.Err() != nil {
		killGroup(group)
	}
	return err
}

func (r *Runner) setRunning(group int, isRunning bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.groups = slices.DeleteFunc(r.groups, func(other int) bool { return other == group })
	if isRunning {
		r.groups = append(r.groups, group)
	}
	r.cleaner.watch(r.groups)
}

// headBuffer keeps the start of what is written to it.
type headBuffer []byte

func (b *headBuffer) Write(p []byte) (int, error) {
	if len(*b) < maxStderr {
		*b = append(*b, p...)
	}
	return len(p), nil
}

// NewScratch makes an empty directory that only this user can enter. Its path is absolute.
func (r *Runner) NewScratch() (string, error) {
	dir, err := r.makeScratch()
	if err != nil {
		return "", fmt.Errorf("making a scratch directory: %w\nset TMPDIR to a directory that this user may write to",
			err)
	}
	return dir, nil
}

func (r *Runner) makeScratch() (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.scratch == "" {
		temp, err := filepath.Abs(os.TempDir())
		if err != nil {
			return "", err
		}
		r.scratch, err = os.MkdirTemp(temp, "tf-inventory-")
		if err != nil {
			return "", err
		}
		r.cleaner = startCleaner(r.scratch)
		r.cleaner.watch(r.groups)
	}
	return os.MkdirTemp(r.scratch, "")
}
