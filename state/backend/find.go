package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tf-inventory/state/backend/internal/project"
	"tf-inventory/state/backend/internal/redact"
	"tf-inventory/state/backend/internal/settings"
	"tf-inventory/state/backend/internal/store"
)

// target is one state to read.
type target struct {
	*store.Object
	workspace string
	// workspaceMatched is set when a pattern chose the workspace, which then need not have a state.
	workspaceMatched bool

	// keyDir is the project whose encryption block may open the state.
	keyDir string
	// viaTofu reads the same state through `tofu state pull`. It is nil for a file or a URL.
	viaTofu func() (store.Backend, error)

	name string
	// given is the user's name. Without one, the name comes from the elements of path, or those of them in match.
	given       string
	path, match []string
}

// find returns the states that a place stands for. There is at least one.
func (r *reader) find(ctx context.Context, p place) ([]*target, error) {
	ctx, done := r.startClock(ctx, p.StateFile == "" && isPattern(p.Workspace))
	defer done()
	base := target{given: p.Name, match: p.match, keyDir: p.projectDir}
	var targets []*target
	var err error
	switch {
	case IsURL(p.StateFile):
		targets, err = r.findURL(ctx, p, base)
	case p.StateFile != "":
		targets, err = r.findFile(p, base)
	default:
		targets, err = r.findInProject(ctx, p, base)
	}
	if err != nil {
		return nil, r.explain(ctx, p.location(), err)
	}
	return targets, nil
}

func (p place) location() string {
	switch {
	case p.StateFile == "-":
		return "standard input"
	case IsURL(p.StateFile):
		return redact.URL(p.StateFile)
	case p.file == "" && p.projectDir == ".":
		return store.PhysicalPath(".")
	}
	return cmp.Or(p.file, p.projectDir)
}

func (p place) refuseWorkspace() error {
	if p.Workspace == "" || p.Workspace == store.DefaultWorkspace {
		return nil
	}
	return fmt.Errorf("this is a single state, so it has no workspace %q\nname the project's directory instead, or leave the workspace out", p.Workspace)
}

func (r *reader) findFile(p place, t target) ([]*target, error) {
	if p.file == "" {
		t.Object, t.path = store.Stream(p.location(), r.Stdin), []string{"stdin"}
	} else {
		t.Object, t.path = store.File(p.file), pathElements(p.Dir, p.file)
		if p.ProjectPath == "" {
			t.keyDir = filepath.Dir(p.file)
		}
	}
	return []*target{&t}, p.refuseWorkspace()
}

func (r *reader) findInProject(ctx context.Context, p place, t target) ([]*target, error) {
	proj, err := project.Load(p.projectDir)
	if err == nil && p.BackendType == "" {
		err = proj.Check()
	}
	if err != nil {
		return nil, err
	}
	user, err := p.userValues()
	if err != nil {
		return nil, err
	}
	t.path = pathElements(p.Dir, p.projectDir)
	binary := p.BinaryPath
	if filepath.Base(binary) != binary && binary != "" {
		binary = store.AbsolutePath(settings.Path(p.Dir, binary))
	}

	var b store.Backend
	own := true
	if proj.Terragrunt && p.BackendType == "" {
		if len(user) > 0 {
			return nil, errors.New("a Terragrunt unit takes no backend_config\nremove it, or set backend_type to read the backend without Terragrunt")
		}
		b, err = r.runner.Terragrunt(proj, binary)
	} else {
		var config *project.Backend
		if config, err = proj.Backend(p.BackendType, user); err != nil {
			return nil, err
		}
		if err := checkSettingNames(config.Type, p.BackendConfig); err != nil {
			return nil, err
		}
		if own = config.Own; p.ProjectPath == "" && p.BackendType != "" {
			t.path = settingsPath(config.Settings)
		}
		t.viaTofu = sync.OnceValues(func() (store.Backend, error) { return r.runner.Terraform(proj, config, binary) })
		if b, err = r.native(config.Settings); b == nil && err == nil {
			b, err = t.viaTofu()
		}
	}
	if err != nil {
		return nil, err
	}

	workspace := cmp.Or(p.Workspace, os.Getenv("TF_WORKSPACE"))
	if workspace == "" && own {
		if workspace, err = proj.SelectedWorkspace(); err != nil {
			return nil, err
		}
	}
	return inWorkspaces(ctx, b, t, cmp.Or(workspace, store.DefaultWorkspace), isPattern(p.Workspace))
}

// native returns nil for a backend that can only be read through `state pull`.
func (r *reader) native(s *settings.Settings) (store.Backend, error) {
	switch s.Type {
	case project.Local:
		return store.Local(s)
	case "s3":
		return store.NewS3(s, &r.s3Clients)
	case "http":
		return store.HTTP(s)
	case "remote", "cloud":
		return store.HCP(s, project.Token)
	}
	return nil, nil
}

// settingsPath gives the elements of a name to a backend that has no project.
func settingsPath(s *settings.Settings) []string {
	for _, name := range []string{"key", "path", "prefix", "address", "workspaces.name", "schema_name", "secret_suffix"} {
		// A copy keeps a setting that is only wanted for a name from failing the read.
		if text := new(*s).String(name); text != "" {
			return splitPath(redact.URL(text))
		}
	}
	return []string{s.Type}
}

// inWorkspaces makes a copy of base for the workspace, or for each that matches it.
func inWorkspaces(ctx context.Context, b store.Backend, base target, workspace string, isPattern bool) ([]*target, error) {
	names := []string{workspace}
	if isPattern {
		var err error
		if names, err = matchWorkspaces(ctx, b, workspace); err != nil {
			return nil, err
		}
	} else if !store.IsWorkspaceName(workspace) {
		return nil, fmt.Errorf("%q is not a valid workspace name\ncheck --workspace, TF_WORKSPACE and the config", workspace)
	}
	targets := make([]*target, len(names))
	for i, name := range names {
		object, err := b.Object(name)
		if err != nil {
			return nil, err
		}
		t := base
		t.Object, t.workspace, t.workspaceMatched = object, cmp.Or(object.Workspace, name), isPattern
		targets[i] = &t
	}
	return targets, nil
}

func matchWorkspaces(ctx context.Context, b store.Backend, pattern string) ([]string, error) {
	if _, err := path.Match(pattern, ""); err != nil {
		return nil, fmt.Errorf("the workspace %q: %w\ncheck its brackets", pattern, err)
	}
	all, err := b.Workspaces(ctx)
	if err != nil {
		return nil, err
	}
	slices.Sort(all)
	var names []string
	for _, name := range all {
		if ok, _ := path.Match(pattern, name); ok {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, noWorkspaceMatch(pattern, all)
	}
	return names, nil
}

func noWorkspaceMatch(pattern string, others []string) error {
	hint := "check the backend's settings, or run `terraform apply` first"
	if len(others) > 0 {
		hint = "the workspaces are: " + redact.Printable(strings.Join(others, ", "))
	}
	return fmt.Errorf("the pattern %q matches no workspace that has a state\n%s", pattern, hint)
}
