// Package backend finds and fetches Terraform and OpenTofu states.
//
// Describe where each state is with a [Source] and call [Read]. The backends of table.go are read directly, with no
// Terraform binary and whether or not the project was initialised. Other backends and Terragrunt units are read through
// `state pull`. Nothing here takes a lock, changes a project or puts a state on disk.
package backend

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"tf-inventory/state"
	"tf-inventory/state/backend/internal/child"
	"tf-inventory/state/backend/internal/store"
)

// Source says where to find a state, or several if it holds a pattern. The zero Source is the project in the working
// directory.
//
// ProjectPath, StateFile and Workspace may be patterns with *, ? and [...], and in paths ** for any depth. A path
// that exists is never a pattern.
type Source struct {
	// Name names the snapshot. The matches of a pattern are called Name_<match>. By default it is derived.
	Name string
	// ProjectPath is a Terraform directory or a Terragrunt unit.
	ProjectPath string
	// StateFile is a path, "-" for standard input, or an s3, gs, http or https URL. A path starts at ProjectPath if
	// that is set.
	StateFile string
	// Workspace outranks TF_WORKSPACE and the workspace that is selected in the project.
	Workspace string
	// BackendType replaces the project's backend if that is of another type. It needs no project.
	BackendType string
	// BinaryPath is the program that runs `state pull`, where one is needed.
	BinaryPath string
	// BackendConfig outranks all other backend settings, and completes a URL too. A string may stand for a boolean
	// or a number.
	BackendConfig map[string]json.RawMessage
	// BackendConfigFiles are files as `terraform init -backend-config` takes them. A later one outranks an earlier.
	BackendConfigFiles []string
	// Dir is where relative paths start. By default it is the working directory.
	Dir string
}

// Options apply to every source. The zero value is ready to use.
type Options struct {
	// Timeout bounds the reading of each state. Zero means 30 seconds.
	Timeout time.Duration
	// MaxSize is the largest state in bytes. Zero means [state.DefaultMaxSize].
	MaxSize int64
	// OnLock says what to do while an apply is running.
	OnLock LockPolicy
	// Stdin is read for the StateFile "-". Nil means [os.Stdin].
	Stdin io.Reader
	// AllowAbsent takes a state that does not exist yet, or has zero bytes, for an empty one. It is for callers that
	// run inside a first apply. Denials and other faults stay errors.
	AllowAbsent bool
	// ListWorkspaces asks for [Snapshot.OtherWorkspaces] of every state.
	ListWorkspaces bool
	// Tokens, unless it is nil, is asked when an S3 source has no keys.
	Tokens TokenSource
}

// TokenSource signs in to S3 services that take a bearer token in place of keys, as Yandex Object Storage and the
// YDB with its locks do.
type TokenSource interface {
	// StorageToken returns "" for an endpoint that takes no token.
	StorageToken(ctx context.Context, endpoint string) (string, error)
}

// Snapshot is a state as it was read.
type Snapshot struct {
	// Name is unique among the snapshots of one call, and does not depend on the order of the sources.
	Name string
	// Location says where the state is, for messages. It holds no credentials and no query string.
	Location string
	// Workspace is "" when it is unknown, as for a plain file.
	Workspace string
	// State is never nil.
	State *state.State
	// Applying is "", or a sentence to show as a warning: an apply is running, so the state may be a halfway picture.
	Applying string
	// LockErr is set if the request for the lock failed for another reason than a permission.
	LockErr error
	// ErroredState is "", or the path of a newer version of the state, which an apply could not save in the backend.
	ErroredState string
	// NeverApplied is set for the empty state that `init` or `workspace new` stores, but not for a destroyed one.
	// Nor is it set for one match of a pattern of workspaces or files, if another match was applied.
	NeverApplied bool
	// OtherWorkspaces are those of the same backend. They are listed only for a state that was never applied, or with
	// [Options.ListWorkspaces]. ListErr says why they could not be.
	OtherWorkspaces []string
	ListErr         error
}

// ErrAbsent matches the error for a state that does not exist, as opposed to one that cannot be read.
var ErrAbsent = store.ErrAbsent

const (
	defaultTimeout = 30 * time.Second
	maxConcurrent  = 64
)

