// Package cli is the command line: it reads flags and the environment, runs one mode, and does all the printing.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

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

// errNotMet ends a mode that has already printed why its answer is no.
var errNotMet = errors.New("not met")

// command is one run of the program.
type command struct {
	Process
	*options
	// out gets nothing until no error can follow, so that standard output is empty on an error.
	out   *bufio.Writer
	style terminal.Style
}

// Run runs the program and returns its exit code.
func Run(ctx context.Context, p Process) int {
	c := &command{Process: p, out: bufio.NewWriterSize(p.Stdout, 64<<10), style: terminal.StyleOf(p.Stdout)}
	var err error
	if c.options, err = parseArgs(p.Args[1:]); err == nil {
		err = c.mode.run(c, ctx)
	}
	if err == nil || errors.Is(err, errNotMet) {
		if writeErr := c.out.Flush(); writeErr != nil {
			err = fmt.Errorf("cannot write the output: %w", writeErr)
		}
	}
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errNotMet):
		return exitNotMet
	case ctx.Err() != nil:
		err = errors.New("interrupted")
	}
	c.say(terminal.Red, "error", err.Error())
	return exitError
}

func (c *command) warn(message string) { c.say(terminal.Yellow, "warning", message) }

func (c *command) say(colour terminal.Colour, level, message string) {
	fmt.Fprintf(c.Stderr, "tf-inventory: %s %s\n", terminal.StyleOf(c.Stderr).Paint(colour, level+":"), terminal.SafeLines(message, "  "))
}
