package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"tf-inventory/internal/config"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/live"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
	"tf-inventory/inventory/report"
)

// refreshAndBuild asks the clouds where that is wanted, and fills the result with the inventory that follows.
func (r *Result) refreshAndBuild(ctx context.Context) error {
	sources, aboutClouds, err := r.Clouds.Refresh(ctx, r.asRead, r.IsLive, r.folders)
	if err != nil {
		return err
	}
	built, err := r.buildFrom(sources)
	if err != nil {
		return err
	}
	built.Findings = slices.Concat(
		r.Config.ApplyAllow(r.aboutStates),
		r.Config.ApplyAllow(aboutClouds),
		built.Findings,
		r.Config.ApplyAllow(live.WarnOfScaling(built.Inventory)),
	)
	if err := built.applyLimit(); err != nil {
		return err
	}
	*r = *built
	return nil
}

// buildFrom returns a copy of the result whose hosts, routes and findings are those of some states.
func (r *Result) buildFrom(sources []inventory.Source) (*Result, error) {
	inv, err := r.builder.Build(sources...)
	if err != nil {
		return nil, err
	}
	connections, err := connect.Plan(inv, r.Config.Connection)
	if err != nil {
		return nil, err
	}
	built := *r
	built.Sources, built.Inventory, built.Connections = sources, inv, connections
	built.Findings = r.Config.ApplyAllow(report.Findings(inv, connections))
	return &built, nil
}

// applyLimit keeps only the hosts of --limit. The findings stay those of the whole inventory.
func (r *Result) applyLimit() error {
	if len(r.request.Limit) == 0 {
		return nil
	}
	limited, err := r.Inventory.Limit(r.request.Limit...)
	if err != nil && len(r.Findings.WithCode(finding.NoMembers).OfLevel(finding.Error)) > 0 {
		// The pattern may mean the members of a scaling group that has none yet. --wait waits for those.
		limited, err = r.Inventory.WithNoHosts(), nil
	}
	if err != nil {
		return fmt.Errorf("--limit: %w", err)
	}
	r.Inventory = limited
	return nil
}

// WithoutSecrets returns findings as people may see them. A message can quote a secret that the config lets through,
// as when a rule puts one into a group's name.
func (r *Result) WithoutSecrets(findings finding.List) finding.List {
	if r.Config.Inventory.IncludeSensitive.IsEmpty() || len(findings) == 0 {
		return findings
	}
	secrets := r.Inventory.Secrets()
	redacted := slices.Clone(findings)
	for i, f := range redacted {
		redacted[i].Subject, redacted[i].Message = secrets.Redact(f.Subject), secrets.Redact(f.Message)
	}
	return redacted
}

// AsksClouds reports whether the inventory has anything from a cloud.
func (r *Result) AsksClouds() bool { return r.IsLive || len(r.folders) > 0 }

// AskAgain asks the clouds once more, and keeps the states as they were read.
func (r *Result) AskAgain(ctx context.Context) error { return r.refreshAndBuild(ctx) }

var errNoState = errors.New("the config has only folders, and no state\nname a project or a state in it")

// WithoutClouds returns the inventory of the states alone, with nothing from a cloud.
func (r *Result) WithoutClouds() (*Result, error) {
	if len(r.asRead) == 0 {
		return nil, errNoState
	}
	return r.buildFrom(r.asRead)
}

// AboutLive returns the advice on using `live`, or on what it does not cover.
func (r *Result) AboutLive() finding.List {
	if r.IsLive {
		return r.Clouds.Uncovered(r.Inventory)
	}
	if len(r.folders) > 0 {
		return nil
	}
	return r.Clouds.Advise(r.Inventory, r.Sources)
}

// namedFolders names each folder by its id, unless it has a name. Sources have names only under `sources`.
func namedFolders(folders []config.Folder, hasSourceList bool) []config.Folder {
	named := slices.Clone(folders)
	for i, folder := range named {
		if hasSourceList {
			named[i].Name = cmp.Or(folder.Name, folder.ID)
		}
	}
	return named
}
