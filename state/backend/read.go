package backend

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tf-inventory/state"
	"tf-inventory/state/backend/internal/project"
	"tf-inventory/state/backend/internal/store"
)

const (
	// Terraform empties a local state before each write, for up to half a second at a time.
	rewritePatience = 2 * time.Second
	rewritePoll     = 5 * time.Millisecond
	lockPoll        = 250 * time.Millisecond
)

// read returns the state of a target, obeying the lock policy and outlasting a rewrite.
// The State is nil for a workspace that a pattern matched and that has none.
func (r *reader) read(ctx context.Context, t *target) (Snapshot, error) {
	ctx, done := r.startClock(ctx, t.ViaProgram)
	defer done()
	snapshot := Snapshot{Name: t.name, Location: t.Location, Workspace: t.workspace}
	for {
		var err error
		snapshot.State, snapshot.Applying, err = r.readWhole(ctx, t)
		switch {
		case snapshot.Applying == "" && t.workspaceMatched && errors.Is(err, store.ErrAbsent):
			return Snapshot{}, nil
		case snapshot.Applying != "" && r.OnLock == WaitOnLock:
			if err = r.awaitApply(ctx, t, snapshot.Applying); err == nil {
				continue
			}
		case snapshot.Applying != "" && r.OnLock == FailOnLock:
			err = fmt.Errorf("%s\ntry again when it has ended, or set on_lock to wait or warn", snapshot.Applying)
		case snapshot.Applying != "" && err != nil:
			err = fmt.Errorf("%w\n%s; try again when it has ended, or set on_lock to wait", err, snapshot.Applying)
		}
		if err != nil {
			return Snapshot{}, r.explain(ctx, t.Location, err)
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
	giveUp := time.Now().Add(rewritePatience)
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
		partial := errors.Is(err, state.ErrEmpty) || errors.Is(err, state.ErrTruncated)
		if !partial || !t.InPlace || time.Now().After(giveUp) || store.Sleep(ctx, rewritePoll) != nil {
			return parsed, applying, err
		}
	}
}

func (r *reader) parse(ctx context.Context, t *target, data []byte) (*state.State, error) {
	parsed, err := state.Parse(data, state.Options{MaxSize: r.MaxSize})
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

// decrypt tries the passphrases that the project and the environment hold, and then OpenTofu itself.
func (r *reader) decrypt(ctx context.Context, t *target, data []byte) (*state.State, error) {
	proj, err := project.Load(t.keyDir)
	if err != nil {
		proj = &project.Project{} // TF_ENCRYPTION may be enough
	}
	encryption, err := proj.Encryption()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", state.ErrEncrypted, err)
	}
	parsed, err := store.Interruptible(ctx, func() (*state.State, error) {
		return state.Parse(data, state.Options{MaxSize: r.MaxSize, Keys: encryption.Keys})
	})
	if !encryption.NeedsTofu || !errors.Is(err, state.ErrEncrypted) && !errors.Is(err, state.ErrWrongKey) {
		return parsed, err
	}
	if t.viaTofu != nil {
		if data, err = r.pullDecrypted(ctx, t); err == nil {
			return state.Parse(data, state.Options{MaxSize: r.MaxSize})
		}
		err = fmt.Errorf("%w with a key that only OpenTofu can get: %w", state.ErrEncrypted, err)
	}
	if encryption.Unknown != "" && ctx.Err() == nil {
		err = fmt.Errorf("%w, and its passphrase cannot be worked out: %s\nset that, or TF_ENCRYPTION, or pipe `tofu state pull` in", state.ErrEncrypted, encryption.Unknown)
	}
	return nil, err
}

func (r *reader) pullDecrypted(ctx context.Context, t *target) ([]byte, error) {
	b, err := t.viaTofu()
	if err != nil {
		return nil, err
	}
	object, err := b.Object(t.workspace)
	if err != nil {
		return nil, err
	}
	return object.Fetch(ctx, r.MaxSize)
}
