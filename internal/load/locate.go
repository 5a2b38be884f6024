package load

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tf-inventory/internal/config"
	"tf-inventory/internal/finding"
	"tf-inventory/state/backend"
)

// stateVariable names a state that outranks the config's.
const stateVariable = "TF_INVENTORY_STATE"

// findConfig returns an empty config if there is none.
func findConfig(request Request) (*config.Config, error) {
	if path := cmp.Or(request.Config, os.Getenv("TF_INVENTORY_CONFIG")); path != "" {
		return config.Load(path)
	}
	if besideProgram := configBeside(request.Program); exists(besideProgram) {
		return config.Load(besideProgram)
	}
	project := projectOfLink(request.Program)
	if !exists(config.DefaultName) {
		return &config.Config{DirForNew: project}, nil
	}
	cfg, err := config.Load(config.DefaultName)
	// The working directory's config must not turn one project's link into another project's inventory.
	if err == nil && project != "" && !readsOnly(cfg, project) {
		return &config.Config{DirForNew: project}, nil
	}
	return cfg, err
}

// exists is true for a broken link too, which is an error and no reason to go on without the rules.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// readsOnly reports whether all the sources of a config are in one project.
func readsOnly(cfg *config.Config, project string) bool {
	return !slices.ContainsFunc(sourcesOf(cfg), func(s backend.Source) bool { return !s.IsIn(project) })
}

func sourcesOf(cfg *config.Config) []backend.Source {
	if len(cfg.Sources) > 0 {
		return cfg.Sources
	}
	return []backend.Source{cfg.Source}
}

// locations says where the states are.
type locations struct {
	sources []backend.Source
	folders []config.Folder
	// hasSourceList is set for `sources` and for a pattern, even if they give one state.
	hasSourceList bool
	findings      finding.List
}

func locateStates(request Request, cfg *config.Config) (locations, error) {
	var located locations
	named := cmp.Or(request.State, os.Getenv(stateVariable))
	if named == "" && !cfg.NamesSource() && len(cfg.Folders) == 0 {
		named = os.Getenv("TF_STATE")
	}
	if named == "" && cfg.Path == "" {
		named = projectOfLink(request.Program)
	}
	if named == "" {
		located.folders = cfg.Folders
	}
	if len(located.folders) > 0 && (!cfg.NamesSource() || len(cfg.Sources) == 0 && located.folders[0].Name != "") {
		located.hasSourceList = slices.ContainsFunc(cfg.Folders, func(f config.Folder) bool { return f.Name != "" })
		return located, nil
	}
	if named == "" && len(cfg.Sources) > 0 {
		sources, err := inWorkspace(cfg.Sources, request.Workspace)
		return locations{sources: sources, folders: cfg.Folders, hasSourceList: true}, err
	}

	source := cfg.Source
	if named != "" {
		source = SourceAt(named, cfg.Source)
	}
	source.Workspace = cmp.Or(request.Workspace, source.Workspace, listedWorkspaceOf(cfg.Sources, source.ProjectPath))
	if named != "" && request.State == "" && source.Workspace == "" {
		located.findings = lostWorkspace(cfg)
	}
	located.sources = []backend.Source{source}
	located.hasSourceList = source.IsPattern()
	return located, nil
}

// listedWorkspaceOf returns the workspace that a list pins for a project, or "" if it pins none or several.
func listedWorkspaceOf(sources []backend.Source, project string) string {
	var pinned []string
	for _, s := range sources {
		if s.StateFile == "" && project != "" && s.IsIn(project) {
			pinned = append(pinned, s.Workspace)
		}
	}
	if len(pinned) != 1 || strings.ContainsAny(pinned[0], "*?[") {
		return ""
	}
	return pinned[0]
}

// lostWorkspace is for a state from the environment. Left over in a shell, such a variable would give
// one environment's hosts to the config of another.
func lostWorkspace(cfg *config.Config) finding.List {
	pinned := cfg.Source.Workspace
	for _, s := range cfg.Sources {
		pinned = cmp.Or(pinned, s.Workspace)
	}
	if pinned == "" {
		return nil
	}
	variable := stateVariable
	if os.Getenv(variable) == "" {
		variable = "TF_STATE"
	}
	return finding.List{{Code: finding.WorkspaceOverridden, Subject: variable, Message: fmt.Sprintf(
		"%s names the state, so the workspace %s that %s pins does not count\n"+
			"unset the variable, or use a config that is meant for that state", variable, pinned, cfg.Path)}}
}

// inWorkspace applies --workspace to a list. Where the list has one project in several workspaces, it picks among
// those entries: otherwise one environment's hosts would get another's source name.
func inWorkspace(sources []backend.Source, workspace string) ([]backend.Source, error) {
	if workspace == "" {
		return sources, nil
	}
	var chosen []backend.Source
	for _, s := range sources {
		listed := listedWorkspaces(sources, s)
		switch {
		case !s.HasWorkspaces():
		case len(listed) == 1:
			s.Workspace = workspace
		case !slices.Contains(listed, workspace):
			return nil, fmt.Errorf("--workspace: `sources` lists %s in several workspaces, and %q is none of them\n"+
				"name one of those, or use --state", cmp.Or(s.ProjectPath, "one state"), workspace)
		case s.Workspace != workspace:
			continue
		}
		chosen = append(chosen, s)
	}
	return chosen, nil
}

// listedWorkspaces returns the workspaces in which the list has a source's project.
func listedWorkspaces(sources []backend.Source, s backend.Source) []string {
	var listed []string
	for _, other := range sources {
		isSame := other.ProjectPath == s.ProjectPath && other.StateFile == s.StateFile
		if isSame && !slices.Contains(listed, other.Workspace) {
			listed = append(listed, other.Workspace)
		}
	}
	return listed
}

// SourceAt describes a state that is named outside the config. It keeps only those of the config's settings that
// cannot lead to another state, nor send a password to another server.
func SourceAt(location string, configured backend.Source) backend.Source {
	s := backend.Source{BinaryPath: configured.BinaryPath}
	isRelativePath := strings.Contains(s.BinaryPath, "/") && !filepath.IsAbs(s.BinaryPath) && s.BinaryPath[0] != '~'
	if isRelativePath {
		s.BinaryPath, _ = filepath.Abs(filepath.Join(configured.Dir, s.BinaryPath))
	}
	if info, err := os.Stat(location); err == nil && info.IsDir() {
		s.ProjectPath = location
		s.Workspace = configured.Workspace
		return s
	}
	s.StateFile = location
	if strings.HasPrefix(location, "s3://") && cmp.Or(configured.BackendType, "s3") == "s3" {
		s.Dir = configured.Dir
		s.BackendConfig = maps.Clone(configured.BackendConfig)
		delete(s.BackendConfig, "bucket")
		delete(s.BackendConfig, "key")
	}
	return s
}
