package backend

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tf-inventory/state"
	"tf-inventory/state/backend/internal/store"
)

const (
	// Terraform empties a local state before each write, for up to half a second at a time.
	rewriteTimeout = 2 * time.Second
	rewritePoll    = 5 * time.Millisecond
	lockPoll       = 250 * time.Millisecond
)

// read returns the state of a target, obeying the lock policy and outlasting a rewrite.
// The State is nil for a workspace that a pattern matched and that has none.
func (r *reader) read(ctx context.Context, t *target) (Snapshot, error) {
	ctx, done := r.startClock(ctx, t.ViaProgram)
	defer done()
	snapshot := Snapshot{Location: t.Location, Workspace: t.workspace}
	for {
		var err error
		snapshot.State, snapshot.Applying, err = r.readWhole(ctx, t)
		switch {
		case snapshot.Applying == "" && t.workspaceMatched && errors.Is(err, store.ErrAbsent):
			return Snapshot{}, nil
		case snapshot.Applying != "" && r.OnLock == WaitOnLock:
			err = r.awaitApply(ctx, t, snapshot.Applying)
			if err == nil {
				continue
			}
		case snapshot.Applying != "" && r.OnLock == FailOnLock:
			err = fmt.Errorf("%s\ntry again when it has ended, or set on_lock to wait or warn", snapshot.Applying)
		case snapshot.Applying != "" && err != nil:
			err = fmt.Errorf("%w\n%s; try again when it has ended, or set on_lock to wait", err, snapshot.Applying)
		}
		if err != nil {
			return Snapshot{}, r.withLocation(ctx, t.Location, err)
		}
		snapshot.NeverApplied = snapshot.State.Lineage != "" && isUnused(snapshot.State)
		return snapshot, nil
	}
}

func (r *reader) awaitApply(ctx context.Context, t *target, applying string) error {
	for store.Sleep(ctx, lockPoll) == nil {
		if r.applying(ctx, t) == "" && ctx.Err() == nil {
			return nil
		}
	}
	return fmt.Errorf("%s, and it has not ended after %s\nto wait longer, raise --timeout", applying, r.Timeout)
}

func (r *reader) applying(ctx context.Context, t *target) string {
	if r.OnLock == IgnoreLock || t.Applying == nil {
		return ""
	}
	return t.Applying(ctx)
}

// readWhole retries a file that is being rewritten. It stops at an apply unless the policy is to warn.
func (r *reader) readWhole(ctx context.Context, t *target) (*state.State, string, error) {
	giveUp := time.Now().Add(rewriteTimeout)
	for {
		// The lock comes first: an apply that ends between the two looks leaves a finished state.
		applying := r.applying(ctx, t)
		if applying != "" && r.OnLock != WarnOnLock {
			return nil, applying, nil
		}
		data, err := t.Fetch(ctx, r.MaxSize)
		if t.InPlace && applying == "" {
			applying = r.applying(ctx, t)
		}
		var parsed *state.State
		if err == nil {
			parsed, err = r.parse(ctx, t, data)
		}
		if r.AllowAbsent && (errors.Is(err, store.ErrAbsent) || errors.Is(err, state.ErrEmpty)) {
			return &state.State{}, applying, nil
		}
		isPartial := errors.Is(err, state.ErrEmpty) || errors.Is(err, state.ErrTruncated)
		if !isPartial || !t.InPlace || time.Now().After(giveUp) {
			return parsed, applying, err
		}
		if sleepErr := store.Sleep(ctx, rewritePoll); sleepErr != nil {
			return nil, applying, err
		}
	}
}

func (r *reader) parse(ctx context.Context, t *target, data []byte) (*state.State, error) {
	parsed, err := state.Parse(data, state.Options{MaxSize: r.MaxSize})
	// A program has made this check itself, and prints the state decrypted.
	if err == nil && t.refusesPlain && !t.ViaProgram {
		return nil, errPlainState
	}
	if errors.Is(err, state.ErrEncrypted) {
		parsed, err = r.decrypt(ctx, t, data)
	}
	// Where there is no state, `state pull` prints a blank one or has the backend start one.
	if t.ViaProgram && (err == nil && isUnused(parsed) || errors.Is(err, state.ErrEmpty)) {
		return nil, store.Absent("`state pull` found no state, or one that nothing was ever applied to\n" +
			"check the backend's settings and the workspace, or run `terraform apply` first")
	}
	return parsed, err
}

// isUnused tells an empty state from a destroyed one, which has been saved at least twice.
func isUnused(s *state.State) bool { return len(s.Resources)+len(s.Outputs) == 0 && s.Serial < 2 }
