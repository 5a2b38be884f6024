package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/load"
	"tf-inventory/internal/terminal"
)

// request says which inventory the command line asks for.
func (c *command) request() load.Request {
	return load.Request{
		Program:       c.Args[0],
		Config:        c.configPath,
		State:         c.state,
		Workspace:     c.workspace,
		Connect:       c.connect,
		Timeout:       c.timeout,
		MaxStateSize:  c.maxStateSize,
		Limit:         c.limit,
		Changes:       c.changes,
		ChangesOrigin: c.changesOrigin,
		User:          c.user,
		KeyFile:       c.keyFile,
		Live:          c.live,
		Stdin:         c.Stdin,
		OnRead:        c.showReading,
	}
}

// loadToShow is for the modes that people read. What would stop a playbook is only a warning there,
// since these modes are how one finds its cause.
func (c *command) loadToShow(ctx context.Context, request load.Request) (*load.Result, error) {
	loaded, err := load.Inventory(ctx, request)
	if err != nil {
		return nil, err
	}
	c.warnOf(loaded.WithoutSecrets(loaded.Findings))
	return loaded, ctx.Err()
}

// loadToUse is for the modes whose result a playbook depends on.
func (c *command) loadToUse(ctx context.Context, request load.Request) (*load.Result, error) {
	loaded, err := load.Inventory(ctx, request)
	if err != nil {
		return nil, err
	}
	return loaded, c.judge(ctx, loaded)
}

// judge prints the warnings, and fails if no playbook should run on the inventory.
func (c *command) judge(ctx context.Context, loaded *load.Result) error {
	c.warnOf(loaded.Findings.OfLevel(finding.Warning))
	var errs []error
	for _, f := range loaded.Findings.OfLevel(finding.Error) {
		errs = append(errs, errors.New(f.Message))
	}
	return errors.Join(append(errs, ctx.Err())...)
}

// warnOf prints all findings but the advice.
func (c *command) warnOf(findings finding.List) {
	for _, f := range findings.OfLevel(finding.Warning, finding.Error) {
		c.warn(f.Message)
	}
}

// showReading shows a terminal that something is happening, once the wait is long enough to notice.
func (c *command) showReading() (done func()) {
	style := terminal.StyleOf(c.Stderr)
	if !style.IsTerminal {
		return func() {}
	}
	stop := make(chan struct{})
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		tick := time.Tick(time.Second)
		for seconds := 0; ; seconds++ {
			select {
			case <-tick:
				fmt.Fprint(c.Stderr, style.StatusLine(fmt.Sprintf("reading the state... %ds", seconds+1)))
			case <-stop:
				if seconds > 0 {
					fmt.Fprint(c.Stderr, style.StatusLine(""))
				}
				return
			}
		}
	}()
	return func() {
		close(stop)
		<-stopped
	}
}
