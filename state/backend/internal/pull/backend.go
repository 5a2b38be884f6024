// Package pull reads a state by running `state pull` of Terraform, OpenTofu or Terragrunt.
package pull

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"tf-inventory/state/backend/internal/store"
)

// strategy is one way to get a command that can run `state pull`, such as initialising a scratch project.
type strategy struct {
	// prepare is called when the strategy is first needed.
	prepare func(ctx context.Context) (command, error)
	// tryNext reports whether the next strategy may get past an error. Nil means that none can.
	tryNext func(err error) bool

	once       sync.Once
	prepared   command
	prepareErr error
}

func (s *strategy) command(ctx context.Context) (command, error) {
	s.once.Do(func() { s.prepared, s.prepareErr = s.prepare(ctx) })
	return s.prepared, s.prepareErr
}

// backend is a [store.Backend] that tries its strategies in turn.
type backend struct {
	// dir and kind name the backend in messages, and id tells it from others.
	dir, kind, id string
	strategies    []*strategy
}

// withEachStrategy calls do until it succeeds, or fails in a way that no later strategy can mend.
func withEachStrategy[T any](ctx context.Context, b *backend, do func(command) (T, error)) (result T, err error) {
	for _, s := range b.strategies {
		var c command
		c, err = s.command(ctx)
		if err == nil {
			result, err = do(c)
		}
		if err == nil || ctx.Err() != nil || s.tryNext == nil || !s.tryNext(err) {
			break
		}
	}
	return result, err
}

func (b *backend) Workspaces(ctx context.Context) ([]string, error) {
	return withEachStrategy(ctx, b, func(c command) ([]string, error) {
		return c.withEnv("TF_WORKSPACE=" + store.DefaultWorkspace).workspaces(ctx)
	})
}

func (c command) workspaces(ctx context.Context) ([]string, error) {
	output, err := c.runWorkspaceList(ctx)
	var names []string
	for line := range strings.Lines(string(output)) {
		// The selected workspace has a star in the first column.
		name := strings.TrimSpace(line[1:])
		if (line[0] == '*' || line[0] == ' ') && store.IsWorkspaceName(name) {
			names = append(names, name)
		}
	}
	return names, err
}

func (c command) runWorkspaceList(ctx context.Context) ([]byte, error) {
	if !isTerragrunt(c.program) {
		return c.run(ctx, maxOutput, "workspace", "list")
	}
	output, err := c.run(ctx, maxOutput, "run", "--", "workspace", "list")
	if err == nil || needsInit(err) {
		return output, err
	}
	// An older Terragrunt has no `run`.
	if output, olderErr := c.run(ctx, maxOutput, "workspace", "list"); olderErr == nil {
		return output, nil
	}
	return nil, err
}

func (b *backend) Object(workspace string) (*store.Object, error) {
	location := fmt.Sprintf("%s (%s)", b.dir, b.kind)
	if workspace != store.DefaultWorkspace {
		location = fmt.Sprintf("%s (%s, workspace %s)", b.dir, b.kind, workspace)
	}
	return &store.Object{
		Location: location, ID: b.id + " " + workspace, ViaProgram: true,
		Fetch: func(ctx context.Context, limit int64) ([]byte, error) {
			return withEachStrategy(ctx, b, func(c command) ([]byte, error) { return c.pull(ctx, workspace, limit) })
		},
	}, nil
}

var errOtherWorkspace = errors.New("the unit is tied to another workspace")

func (c command) pull(ctx context.Context, workspace string, limit int64) ([]byte, error) {
	if c.forced != "" && c.forced != workspace {
		return nil, fmt.Errorf("%w: extra_arguments sets TF_WORKSPACE to %q\nleave the workspace out, or name that one",
			errOtherWorkspace, c.forced)
	}
	// `workspace select` fails whenever TF_WORKSPACE is set, even to the same name.
	if workspace != c.selected {
		c = c.withEnv("TF_WORKSPACE=" + workspace)
	}
	// Most backends create a workspace that is pulled and does not exist.
	if workspace != store.DefaultWorkspace {
		names, err := c.workspaces(ctx)
		if err != nil {
			return nil, err
		}
		if len(names) > 0 && !slices.Contains(names, workspace) {
			return nil, store.NoWorkspace(workspace)
		}
	}
	data, err := c.run(ctx, limit, "state", "pull")
	if err == nil && len(bytes.TrimSpace(data)) == 0 {
		return nil, store.NoWorkspace(workspace)
	}
	return data, err
}
