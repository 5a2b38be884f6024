// Package store fetches the bytes of a state from wherever it is kept. It never writes or locks.
package store

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"tf-inventory/internal/web"
	"tf-inventory/state"
	"tf-inventory/state/backend/internal/child"
)

// DefaultWorkspace is the workspace that every backend starts in.
const DefaultWorkspace = "default"

// ErrAbsent marks the errors which mean that there is no state yet, as opposed to one that cannot be read.
var ErrAbsent = errors.New("no state")

type absentError struct{ error }

func (absentError) Is(target error) bool { return target == ErrAbsent }

// Absent formats an error that matches [ErrAbsent].
func Absent(format string, args ...any) error { return absentError{fmt.Errorf(format, args...)} }

type deniedError struct{ error }

func (e deniedError) Unwrap() error { return e.error }

// denied marks an error for [IsDenied].
func denied(err error) error { return deniedError{err} }

// IsDenied reports whether a request failed for lack of credentials or of a permission.
func IsDenied(err error) bool {
	_, isMarked := errors.AsType[deniedError](err)
	return isMarked || web.Status(err) == http.StatusUnauthorized || web.Status(err) == http.StatusForbidden
}

// IsWorkspaceName reports whether Terraform would accept the name.
func IsWorkspaceName(name string) bool {
	return strings.Trim(name, ".") != "" && url.PathEscape(name) == name
}

// TokenSource returns the token that an S3 endpoint takes in place of keys, or "" if it takes none.
type TokenSource func(ctx context.Context, endpoint string) (string, error)

// Shared is what the stores of one read have in common.
type Shared struct {
	// S3Token may be nil.
	S3Token TokenSource

	programs  *child.Runner
	s3Clients *s3Clients
	pgPools   *pgPools
}

// NewShared returns a Shared, which must be closed. The context is that of the whole read.
func NewShared(ctx context.Context, programs *child.Runner) *Shared {
	return &Shared{programs: programs, s3Clients: newS3Clients(ctx), pgPools: newPGPools()}
}

// Close stops what the stores still have running, and drops their connections. No other call may be under way.
func (s *Shared) Close() {
	s.s3Clients.close()
	s.pgPools.close()
}

// Backend keeps one state for each workspace.
type Backend interface {
	// Workspaces lists the workspaces that may have a state.
	Workspaces(ctx context.Context) ([]string, error)
	// Object names the state of a workspace, without any I/O over the network.
	Object(workspace string) (*Object, error)
}

// Object is one stored state.
type Object struct {
	// Location is safe to show.
	Location string
	// ID is equal for two objects that have the same address. It may hold secrets.
	ID string
	// Identity stands for the credentials, where a service may keep a state for each tenant at one address. Two
	// objects that differ only in it are both read, and count once if they hold the same state. It may hold secrets.
	Identity string
	// Workspace is set when the backend knows better than the caller which workspace this is.
	Workspace string
	// InPlace is set when a writer truncates and rewrites the state, so that a reader may see a part.
	InPlace bool
	// ViaProgram is set when Fetch runs a program, which makes up an empty state when it finds none.
	ViaProgram bool
	// IsListed is set if the backend's list of workspaces showed that this state exists.
	IsListed bool
	// Fetch returns at most limit bytes, in a buffer of their own.
	Fetch func(ctx context.Context, limit int64) ([]byte, error)
	// Written is when the fetched state was stored. Fetch sets it for a file and for S3, and it is zero elsewhere.
	Written time.Time
	// Applying looks at the lock, and is nil where none can be seen. Its error may be [ErrAbsent] if there is no lock.
	Applying func(ctx context.Context) (Apply, error)
}

// tooLarge is the error for a state that is over the limit.
func tooLarge(limit int64) error {
	return fmt.Errorf("%w: the limit is %d bytes\nraise it with --max-state-size", state.ErrTooLarge, limit)
}

// Sleep waits for d, or returns the context's error sooner.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// NoWorkspace is the error for a workspace that has no state.
func NoWorkspace(workspace string) error {
	return Absent("no state in workspace %q\nrun `terraform apply` first", workspace)
}
