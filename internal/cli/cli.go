// Package cli is the command line: it reads flags and the environment, runs one mode, and does all the printing.
// Begin with [Run], and the table of modes in modes.go.
package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"time"

	"tf-inventory/internal/plugin"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/terminal"
)

// Process is what the program gets from the system.
type Process struct {
	// Args starts with the path that the program was started by.
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// The exit codes.
const (
	exitOK     = 0
	exitError  = 1
	exitNotMet = 2
)

// exitStatus ends a mode that has already printed all that there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// errNotMet is the answer no, as of a check that fails.
const errNotMet = exitStatus(exitNotMet)

// command is one run of the program.
type command struct {
	Process
	*options
	// out gets nothing until no error can follow, so that standard output is empty on an error.
	out   *bufio.Writer
	style terminal.Style
}

// After a signal, a mode gets cleanupTime to end its child programs and remove its files.
// The message that follows gets messageTime, since standard error may be a blocked pipe too.
const (
	cleanupTime = 2 * time.Second
	messageTime = 200 * time.Millisecond
)

// Run runs the program and returns its exit code. It returns soon after ctx ends, whatever the mode is doing.
func Run(ctx context.Context, p Process) int {
	code := runUntilDone(ctx, p)
	if code == exitError && plugin.IsRunAsScript(p.Args) {
		// Ansible would carry on after exit status 1. After this answer it shows the error, and stops.
		if _, err := io.WriteString(p.Stdout, plugin.StopAnswer); err == nil {
			return exitOK
		}
	}
	return code
}

// runUntilDone runs the mode, and gives up on it if it does not end soon after a signal.
func runUntilDone(ctx context.Context, p Process) int {
	c := &command{Process: p, out: bufio.NewWriterSize(p.Stdout, 64<<10), style: terminal.StyleOf(p.Stdout)}
	exitCode := make(chan int, 1)
	go func() { exitCode <- c.finish(ctx, c.run(ctx)) }()
	select {
	case code := <-exitCode:
		return code
	case <-ctx.Done():
	}
	select {
	case code := <-exitCode:
		return code
	case <-time.After(cleanupTime):
	}
	// The mode is stuck in slow rules or on a blocked pipe. The end of the process ends it.
	go c.finish(ctx, ctx.Err())
	time.Sleep(messageTime)
	return exitError
}

// run reads the flags and runs the mode that they name.
func (c *command) run(ctx context.Context) (err error) {
	// A panic would exit 2, which means "differs" to a script, and after which Ansible carries on with no hosts.
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("a bug in tf-inventory: %v\nplease report it with these lines:\n%s",
				problem, debug.Stack())
		}
	}()
	c.options, err = parseArgs(c.Args[1:])
	if err != nil {
		return err
	}
	err = c.mode.run(c, ctx)
	if _, isStatus := errors.AsType[exitStatus](err); err != nil && !isStatus {
		return err
	}
	if writeErr := c.out.Flush(); writeErr != nil {
		return fmt.Errorf("cannot write the output: %w", writeErr)
	}
	return cmp.Or(ctx.Err(), err)
}

// finish prints the mode's error, if there is one, and returns the exit code.
func (c *command) finish(ctx context.Context, err error) int {
	status, isStatus := errors.AsType[exitStatus](err)
	switch {
	case err == nil:
		return exitOK
	case isStatus:
		return int(status)
	case ctx.Err() != nil:
		err = errors.New("interrupted")
	}
	c.say(terminal.Red, "error", err.Error())
	return exitError
}

func (c *command) warn(message string) { c.say(terminal.Yellow, "warning", message) }

func (c *command) say(colour terminal.Colour, level, message string) {
	const program = "tf-inventory: "
	style := terminal.StyleOf(c.Stderr)
	// The label is wrapped with the program's name in it, and only then gets its colour.
	text := style.Message(terminal.Cell{Text: program + level + ":"}, rawjson.SpellUnknown(message))
	fmt.Fprintln(c.Stderr, strings.Replace(text, level+":", style.Paint(colour, level+":"), 1))
}
