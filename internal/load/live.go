package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"tf-inventory/internal/config"
	"tf-inventory/inventory"
)

// build makes the inventory of the states as they were read, after asking the clouds where that is wanted.
func (r *Result) build(ctx context.Context) error {
	sources, aboutClouds, err := r.Clouds.Refresh(ctx, r.stated, r.IsLive, r.folders)
	if err != nil {
		return err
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
	r.AboutSources = slices.Concat(r.aboutStates, aboutClouds)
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
func namedFolders(folders []config.Folder, hasSourceList bool) []config.Folder {
	named := slices.Clone(folders)
	for i, folder := range named {
		if hasSourceList {
			named[i].Name = cmp.Or(folder.Name, folder.ID)
		}
	}
	return named
}
