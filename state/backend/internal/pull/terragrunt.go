package pull

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tf-inventory/state/backend/internal/child"
	"tf-inventory/state/backend/internal/project"
	"tf-inventory/state/backend/internal/store"
)

func isTerragrunt(program string) bool {
	return strings.Contains(filepath.Base(program), "terragrunt")
}

// maxRenderOutput is generous because a rendered unit holds all its inputs.
const maxRenderOutput = 64 << 20

// terragruntEnv keeps Terragrunt from asking, from adding to the output, and from creating or changing a bucket.
var terragruntEnv = []string{
	"TG_NON_INTERACTIVE=true", "TG_NO_COLOR=true", "TG_LOG_FORMAT=bare", "TG_LOG_LEVEL=error",
	"TG_TF_FORWARD_STDOUT=true", "TG_DISABLE_BUCKET_UPDATE=true", "TG_BACKEND_BOOTSTRAP=false",
	"TG_BACKEND_REQUIRE_BOOTSTRAP=true",
}

// Unit is a Terragrunt unit as a [store.Backend].
//
// The unit's own cache may be missing or out of date, so the unit is initialised in a scratch cache. Its own cache
// serves only when the state lives there.
type Unit struct {
	*backend
	terragrunt command
	project    *project.Project
	schemaOf   project.SchemaOf
	// tool is the user's terraform or tofu, or "".
	tool string

	// isOld is set for a Terragrunt before 1.0, whose config is not read and which gets no scratch cache.
	isOld     bool
	cache     string
	config    unitConfig
	configErr error

	// The first strategy, inScratchCache, fills in the rest.

	initErr error
	// rendered is the project that Terragrunt made of the unit in the scratch cache, or nil.
	rendered        *project.Project
	renderedBackend *project.Backend
	// selectedByHook is the workspace that a hook selects, or "".
	selectedByHook string
}

// Terragrunt opens a unit and reads its config. The binary may be "", Terragrunt itself, or the program that
// Terragrunt is to run.
func Terragrunt(
	ctx context.Context, runner *child.Runner, p *project.Project, schemaOf project.SchemaOf, binary string,
) (*Unit, error) {
	u := &Unit{terragrunt: command{runner: runner, dir: p.Dir, env: terragruntEnv}, project: p, schemaOf: schemaOf}
	var err error
	if binary != "" && !isTerragrunt(binary) {
		u.tool, err = findProgram(binary)
		if err != nil {
			return nil, err
		}
		u.terragrunt = u.terragrunt.withEnv("TG_TF_PATH=" + u.tool)
		binary = ""
	}
	u.terragrunt.program, err = findProgram(binary, "terragrunt")
	if err != nil {
		return nil, err
	}
	u.backend = &backend{dir: p.Dir, kind: "Terragrunt unit", id: store.PhysicalPath(p.Dir), strategies: []*strategy{
		{prepare: u.inScratchCache, tryNext: u.mayWorkOtherwise},
		{prepare: u.backendAlone, tryNext: u.mayBeInOwnCache},
		{prepare: u.inOwnCache},
	}}
	return u, cmp.Or(u.readConfig(ctx), ctx.Err())
}

// Initialise sets up the unit's backend, and lets its hooks select a workspace. It fails only if the context ends,
// since reading the state reports any other failure.
func (u *Unit) Initialise(ctx context.Context) error {
	_, _ = u.strategies[0].command(ctx)
	return ctx.Err()
}

// Workspace returns the workspace in which Terragrunt would apply the unit, or "" for the default one.
// Before [Unit.Initialise] it knows only the names that the config spells out.
func (u *Unit) Workspace() (string, error) {
	if name := cmp.Or(u.config.variable, os.Getenv("TF_WORKSPACE"), u.selectedByHook); name != "" {
		return name, nil
	}
	name, err := u.project.SelectedWorkspace()
	switch {
	case name != "" || err != nil:
		return name, err
	case u.configErr != nil:
		return "", fmt.Errorf("the unit's workspace cannot be worked out: %w", u.configErr)
	case u.config.isUnclear:
		return "", errors.New("a hook or extra_arguments chooses the unit's workspace, and its name cannot be " +
			"worked out\nname it with workspace or --workspace")
	}
	return "", nil
}

// withScratchCache returns the command that leaves the unit's own cache alone.
func (u *Unit) withScratchCache() command {
	return u.terragrunt.withEnv("TG_DOWNLOAD_DIR="+u.cache, "TF_DATA_DIR=.terraform")
}

func (u *Unit) inScratchCache(ctx context.Context) (command, error) {
	if u.isOld {
		return u.inOwnCache(ctx)
	}
	noPlugins, err := u.terragrunt.runner.NewScratch()
	if err != nil {
		return command{}, err
	}
	c := u.withScratchCache()
	u.initErr = u.initBackend(ctx, c, u.cache, noPlugins) // in the default workspace, since init creates any other
	if err := u.loadRendered(u.cache); err != nil {
		return command{}, err
	}
	c = c.withEnv("TG_NO_AUTO_INIT=true")
	if u.renderedBackend != nil {
		c.secrets = secretsOf(u.renderedBackend.Settings)
	}
	u.selectedByHook = u.askHooks(ctx, c)
	c.forced = u.config.variableForPull
	if u.selectedByHook != "" && u.rendered != nil {
		c.selected = u.selectedByHook
		err = writeFiles(u.rendered.DataDir, map[string][]byte{"environment": []byte(c.selected)})
	}
	return c, err
}

