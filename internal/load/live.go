package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"tf-inventory/internal/live"
	"tf-inventory/inventory"
)

// build makes the inventory of the states as they were read, after asking the clouds where that is wanted.
func (r *Result) build(ctx context.Context) error {
	sources := r.stated
	r.aboutClouds = nil
	var err error
	if r.IsLive {
		if sources, r.aboutClouds, err = r.Clouds.Refresh(ctx, sources); err != nil {
			return err
		}
	}
	if len(r.folders) > 0 {
		var aboutFolders []inventory.Finding
		sources, aboutFolders, err = r.Clouds.AddFolders(ctx, sources, r.folders, r.IsLive)
		if err != nil {
			return err
		}
		r.aboutClouds = append(r.aboutClouds, aboutFolders...)
	}
	inv, err := r.builder.Build(sources...)
	if err != nil {
		return err
	}
	if len(r.request.Limit) > 0 {
		if inv, err = inv.Limit(r.request.Limit...); err != nil {
			return fmt.Errorf("--limit: %w", err)
		}
	}
	r.Inventory, r.Sources = inv, sources
	r.AboutSources = slices.Concat(r.aboutStates, r.aboutClouds)
	return nil
}

// AsksClouds reports whether the inventory has anything from a cloud.
func (r *Result) AsksClouds() bool { return r.IsLive || len(r.folders) > 0 }

// AskAgain asks the clouds once more, and keeps the states as they were read.
func (r *Result) AskAgain(ctx context.Context) error { return r.build(ctx) }

var errNoState = errors.New("the config has only folders, and no state\nname a project or a state in it")

// AsStated returns the inventory of the states alone, with nothing from a cloud.
func (r *Result) AsStated() (*inventory.Inventory, error) {
	if len(r.stated) == 0 {
		return nil, errNoState
	}
	return r.builder.Build(r.stated...)
}

// AboutLive returns the advice on using `live`, or on what it does not cover.
func (r *Result) AboutLive() []inventory.Finding {
	if r.IsLive {
		return r.Clouds.Uncovered(r.Inventory)
	}
	if len(r.folders) > 0 {
		return nil
	}
	return r.Clouds.Advise(r.Inventory, r.Sources)
}

// namedFolders gives each folder a source of its own if the states have theirs.
func namedFolders(folders []live.Folder, hasSourceList bool) []live.Folder {
	named := slices.Clone(folders)
	for i, folder := range named {
		if hasSourceList {
			named[i].Name = cmp.Or(folder.Name, folder.ID)
		}
	}
	return named
}