// Read fetches and parses the states of all sources concurrently. Snapshots come in the order of the sources, with
// the matches of a pattern sorted and a state that is named twice given once. If any source fails, Read returns only
// an error, which starts with the location.
//
// When the context ends, Read stops the programs that it started and removes their files before it returns. That takes
// about a second at most.
func Read(ctx context.Context, sources []Source, opts Options) ([]Snapshot, error) {
	r := newReader(ctx, opts)
	defer r.close()

	resolved, err := resolvePaths(sources)
	if err != nil {
		return nil, err
	}
	targetsBySource, err := concurrently(ctx, resolved, r.find)
	if err != nil {
		return nil, err
	}
	targets := distinct(slices.Concat(targetsBySource...), (*target).request)
	snapshots, err := concurrently(ctx, targets, r.read)
	if err != nil {
		return nil, err
	}

	byRequest := map[string]*target{}
	for i, t := range targets {
		t.snapshot = snapshots[i]
		byRequest[t.request()] = t
	}
	for i, source := range resolved {
		// A pattern may match workspaces that have no state, as long as one of its matches has one.
		hasState := func(t *target) bool { return byRequest[t.request()].snapshot.State != nil }
		if !slices.ContainsFunc(targetsBySource[i], hasState) {
			return nil, fmt.Errorf("%s: %w", source.location(), noWorkspaceMatch(source.Workspace, nil))
		}
	}
	excuseUnusedMatches(targets)
	return namedSnapshots(distinct(targets, (*target).result))
}

// excuseUnusedMatches lets a pattern match a state that was never applied, if it also matches one that was. On some
// backends `init` stores an empty default workspace, which nobody ever applies.
func excuseUnusedMatches(targets []*target) {
	hasApplied := map[string]bool{}
	for _, t := range targets {
		if t.snapshot.State != nil && !t.snapshot.NeverApplied {
			hasApplied[t.pattern] = true
		}
	}
	for _, t := range targets {
		if t.pattern != "" && hasApplied[t.pattern] {
			t.snapshot.NeverApplied = false
		}
	}
}

// namedSnapshots names the targets, and returns the snapshots of those that have a state.
func namedSnapshots(targets []*target) ([]Snapshot, error) {
	if err := assignNames(targets); err != nil {
		return nil, err
	}
	var snapshots []Snapshot
	for _, t := range targets {
		if t.snapshot.State != nil {
			snapshots = append(snapshots, t.snapshot)
		}
	}
	return snapshots, nil
}

// concurrently maps items in order. The first error cancels the rest.
func concurrently[In, Out any](
	ctx context.Context, items []In, do func(context.Context, In) (Out, error),
) ([]Out, error) {
	// Most runs have one source, and waking another thread for it would take longer than reading a small state.
	if len(items) == 1 && ctx.Err() == nil {
		result, err := do(ctx, items[0])
		return []Out{result}, err
	}
	results := make([]Out, len(items))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxConcurrent)
	for i, item := range items {
		group.Go(func() error {
			err := ctx.Err()
			if err == nil {
				results[i], err = do(ctx, item)
			}
			return err
		})
	}
	return results, group.Wait()
}

// reader holds what the sources of one call share.
type reader struct {
	Options
	programs *child.Runner
	shared   *store.Shared
}

func newReader(ctx context.Context, opts Options) *reader {
	opts.Timeout = cmp.Or(opts.Timeout, defaultTimeout)
	opts.MaxSize = cmp.Or(opts.MaxSize, state.DefaultMaxSize)
	if opts.Stdin == nil {
		opts.Stdin = os.Stdin
	}
	programs := child.NewRunner()
	shared := store.NewShared(ctx, programs)
	if opts.Tokens != nil {
		shared.S3Token = opts.Tokens.StorageToken
	}
	return &reader{Options: opts, programs: programs, shared: shared}
}

func (r *reader) close() {
	r.shared.Close()
	r.programs.Close()
}

// startClock applies the timeout. Work that runs programs first waits for its turn, and that wait is not timed.
func (r *reader) startClock(ctx context.Context, runsPrograms bool) (_ context.Context, done func()) {
	endTurn := func() {}
	if runsPrograms {
		ctx, endTurn = r.programs.TakeTurn(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	return ctx, func() {
		cancel()
		endTurn()
	}
}

// withLocation puts the location first, and words the end of the context for people.
func (r *reader) withLocation(ctx context.Context, location string, err error) error {
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		err = ctx.Err()
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() != nil:
		err = timeoutError(r.Timeout)
	}
	return fmt.Errorf("%s: %w", location, err)
}

type timeoutError time.Duration

func (e timeoutError) Error() string {
	return fmt.Sprintf("timed out after %s\ncheck that the source can be reached, or raise --timeout", time.Duration(e))
}

func (timeoutError) Unwrap() error { return context.DeadlineExceeded }
