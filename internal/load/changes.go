package load

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/config"
	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
	"tf-inventory/state/backend"
)

// changeFile is a plan or an earlier state that --changes names.
type changeFile struct {
	backend.Snapshot
	// source is the name that the user gave for the source that it belongs to, or "".
	source string
}

// withChanges gives the states their baselines. A state may be absent if its first plan is among the files.
func withChanges(states States, files []changeFile, origin string, builder *inventory.Builder) (States, error) {
	if err := addBaselines(builder, states.Sources, files); err != nil {
		return States{}, fmt.Errorf("%s: %w", origin, err)
	}
	for _, s := range states.Sources {
		if s.Baseline != nil && s.Baseline.File.IsFirstPlan() {
			states.Findings = slices.DeleteFunc(states.Findings, func(f finding.Finding) bool {
				return f.Code == finding.NeverApplied && f.Subject == s.Location
			})
		}
	}
	if len(states.Findings.WithCode(finding.NeverApplied)) > 0 {
		return states, states.absence // It is that of a source which has no first plan.
	}
	return states, nil
}

func hasFirstPlan(files []changeFile) bool {
	return slices.ContainsFunc(files, func(f changeFile) bool { return f.State.IsFirstPlan() })
}

// readChanges reads the files of a request. Each is LOCATION or SOURCE=LOCATION.
func readChanges(ctx context.Context, request Request, cfg *config.Config) ([]changeFile, error) {
	var files []changeFile
	for _, entry := range request.Changes {
		source, location, isNamed := strings.Cut(entry, "=")
		if !isNamed || exists(entry) || strings.Contains(source, ":") {
			source, location = "", entry
		}
		if location == "" || !exists(location) && !isRemoteOrPattern(location) {
			return nil, fmt.Errorf("%s: there is no file %s\nwrite it with `terraform show -json PLANFILE`; "+
				"a relative path starts at the working directory", request.ChangesOrigin, location)
		}
		sources := []backend.Source{SourceAt(location, cfg.Source)}
		snapshots, err := read(ctx, request, sources, backend.Options{OnLock: backend.IgnoreLock})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", request.ChangesOrigin, err)
		}
		for _, snapshot := range snapshots {
			files = append(files, changeFile{snapshot, source})
		}
	}
	return files, nil
}

func isRemoteOrPattern(location string) bool {
	return location == "-" || backend.IsURL(location) || strings.ContainsAny(location, "*?[~")
}

// addBaselines gives each file to the source that it explains. It looks at the states as they were read, since what
// `live` finds is no doing of a plan's.
func addBaselines(builder *inventory.Builder, sources []inventory.Source, files []changeFile) error {
	for _, file := range files {
		if len(sources) == 0 {
			return errNoState
		}
		baseline := builder.NewBaseline(file.Location, file.State)
		source, err := sourceExplainedBy(baseline, sources, file.source)
		if err != nil {
			return err
		}
		if source.Baseline != nil {
			return fmt.Errorf("%s and %s are both for %s\nname one file for each state",
				source.Baseline.Location, file.Location, source.Location)
		}
		source.Baseline = baseline
		baseline.BelongsTo(source.State)
	}
	return nil
}

// sourceExplainedBy prefers a source that has resources in common with the file, since a plan that creates everything
// may fit several.
func sourceExplainedBy(b *inventory.Baseline, sources []inventory.Source, name string) (*inventory.Source, error) {
	var fitting, sharing []*inventory.Source
	mismatch, mostShared := fmt.Errorf("there is no source %q\nthe table's source_* groups show the names", name), -1
	for i := range sources {
		s := &sources[i]
		if name != "" && name != s.Name {
			continue
		}
		outcome := b.Compare(s.State, b.Machines(s.State))
		switch {
		case outcome.Mismatch == "" && outcome.Shared > 0:
			sharing = append(sharing, s)
		case outcome.Mismatch == "":
			fitting = append(fitting, s)
		case outcome.Shared > mostShared:
			mismatch, mostShared = doesNotExplain(b, s, outcome.Mismatch), outcome.Shared
		}
	}
	if len(sharing) > 0 {
		fitting = sharing
	}
	switch {
	case len(fitting) == 0 || len(sharing) == 0 && mostShared > 0:
		return nil, mismatch
	case len(fitting) > 1:
		return nil, fmt.Errorf("%s fits both of the sources %s and %s\nsay which it is for, as in %[2]s=%[1]s",
			b.Location, fitting[0].Name, fitting[1].Name)
	}
	return fitting[0], nil
}

func doesNotExplain(b *inventory.Baseline, s *inventory.Source, reason string) error {
	remedy := "name an earlier version of that state"
	if b.IsPlan() {
		remedy = "it is an old plan, or one for another project or workspace; plan again"
	}
	return errors.New(b.Location + " does not explain the state " + s.Location + ": " + reason + "\n" + remedy)
}
