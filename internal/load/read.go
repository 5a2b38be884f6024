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
	// Workspace is the one that a new config must pin to keep reading these states, or "". Only [Project] sets it.
	Workspace string
	// IsNew is set for a project that awaits its first apply in its only workspace. Only [Project] sets it.
	IsNew   bool
	absence error
}

// readSources reads the states. The files of --changes come first, since the plan of a first apply needs no state.
func readSources(
	ctx context.Context, request Request, cfg *config.Config, located locations, builder *inventory.Builder,
) (States, error) {
	files, err := readChanges(ctx, request, cfg)
	if err != nil {
		return States{}, err
	}
	request.hasFirstPlan = hasFirstPlan(files)
	states, err := readStates(ctx, request, cfg, located)
	if err != nil || len(files) == 0 {
		return states, err
	}
	return withChanges(states, files, request.ChangesOrigin, builder)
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
	if (request.AllowAbsent || request.hasFirstPlan) && errors.Is(err, backend.ErrAbsent) {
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
	if overlayJSON != "" || request.AllowAbsent {
		states.Findings = states.Findings.Without(finding.NeverApplied)
	}
	return states, nil
}

// Project reads a source for which there is no config yet. A project that was never applied gives an empty state.
func Project(ctx context.Context, request Request, source backend.Source) (States, error) {
	isProject := source.ProjectPath != "" && backend.IsProject(source.ProjectPath)
	opts := backend.Options{AllowAbsent: isProject, ListWorkspaces: source.Workspace == ""}
	snapshots, err := read(ctx, request, []backend.Source{source}, opts)
	if err != nil {
		return States{}, err
	}
	states := fromSnapshots(snapshots, source.IsPattern())
	states.IsNew = snapshots[0].NeverApplied && len(snapshots[0].OtherWorkspaces) == 0
	states.Workspace = source.Workspace
	if states.Workspace == "" && mayHaveOtherWorkspaces(snapshots[0]) {
		states.Workspace = snapshots[0].Workspace
	}
	return states, nil
}

func mayHaveOtherWorkspaces(s backend.Snapshot) bool {
	return s.Workspace != "default" || len(s.OtherWorkspaces) > 0 || s.ListErr != nil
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
		states.Findings = append(states.Findings, findingsAbout(s)...)
	}
	return states
}

// findingsAbout says why a state may not be the present one, or not the one that the user means.
func findingsAbout(s backend.Snapshot) finding.List {
	var findings finding.List
	add := func(code finding.Code, lines ...string) {
		findings.Add(finding.New(code, s.Location, lines...).At(s.Location))
	}
	if s.Applying != "" {
		add(finding.Applying, s.Applying)
	}
	if s.LockErr != nil {
		add(finding.LockUnknown, "an apply may be running, since the lock could not be read: "+s.LockErr.Error())
	}
	if s.ErroredState != "" {
		add(finding.ErroredState, "an apply could not save its state here, and left the newer one in "+s.ErroredState,
			"save it with `terraform state push errored.tfstate`, or delete the file if it is of no use")
	}
	if s.State.Planned != nil && len(s.State.Resources) == 0 {
		add(finding.NeverApplied, "this is the plan of a first apply, so no machine exists yet",
			"--diff with the plan shows what it will add")
	} else if s.NeverApplied {
		add(finding.NeverApplied, describeNeverApplied(s))
	}
	return findings
}

func describeNeverApplied(s backend.Snapshot) string {
	if s.Workspace == "" {
		return "nothing was ever applied to this state\nrun `terraform apply`, or name another state"
	}
	text := "nothing was ever applied in workspace " + s.Workspace + "\nrun `terraform apply`"
	const choose = "set `workspace` in the config, or TF_WORKSPACE, to "
	switch {
	case len(s.OtherWorkspaces) > 0:
		const most = 20
		return text + ", or " + choose + "one of: " + finding.FirstFew(s.OtherWorkspaces, most)
	case s.ListErr != nil:
		return text + ", or " + choose + "one that `terraform workspace list` shows"
	}
	return text
}