// loadRendered finds the unit in the scratch cache. It finds nothing if the init did not get that far.
func (u *Unit) loadRendered(cache string) error {
	// The units that this one depends on are in the cache too, but only this one was given -plugin-dir.
	dirs := slices.DeleteFunc(project.InitialisedBelow(cache), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, ".terraform", "plugin_path"))
		return err != nil
	})
	if len(dirs) != 1 {
		return nil
	}
	var err error
	u.rendered, err = project.LoadWith(dirs[0], u.tool, filepath.Join(dirs[0], ".terraform"))
	if err == nil {
		u.renderedBackend, err = u.rendered.Backend(u.schemaOf, "")
	}
	return err
}

// askHooks returns the workspace that the unit's hooks select, or "". Where a hook does not spell the name out, it
// looks at what the hooks have done in the scratch cache.
func (u *Unit) askHooks(ctx context.Context, c command) string {
	if u.config.variable != "" || os.Getenv("TF_WORKSPACE") != "" {
		return "" // the variable outranks any selection
	}
	if u.config.selectedByHook != "" || u.rendered == nil {
		return u.config.selectedByHook
	}
	if u.config.hasStateHook {
		// With no address this fails before it opens the backend, but after the hooks have run.
		_, _ = c.run(ctx, maxOutput, "state", "show")
	}
	name, _ := u.rendered.SelectedWorkspace()
	return name
}

// initBackend undoes the one thing that Terragrunt cannot be told to leave: after any init it copies the lock file
// from the cache into the unit. The file is read-only to init, so its content is the same.
func (u *Unit) initBackend(ctx context.Context, c command, cache, noPlugins string) error {
	const name = ".terraform.lock.hcl"
	lockFile := filepath.Join(u.project.Dir, name)
	before, statErr := os.Lstat(lockFile)
	_, err := c.run(ctx, maxOutput, append([]string{"init", "-lockfile=readonly"}, backendOnly(noPlugins)...)...)
	cameWithSource := func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	if errors.Is(statErr, fs.ErrNotExist) && slices.ContainsFunc(project.InitialisedBelow(cache), cameWithSource) {
		_ = os.Remove(lockFile)
	} else if statErr == nil && before.Mode().IsRegular() {
		_ = os.Chtimes(lockFile, time.Time{}, before.ModTime())
	}
	return err
}

// mayWorkOtherwise reports whether the backend alone or the unit's own cache may get past an error.
func (u *Unit) mayWorkOtherwise(err error) bool {
	failed, isCommand := errors.AsType[*commandError](err)
	hookCannotSelect := isCommand && strings.Contains(failed.stderr, "TF_WORKSPACE")
	wantsOtherWorkspace := hookCannotSelect || errors.Is(err, errOtherWorkspace)
	return !u.isOld && (needsInit(err) || wantsOtherWorkspace || u.mayBeInOwnCache(err))
}

// backendAlone leaves Terragrunt out. It serves a unit whose providers or modules would have to be downloaded for
// `state pull` to run, and a workspace other than the one that the unit chooses.
func (u *Unit) backendAlone(ctx context.Context) (command, error) {
	if u.renderedBackend == nil || u.renderedBackend.Type != project.Local && !hasRecord(u.rendered.Dir) {
		unknown := errors.New("the unit's backend cannot be worked out\nrun `terragrunt init` to see why")
		return command{}, cmp.Or(u.initErr, unknown)
	}
	alone, err := newTerraform(u.terragrunt.runner, u.rendered, u.renderedBackend, u.tool)
	if err != nil {
		return command{}, err
	}
	return alone.inScratch(ctx)
}

func (u *Unit) mayBeInOwnCache(err error) bool {
	if u.project.TerragruntCache() == "" {
		return false
	}
	return u.renderedBackend == nil || u.renderedBackend.Type == project.Local && errors.Is(err, store.ErrAbsent)
}

func (u *Unit) inOwnCache(context.Context) (command, error) {
	c := u.terragrunt.withEnv("TG_NO_AUTO_INIT=true")
	if u.isOld {
		c = c.withEnv("TERRAGRUNT_AUTO_INIT=false", "TERRAGRUNT_NO_AUTO_INIT=true", "TERRAGRUNT_NON_INTERACTIVE=true")
	}
	c.forced = u.config.variableForPull
	// Where the cache has several directories, the selection may be that of one that is no longer in use.
	cached, _ := u.project.SelectedWorkspace()
	if cached == u.selectedByHook && len(project.InitialisedBelow(u.project.TerragruntCache())) == 1 {
		c.selected = cached
	}
	return c, nil
}
