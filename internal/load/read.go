package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"tf-inventory/internal/config"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/yandex"
	"tf-inventory/inventory"
	"tf-inventory/state/backend"
)

// resourcesVariable is how a provisioner hands over the resources that the state does not have yet.
const resourcesVariable = "TF_INVENTORY_RESOURCES"

// States are states as an inventory is built from them.
type States struct {
	Sources  []inventory.Source
	Findings finding.List
	absence  error
}

// readStates reads the states, and lays the resources that a provisioner hands over on top.
func readStates(ctx context.Context, request Request, cfg *config.Config, located locations) (States, error) {
	if len(located.sources) == 0 {
		return States{}, nil
	}
	overlayJSON := os.Getenv(resourcesVariable)
	opts := backend.Options{OnLock: cfg.OnLock}
	switch {
	case overlayJSON != "" && located.hasSourceList:
		return States{}, errors.New(
			resourcesVariable + " is laid over one state, but the config has several sources\n" +
				"name the project that is being applied in TF_INVENTORY_STATE",
		)
	case overlayJSON != "":
		// The caller is the apply that holds the lock, and it may be the first one.
		opts = backend.Options{OnLock: backend.IgnoreLock, AllowAbsent: true}
	case request.ReportLocks && cfg.OnLock == backend.FailOnLock:
		opts.OnLock = backend.WarnOnLock
	}

	var absence error
	snapshots, err := read(ctx, request, located.sources, opts)
	if request.AllowAbsent && errors.Is(err, backend.ErrAbsent) {
		absence = err
		opts.AllowAbsent = true
		snapshots, err = read(ctx, request, located.sources, opts)
	}
	if err != nil {
		return States{}, err
	}
	if overlayJSON != "" {
		snapshots[0].State, err = snapshots[0].State.Overlay(overlayJSON)
		if err != nil {
			return States{}, fmt.Errorf("%s: %w\nset it to jsonencode({ \"TYPE.NAME\" = TYPE.NAME })",
				resourcesVariable, err)
		}
	}
	states := fromSnapshots(snapshots, located.hasSourceList)
	states.absence = absence
	return states, nil
}

// Project reads a source for which there is no config yet. A project that was never applied gives an empty state.
func Project(ctx context.Context, request Request, source backend.Source) (States, error) {
	isProject := source.ProjectPath != "" && backend.IsProject(source.ProjectPath)
	snapshots, err := read(ctx, request, []backend.Source{source}, backend.Options{AllowAbsent: isProject})
	return fromSnapshots(snapshots, source.IsPattern()), err
}

func read(
	ctx context.Context, request Request, sources []backend.Source, opts backend.Options,
) ([]backend.Snapshot, error) {
	opts.Timeout = request.Timeout
	opts.MaxSize = request.MaxStateSize
	opts.Stdin = request.Stdin
	opts.Tokens = cmp.Or(request.yandex, yandex.New(yandex.Settings{}))
	if request.OnRead != nil {
		done := request.OnRead()
		defer done()
	}
	return backend.Read(ctx, sources, opts)
}

func fromSnapshots(snapshots []backend.Snapshot, hasSourceList bool) States {
	var states States
	for _, s := range snapshots {
		source := inventory.Source{Name: s.Name, Workspace: s.Workspace, Location: s.Location, State: s.State}
		if len(snapshots) == 1 && !hasSourceList {
			source.Name = "default" // The output must not depend on where the checkout is.
		}
		states.Sources = append(states.Sources, source)
		states.Findings = append(states.Findings, warningsAbout(s, hasSourceList)...)
	}
	return states
}

func warningsAbout(s backend.Snapshot, hasSourceList bool) finding.List {
	var warnings finding.List
	warn := func(code finding.Code, message string) {
		warnings.Add(finding.New(code, s.Location, message))
	}
	if s.Applying != "" {
		warn(finding.Applying, s.Applying)
	}
	if s.NeverApplied && !hasSourceList && s.Workspace != "" && s.Workspace != "default" {
		warn(finding.NoMachines, "nothing was ever applied in workspace "+s.Workspace+"\n"+
			"run `terraform apply`, or choose another workspace")
	}
	if s.State.Planned != nil && len(s.State.Resources) == 0 {
		warn(finding.NoMachines, s.Location+" is the plan of a first apply, so no machine exists yet\n"+
			"--diff with the plan shows what it will add")
	}
	return warnings
}
