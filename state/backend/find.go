package backend

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/project"
	"tf-inventory/state/backend/internal/pull"
	"tf-inventory/state/backend/internal/settings"
	"tf-inventory/state/backend/internal/store"
)

// target is one state to read.
type target struct {
	*store.Object
	workspace string
	// workspaceMatched is set when a pattern chose the workspace, which then need not have a state.
	workspaceMatched bool

	// pattern is the same for the workspaces or files that one pattern matched, and "" for any other state.
	pattern string
	// backend holds the state beside its other workspaces. It is nil for a single state.
	backend store.Backend

	// projectDir is where the state's project may be, with an encryption block or an errored.tfstate.
	projectDir string
	// isInProject is set if that project's backend holds the state, and isSelected if Terraform would also choose
	// its workspace there.
	isInProject, isSelected bool
	// binary is the program that the user named, or "".
	binary string
	// refusesPlain is set if OpenTofu would refuse this state unless it is encrypted.
	refusesPlain bool
	// openViaPull opens the same backend through `state pull`. It is nil for a file or a URL.
	openViaPull func(context.Context) (store.Backend, error)

	// snapshot is set once the state has been read. Its name is made of the three fields below.
	snapshot Snapshot
	// userName is the name that the user gave, or "".
	userName string
	// path holds the elements of the state's path, and matched those of them that wildcards stood for.
	path, matched []string
}

// find returns the states that a source stands for. There is at least one.
func (r *reader) find(ctx context.Context, source resolvedSource) ([]*target, error) {
	runsPrograms := source.StateFile == "" && (isPattern(source.Workspace) || project.IsUnit(source.projectDir))
	ctx, done := r.startClock(ctx, runsPrograms)
	defer done()
	base := target{
		userName: source.Name, matched: source.matched, projectDir: source.projectDir, binary: source.BinaryPath,
	}
	if isPattern(source.Workspace) {
		base.pattern = fmt.Sprint(source.projectDir, source.StateFile, source.Workspace, source.Name)
	} else if isPattern(source.StateFile) && (len(source.matched) > 0 || source.IsPattern()) {
		base.pattern = source.StateFile
	}
	var targets []*target
	var err error
	switch {
	case IsURL(source.StateFile):
		targets, err = r.findAtURL(ctx, source, base)
	case source.StateFile != "":
		targets, err = r.findFile(source, base)
	default:
		targets, err = r.findInProject(ctx, source, base)
	}
	if err != nil {
		return nil, r.withLocation(ctx, source.location(), err)
	}
	return targets, nil
}

func (r *reader) findFile(source resolvedSource, t target) ([]*target, error) {
	if err := source.refuseWorkspace(); err != nil {
		return nil, err
	}
	if source.StateFile == "-" {
		t.Object = store.Stream(source.location(), r.Stdin)
		t.path = []string{"stdin"}
		return []*target{&t}, nil
	}
	t.Object = store.File(source.file)
	t.path = pathElements(source.Dir, source.file)
	if source.ProjectPath == "" {
		t.projectDir = projectOfFile(source.file)
	}
	// A file of another name may be what `state pull` printed, which is never encrypted.
	if filepath.Base(source.file) == "terraform.tfstate" {
		// A fault in the project's code must not keep a user from naming the state itself.
		t.refusesPlain, _ = t.encryptionProject().RefusesPlainState()
	}
	return []*target{&t}, nil
}

// projectOfFile returns the file's directory, or the project in which that is a workspace's directory.
func projectOfFile(path string) string {
	dir := filepath.Dir(path)
	if parent := filepath.Dir(dir); filepath.Base(parent) == "terraform.tfstate.d" {
		return filepath.Dir(parent)
	}
	return dir
}

func (r *reader) findInProject(ctx context.Context, source resolvedSource, base target) ([]*target, error) {
	proj, err := project.Load(source.projectDir, source.BinaryPath)
	if err == nil && source.BackendType == "" {
		err = proj.Check()
	}
	if err != nil {
		return nil, err
	}
	user, err := source.userSettings()
	if err != nil {
		return nil, err
	}
	base.path = pathElements(source.Dir, source.projectDir)
	base.isInProject = source.BackendType == ""
	if proj.Terragrunt && source.BackendType == "" {
		return r.findInUnit(ctx, source, base, proj, user)
	}
	config, err := proj.Backend(schemaOf, source.BackendType, user...)
	if err != nil {
		return nil, err
	}
	return r.findInBackend(ctx, source, base, proj, config)
}

func (r *reader) findInBackend(
	ctx context.Context, source resolvedSource, base target, proj *project.Project, config *project.Backend,
) ([]*target, error) {
	owner := proj
	if config.Replaced {
		owner = &project.Project{} // the project's encryption block is about another state
	}
	var err error
	base.refusesPlain, err = owner.RefusesPlainState()
	if err != nil {
		return nil, err
	}
	if source.ProjectPath == "" && source.BackendType != "" {
		base.path = pathFromSettings(config.Settings)
	}
	openProgram := sync.OnceValues(func() (store.Backend, error) {
		return pull.Terraform(r.programs, proj, config, source.binary())
	})
	base.openViaPull = func(ctx context.Context) (store.Backend, error) {
		viaProgram, err := openProgram()
		if err != nil {
			return nil, err
		}
		return r.withoutWrites(ctx, viaProgram, config)
	}
	var backend store.Backend
	if row := rowFor(config.Type); row.needsPull(config.Settings) || row.pullWhenUnsure && source.BinaryPath != "" {
		backend, err = base.openViaPull(ctx)
	} else if err = row.checkSettingNames(source.BackendConfig); err == nil {
		backend, err = row.openStore(config.Settings, r.shared)
	}
	if err != nil {
		return nil, err
	}
	selected := os.Getenv("TF_WORKSPACE")
	if selected == "" && !config.Replaced {
		selected, err = proj.SelectedWorkspace()
		if err != nil && source.Workspace == "" {
			return nil, err
		}
	}
	return inWorkspaces(ctx, backend, base, source.Workspace, selected)
}

// pathFromSettings gives the elements of a name to a backend that has no project.
func pathFromSettings(s *settings.Settings) []string {
	// A copy keeps a setting that is only wanted for a name from failing the read.
	scratch := *s
	for _, name := range rowFor(s.Type).namedBy {
		if text := scratch.Given(name); text != "" {
			return splitPath(web.RedactURL(text))
		}
	}
	return []string{s.Type}
}

func (s resolvedSource) refuseWorkspace() error {
	if s.Workspace == "" || s.Workspace == store.DefaultWorkspace {
		return nil
	}
	return fmt.Errorf("this is a single state, so it has no workspace %q\n"+
		"name the project's directory instead, or leave the workspace out", s.Workspace)
}
