package backend

import (
	"cmp"
	"context"
	"fmt"

	"tf-inventory/state/backend/internal/project"
	"tf-inventory/state/backend/internal/settings"
	"tf-inventory/state/backend/internal/store"
)

// target is one state to read.
type target struct {
	*store.Object
	workspace        string
	workspaceMatched bool

	name        string
	given       string
	path, match []string
}

func (r *reader) find(_ context.Context, p place) ([]*target, error) {
	switch {
	case p.StateFile == "-":
		return []*target{{Object: store.Stream("standard input", r.Stdin), given: p.Name, path: []string{"stdin"}}}, nil
	case p.file != "":
		return []*target{{Object: store.File(p.file), given: p.Name, path: pathElements(p.Dir, p.file), match: p.match}}, nil
	case p.StateFile != "" || p.BackendType != "":
		return nil, fmt.Errorf("%s: only local states can be read", p.projectDir)
	}
	if !project.Exists(p.projectDir) {
		return nil, fmt.Errorf("%s: not a Terraform project", p.projectDir)
	}
	local, err := store.Local(&settings.Settings{Type: "local", Dir: p.projectDir})
	if err != nil {
		return nil, err
	}
	workspace := cmp.Or(p.Workspace, project.SelectedWorkspace(p.projectDir), store.DefaultWorkspace)
	object, err := local.Object(workspace)
	return []*target{{Object: object, workspace: workspace, given: p.Name, path: pathElements(p.Dir, p.projectDir), match: p.match}}, err
}
