package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"tf-inventory/internal/ansiblecfg"
	"tf-inventory/internal/config"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/terminal"
	"tf-inventory/inventory"
	"tf-inventory/state/backend"
)

const resourcesVariable = "TF_INVENTORY_RESOURCES"

// loaded is an inventory with all that it was made from.
type loaded struct {
	*inventory.Inventory
	config  *config.Config
	builder *inventory.Builder
	sources []inventory.Source
	// aboutSources has the warnings that reading the states gave.
	aboutSources []inventory.Finding
	// absence is the error of a state that --diff took for an empty one, since OTHER may be the plan of a first apply.
	absence error
}

// load compiles the config, then reads the states, then builds.
func (c *command) load(ctx context.Context) (*loaded, error) {
	cfg, err := c.findConfig()
	if err != nil {
		return nil, err
	}
	sources, isList, err := c.findSources(cfg)
	if err != nil {
		return nil, err
	}
	l := &loaded{config: cfg}
	if l.builder, err = inventory.Compile(c.inventoryConfig(cfg, isList)); err != nil {
		return nil, err
	}
	handed := os.Getenv(resourcesVariable)
	opts := backend.Options{OnLock: cfg.OnLock}
	switch {
	case handed != "" && isList:
		return nil, errors.New(resourcesVariable + " is laid over one state, but the config has several sources\nname the project that is being applied in TF_INVENTORY_STATE")
	case handed != "": // the apply that holds the lock is the caller
		opts = backend.Options{OnLock: backend.IgnoreLock, AllowAbsent: true}
	case c.mode.flag == "check" && cfg.OnLock == backend.FailOnLock: // the check fails on it anyway, and says more
		opts.OnLock = backend.WarnOnLock
	}
	snapshots, err := c.read(ctx, sources, opts)
	if c.mode.flag == "diff" && errors.Is(err, backend.ErrAbsent) && !isStatic(c.operand) {
		l.absence, opts.AllowAbsent = err, true
		snapshots, err = c.read(ctx, sources, opts)
	}
	if err != nil {
		return nil, err
	}
	if handed != "" {
		if snapshots[0].State, err = snapshots[0].State.Overlay(handed); err != nil {
			return nil, fmt.Errorf(`%s: %w`+"\n"+`set it to jsonencode({ "TYPE.NAME" = TYPE.NAME })`, resourcesVariable, err)
		}
	}
	l.takeSnapshots(snapshots, isList)
	l.Inventory, err = l.builder.Build(l.sources...)
	return l, err
}

func (c *command) inventoryConfig(cfg *config.Config, isList bool) inventory.Config {
	settings := cfg.Inventory
	settings.Connect, settings.BySource = cmp.Or(c.connect, settings.Connect), isList
	if settings.Bastion != nil {
		// The bastion's variable replaces the arguments in Ansible's own settings, so it must carry them. `vars` outranks them.
		if args := ansiblecfg.Load().SSHCommonArgs(); args != "" {
			settings.Vars = slices.Insert(settings.Vars, 0, inventory.Var{Name: "ansible_ssh_common_args", JSON: rawjson.Quote(args), Trusted: true})
		}
	}
	return settings
}

func (l *loaded) takeSnapshots(snapshots []backend.Snapshot, isList bool) {
	for _, s := range snapshots {
		if len(snapshots) == 1 && !isList {
			s.Name = "default" // so that the output does not depend on where the checkout is
		}
		l.sources = append(l.sources, inventory.Source{Name: s.Name, Workspace: s.Workspace, Location: s.Location, State: s.State})
		if s.Applying != "" {
			l.aboutSources = append(l.aboutSources, inventory.Finding{Code: "applying", Subject: s.Location, Message: s.Applying})
		}
		if s.NeverApplied && !isList && s.Workspace != "" && s.Workspace != "default" {
			l.aboutSources = append(l.aboutSources, inventory.Finding{Code: "no_machines", Subject: s.Location,
				Message: "nothing was ever applied in workspace " + s.Workspace + "\nrun `terraform apply`, or choose another workspace"})
		}
		if s.State.Planned != nil && len(s.State.Resources) == 0 {
			l.aboutSources = append(l.aboutSources, inventory.Finding{Code: "no_machines", Subject: s.Location,
				Message: s.Location + " is the plan of a first apply, so no machine exists yet\n--diff with the plan shows what it will add"})
		}
	}
}

// read shows a terminal that something is happening, once the wait is long enough to notice.
func (c *command) read(ctx context.Context, sources []backend.Source, opts backend.Options) ([]backend.Snapshot, error) {
	opts.Timeout, opts.MaxSize, opts.Stdin = c.timeout, c.maxStateSize, c.Stdin
	if style := terminal.StyleOf(c.Stderr); style.IsTerminal {
		done, cleared := make(chan struct{}), make(chan struct{})
		go c.showReading(style, done, cleared)
		defer func() {
			close(done)
			<-cleared
		}()
	}
	return backend.Read(ctx, sources, opts)
}

func (c *command) showReading(style terminal.Style, done <-chan struct{}, cleared chan<- struct{}) {
	defer close(cleared)
	for seconds, tick := 0, time.Tick(time.Second); ; {
		select {
		case <-tick:
			seconds++
			fmt.Fprint(c.Stderr, style.StatusLine(fmt.Sprintf("reading the state... %ds", seconds)))
		case <-done:
			if seconds > 0 {
				fmt.Fprint(c.Stderr, style.StatusLine(""))
			}
			return
		}
	}
}

// loadToShow is load for the modes that people read, in which an unmet `expect` is only a warning.
func (c *command) loadToShow(ctx context.Context) (*loaded, error) {
	l, err := c.load(ctx)
	if err == nil {
		c.warnOf(l.aboutSources, l.Warnings, l.Unmet)
	}
	return l, cmp.Or(err, ctx.Err())
}

// loadToUse is load for the modes whose result a playbook depends on.
func (c *command) loadToUse(ctx context.Context) (*loaded, error) {
	l, err := c.load(ctx)
	if err != nil {
		return nil, err
	}
	c.warnOf(l.aboutSources, l.Warnings)
	for _, unmet := range l.Unmet {
		err = errors.Join(err, errors.New(unmet.Message))
	}
	return l, cmp.Or(err, ctx.Err())
}

func (c *command) warnOf(lists ...[]inventory.Finding) {
	for _, finding := range slices.Concat(lists...) {
		c.warn(finding.Message)
	}
}
