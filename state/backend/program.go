package backend

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tf-inventory/state"
	"tf-inventory/state/backend/internal/project"
	"tf-inventory/state/backend/internal/pull"
	"tf-inventory/state/backend/internal/settings"
	"tf-inventory/state/backend/internal/store"
)

// A program that runs `state pull` does not show the lock, and on some backends it stores an empty default state
// where it finds none. So the backend is asked directly too, if its settings and our credentials allow that.

// directView is what a backend shows without a program. It is zero if the backend cannot be read that way.
type directView struct {
	backend    store.Backend
	hasDefault bool
	// programWouldWrite is set if the backend lacks a default state, and a program would create one.
	programWouldWrite bool
}

func (r *reader) viewDirectly(ctx context.Context, s *settings.Settings) directView {
	// A copy keeps a fault in the settings for the program to judge.
	s = new(*s)
	row := rowFor(s.Type)
	if row.needsPull(s) {
		return directView{}
	}
	backend, err := row.openStore(s, r.shared)
	if err != nil {
		return directView{}
	}
	object, err := backend.Object(store.DefaultWorkspace)
	if err != nil {
		return directView{}
	}
	// The program may know a way to a server that we cannot reach, so most of the time is left to it.
	ctx, cancel := context.WithTimeout(ctx, r.Timeout/4)
	defer cancel()
	const oneByte = 1
	switch _, err := object.Fetch(ctx, oneByte); {
	case errors.Is(err, state.ErrTooLarge):
		return directView{backend: backend, hasDefault: true}
	case errors.Is(err, store.ErrAbsent):
		return directView{backend: backend, programWouldWrite: row.createsState}
	}
	return directView{}
}

// withLocks returns a backend that has the program's states, and the locks that show directly.
func (v directView) withLocks(viaProgram store.Backend) store.Backend {
	if v.backend == nil {
		return viaProgram
	}
	return lockedBackend{Backend: viaProgram, locks: v.backend}
}

type lockedBackend struct {
	store.Backend
	locks store.Backend
}

func (b lockedBackend) Object(workspace string) (*store.Object, error) {
	object, err := b.Backend.Object(workspace)
	if err != nil {
		return nil, err
	}
	if direct, err := b.locks.Object(workspace); err == nil {
		object.Applying = direct.Applying
	}
	return object, nil
}

// withoutWrites returns viaProgram if that cannot write to the backend, and else the backend itself or an error.
func (r *reader) withoutWrites(
	ctx context.Context, viaProgram store.Backend, config *project.Backend,
) (store.Backend, error) {
	direct := r.viewDirectly(ctx, config.Settings)
	if direct.programWouldWrite {
		return direct.backend, nil
	}
	// The user's own init has stored the default state.
	if rowFor(config.Type).createsState && !direct.hasDefault && !config.Initialised {
		return nil, fmt.Errorf("this %s backend can be read only through `state pull`, which creates a state where "+
			"there is none\nrun `terraform init` in the project, and give the backend's settings to that and not here",
			config.Type)
	}
	return direct.withLocks(viaProgram), nil
}

func (r *reader) findInUnit(
	ctx context.Context, source resolvedSource, base target, proj *project.Project, user []settings.Values,
) ([]*target, error) {
	if slices.ContainsFunc(user, func(layer settings.Values) bool { return len(layer) > 0 }) {
		return nil, errors.New("a Terragrunt unit takes no backend_config\n" +
			"remove it, or set backend_type to read the backend without Terragrunt")
	}
	unit, err := pull.Terragrunt(ctx, r.programs, proj, schemaOf, source.binary())
	if err != nil {
		return nil, err
	}
	var direct directView
	if declared := unit.DeclaredBackend(); declared != nil {
		direct = r.viewDirectly(ctx, declared)
	}
	backend := direct.backend
	if !direct.programWouldWrite {
		backend = direct.withLocks(unit)
		if err := unit.Initialise(ctx); err != nil {
			return nil, err
		}
	}
	selected, err := unit.Workspace()
	if err != nil && source.Workspace == "" {
		return nil, err
	}
	return inWorkspaces(ctx, backend, base, source.Workspace, selected)
}
