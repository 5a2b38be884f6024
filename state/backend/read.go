package backend

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/web"
	"tf-inventory/state"
	"tf-inventory/state/backend/internal/store"
)

const (
	// Terraform empties a local state before each write, for up to half a second at a time.
	rewriteTimeout = 2 * time.Second
	rewritePoll    = 5 * time.Millisecond
)

// read returns the state of a target, obeying the lock policy and outlasting a rewrite.
// The State is nil for a workspace that a pattern matched and that has none.
func (r *reader) read(ctx context.Context, t *target) (Snapshot, error) {
	ctx, done := r.startClock(ctx, t.ViaProgram)
	defer done()
	snapshot, lock, err := r.readWhole(ctx, t)
	for lock.IsRunning() && r.OnLock != WarnOnLock {
		if err := r.awaitApply(ctx, t, lock.Apply); err != nil {
			return Snapshot{}, r.withLocation(ctx, t.Location, err)
		}
		snapshot, lock, err = r.readWhole(ctx, t)
	}
	isAbsent := errors.Is(err, store.ErrAbsent)
	switch {
	case err != nil && lock.IsRunning():
		err = fmt.Errorf("%w\n%s; try again when it has ended", err, lock.Description)
	case isAbsent && t.workspaceMatched && t.IsListed:
		err = fmt.Errorf("the backend lists the workspace %s, but does not give its state\n"+
			"try again, check that the credentials may read it, or narrow the pattern", web.Printable(t.workspace))
	case isAbsent && t.workspaceMatched:
		return Snapshot{}, nil
	case isAbsent:
		err = t.withHintsForAbsence(ctx, err)
	}
	if err != nil {
		return Snapshot{}, r.withLocation(ctx, t.Location, err)
	}
	snapshot.Location, snapshot.Workspace = t.Location, t.workspace
	snapshot.Applying, snapshot.LockErr = lock.Description, lock.err
	snapshot.ErroredState = t.newerErroredState(snapshot)
	if !t.workspaceMatched && (snapshot.NeverApplied || r.ListWorkspaces) {
		snapshot.OtherWorkspaces, snapshot.ListErr = t.otherWorkspaces(ctx)
	}
	return snapshot, nil
}

// noState stands for a state that does not exist yet.
func noState() Snapshot { return Snapshot{State: &state.State{}, NeverApplied: true} }

// withHintsForAbsence says where a state that is not in the backend may be instead.
func (t *target) withHintsForAbsence(ctx context.Context, err error) error {
	if others, _ := t.otherWorkspaces(ctx); len(others) > 0 {
		err = fmt.Errorf("%w\nor set `workspace` in the config, or TF_WORKSPACE, to one of: %s",
			err, strings.Join(others, ", "))
	}
	if path := t.newerErroredState(noState()); path != "" {
		err = fmt.Errorf("%w\nan apply could not save its state, and left it in %s", err, path)
	}
	return err
}

// otherWorkspaces returns printable names in order.
func (t *target) otherWorkspaces(ctx context.Context) ([]string, error) {
	if t.backend == nil {
		return nil, nil
	}
	all, err := t.backend.Workspaces(ctx)
	if err != nil {
		return nil, err
	}
	var others []string
	for _, name := range slices.Sorted(slices.Values(all)) {
		if name != t.workspace {
			others = append(others, web.Printable(name))
		}
	}
	return others, nil
}

// readWhole retries a file that is being rewritten. It stops at an apply unless the policy is to warn.
func (r *reader) readWhole(ctx context.Context, t *target) (Snapshot, lockStatus, error) {
	giveUp := time.Now().Add(rewriteTimeout)
	for {
		// The lock comes first: an apply that ends between the two looks leaves a finished state.
		lock := r.lookAtLock(ctx, t)
		if lock.IsRunning() && r.OnLock != WarnOnLock {
			return Snapshot{}, lock, nil
		}
		data, err := t.Fetch(ctx, r.MaxSize)
		if t.InPlace && !lock.IsRunning() {
			lock = r.lookAtLock(ctx, t)
		}
		var snapshot Snapshot
		if err == nil {
			snapshot, err = r.parse(ctx, t, data)
		}
		if r.AllowAbsent && (errors.Is(err, store.ErrAbsent) || errors.Is(err, state.ErrEmpty)) {
			return noState(), lock, nil
		}
		isPartial := errors.Is(err, state.ErrEmpty) || errors.Is(err, state.ErrTruncated)
		if !isPartial || !t.InPlace || time.Now().After(giveUp) || store.Sleep(ctx, rewritePoll) != nil {
			return snapshot, lock, err
		}
	}
}

func (r *reader) parse(ctx context.Context, t *target, data []byte) (Snapshot, error) {
	parsed, err := state.Parse(data, state.Options{MaxSize: r.MaxSize})
	// A program has made this check itself, and prints the state decrypted.
	if err == nil && t.refusesPlain && !t.ViaProgram {
		return Snapshot{}, errPlainState
	}
	if errors.Is(err, state.ErrEncrypted) {
		parsed, err = r.decrypt(ctx, t, data)
	}
	// Where there is no state, `state pull` prints a blank one.
	if t.ViaProgram && (err == nil && isUnused(parsed) || errors.Is(err, state.ErrEmpty)) {
		return Snapshot{}, store.Absent("`state pull` found no state, or one that nothing was ever applied to\n" +
			"check the backend's settings and the workspace, or run `terraform apply` first")
	}
	if err != nil {
		return Snapshot{}, err
	}
	parsed.Written = t.Written
	// What `show -json` prints has neither lineage nor serial, so it cannot tell.
	neverApplied := isUnused(parsed) && (parsed.Lineage != "" || gjson.GetBytes(data, "lineage").Exists())
	return Snapshot{State: parsed, NeverApplied: neverApplied}, nil
}

// isUnused tells an empty state from a destroyed one, which has been saved at least twice.
func isUnused(s *state.State) bool { return len(s.Resources)+len(s.Outputs) == 0 && s.Serial < 2 }
