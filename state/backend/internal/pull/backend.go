package pull

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"tf-inventory/state/backend/internal/store"
)

// site is a place where `state pull` can run. It is set up when it is first needed.
type site struct {
	prepare func(ctx context.Context) (command, error)
	// giveUp reports whether the next site may do better than this one did.
	giveUp func(err error) bool

	once    sync.Once
	command command
	err     error
}

// backend tries its sites in turn.
type backend struct {
	dir, kind, id string
	sites         []*site
}

func try[T any](ctx context.Context, b *backend, workspace string, do func(command) (T, error)) (result T, err error) {
	for _, s := range b.sites {
		s.once.Do(func() { s.command, s.err = s.prepare(ctx) })
		if err = s.err; err == nil {
			result, err = do(s.command.with("TF_WORKSPACE=" + workspace))
		}
		if err == nil || ctx.Err() != nil || s.giveUp == nil || !s.giveUp(err) {
			break
		}
	}
	return result, err
}

func (b *backend) Workspaces(ctx context.Context) ([]string, error) {
	return try(ctx, b, store.DefaultWorkspace, func(c command) ([]string, error) { return c.workspaces(ctx) })
}

func (c command) workspaces(ctx context.Context) ([]string, error) {
	var output []byte
	var err error
	if isTerragrunt(c.program) {
		output, err = c.run(ctx, maxChatter, "run", "--", "workspace", "list")
	}
	if !isTerragrunt(c.program) || err != nil && !needsInit(err) { // an older Terragrunt has no `run`
		if plain, plainErr := c.run(ctx, maxChatter, "workspace", "list"); err == nil || plainErr == nil {
			output, err = plain, plainErr
		}
	}
	var names []string
	for line := range strings.Lines(string(output)) {
		if name := strings.TrimSpace(line[1:]); (line[0] == '*' || line[0] == ' ') && store.IsWorkspaceName(name) {
			names = append(names, name)
		}
	}
	return names, err
}

func (b *backend) Object(workspace string) (*store.Object, error) {
	location := fmt.Sprintf("%s (%s)", b.dir, b.kind)
	if workspace != store.DefaultWorkspace {
		location = fmt.Sprintf("%s (%s, workspace %s)", b.dir, b.kind, workspace)
	}
	return &store.Object{
		Location: location, ID: b.id + " " + workspace, ViaProgram: true,
		Fetch: func(ctx context.Context, limit int64) ([]byte, error) {
			return try(ctx, b, workspace, func(c command) ([]byte, error) { return c.pull(ctx, workspace, limit) })
		},
	}, nil
}

func (c command) pull(ctx context.Context, workspace string, limit int64) ([]byte, error) {
	// Most backends create a workspace that is pulled and does not exist.
	if workspace != store.DefaultWorkspace {
		names, err := c.workspaces(ctx)
		if err != nil {
			return nil, err
		}
		if len(names) > 0 && !slices.Contains(names, workspace) {
			return nil, store.NoWorkspace(workspace, names)
		}
	}
	data, err := c.run(ctx, limit, "state", "pull")
	if err == nil && len(bytes.TrimSpace(data)) == 0 {
		return nil, store.NoWorkspace(workspace, nil)
	}
	return data, err
}
