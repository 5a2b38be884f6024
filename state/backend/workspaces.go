package backend

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/store"
)

// inWorkspaces makes a copy of base for the workspace that the user named, or for each that matches it, or else for
// the one that is selected in the project. If both are "", that is the default workspace.
func inWorkspaces(ctx context.Context, backend store.Backend, base target, named, selected string) ([]*target, error) {
	selected = cmp.Or(selected, store.DefaultWorkspace)
	names, err := chooseWorkspaces(ctx, backend, cmp.Or(named, selected), isPattern(named))
	if err != nil {
		return nil, err
	}
	var targets []*target
	for _, name := range names {
		t := base
		t.Object, err = backend.Object(name)
		if err != nil {
			return nil, err
		}
		t.workspace = cmp.Or(t.Workspace, name)
		t.workspaceMatched = isPattern(named)
		t.backend = backend
		t.isSelected = t.isInProject && name == selected
		targets = append(targets, &t)
	}
	return targets, nil
}

func chooseWorkspaces(ctx context.Context, backend store.Backend, workspace string, isPattern bool) ([]string, error) {
	if isPattern {
		return matchWorkspaces(ctx, backend, workspace)
	}
	if !store.IsWorkspaceName(workspace) {
		return nil, fmt.Errorf("%q is not a valid workspace name\ncheck --workspace, TF_WORKSPACE and the config",
			workspace)
	}
	return []string{workspace}, nil
}

func matchWorkspaces(ctx context.Context, backend store.Backend, pattern string) ([]string, error) {
	if _, err := path.Match(pattern, ""); err != nil {
		return nil, fmt.Errorf("the workspace %q: %w\ncheck its brackets", pattern, err)
	}
	all, err := backend.Workspaces(ctx)
	if err != nil {
		return nil, err
	}
	slices.Sort(all)
	var names []string
	for _, name := range all {
		if matchesName(pattern, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, noWorkspaceMatch(pattern, all)
	}
	return names, nil
}

func matchesName(pattern, name string) bool {
	matches, _ := path.Match(pattern, name)
	return matches
}

func noWorkspaceMatch(pattern string, others []string) error {
	hint := "check the backend's settings, or run `terraform apply` first"
	if len(others) > 0 {
		hint = "the workspaces are: " + web.Printable(strings.Join(others, ", "))
	}
	return fmt.Errorf("the pattern %q matches no workspace that has a state\n%s", pattern, hint)
}
