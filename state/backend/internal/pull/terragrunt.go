package pull

import (
	"bytes"
	"cmp"
	"context"
	"errors"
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

type terragrunt struct {
	command
	unit     *project.Project
	schemaOf project.SchemaOf
	// tool is the user's terraform or tofu, or "".
	tool string
	// rendered is the project that Terragrunt made of the unit in a scratch cache, or nil.
	rendered *project.Project
	backend  *project.Backend
	initErr  error
	old      bool
}

// Terragrunt reads a unit. The binary may be "", Terragrunt itself, or the program that Terragrunt is to run.
//
// The unit's own cache may be missing or out of date, so the unit is initialised in a scratch cache. The own cache
// serves only when the state lives in it.
func Terragrunt(runner *child.Runner, unit *project.Project, schemaOf project.SchemaOf, binary string) (store.Backend, error) {
	t := &terragrunt{command: command{runner: runner, dir: unit.Dir}, unit: unit, schemaOf: schemaOf}
	for _, option := range []string{"NON_INTERACTIVE=true", "NO_COLOR=true", "LOG_FORMAT=bare", "LOG_LEVEL=error", "DISABLE_BUCKET_UPDATE=true"} {
		t.env = append(t.env, "TG_"+option)
	}
	t.env = append(t.env, "TG_TF_FORWARD_STDOUT=true", "TG_BACKEND_BOOTSTRAP=false", "TG_BACKEND_REQUIRE_BOOTSTRAP=true")
	var err error
	if binary != "" && !isTerragrunt(binary) {
		if t.tool, err = findProgram(binary); err != nil {
			return nil, err
		}
		t.env, binary = append(t.env, "TG_TF_PATH="+t.tool), ""
	}
	if t.program, err = findProgram(binary, "terragrunt"); err != nil {
		return nil, err
	}
	return &backend{dir: unit.Dir, kind: "Terragrunt unit", id: store.PhysicalPath(unit.Dir), strategies: []*strategy{
		{prepare: t.inScratchCache, tryNext: func(err error) bool { return !t.old && (needsInit(err) || t.mayBeInCache(err)) }},
		{prepare: t.backendAlone, tryNext: t.mayBeInCache},
		{prepare: t.inOwnCache},
	}}, nil
}

func (t *terragrunt) inScratchCache(ctx context.Context) (command, error) {
	// Before 1.0 a unit with no source runs in its own directory, which an init would change.
	if version, _ := t.run(ctx, maxOutput, "--version"); bytes.Contains(version, []byte("version v0.")) || bytes.Contains(version, []byte("version 0.")) {
		t.old = true
		return t.inOwnCache(ctx)
	}
	cache, err := t.runner.NewScratch(nil)
	if err != nil {
		return command{}, err
	}
	noPlugins, err := t.runner.NewScratch(nil)
	if err != nil {
		return command{}, err
	}
	c := t.withEnv("TG_DOWNLOAD_DIR="+cache, "TF_DATA_DIR=.terraform")
	t.initErr = t.initBackend(ctx, c, cache, noPlugins) // in the default workspace, since init creates any other
	// The units that this one depends on are in the cache too, but only this one was given -plugin-dir.
	dirs := slices.DeleteFunc(project.InitialisedBelow(cache), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, ".terraform", "plugin_path"))
		return err != nil
	})
	if len(dirs) == 1 {
		if t.rendered, err = project.LoadWith(dirs[0], filepath.Join(dirs[0], ".terraform")); err == nil {
			t.backend, err = t.rendered.Backend(t.schemaOf, "")
		}
		if err != nil {
			return command{}, err
		}
		c.secrets = secretsOf(t.backend.Settings)
	}
	return c.withEnv("TG_NO_AUTO_INIT=true"), nil
}

// initBackend undoes the one thing that Terragrunt cannot be told to leave: after any init it copies the lock file
// from the cache into the unit. The file is read-only to init, so its content is the same.
func (t *terragrunt) initBackend(ctx context.Context, c command, cache, noPlugins string) error {
	const name = ".terraform.lock.hcl"
	lockFile := filepath.Join(t.unit.Dir, name)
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

// backendAlone serves a unit whose providers or modules would have to be downloaded for `state pull` to run.
func (t *terragrunt) backendAlone(ctx context.Context) (command, error) {
	if t.backend == nil || t.backend.Type != project.Local && !hasRecord(t.rendered.Dir) {
		return command{}, cmp.Or(t.initErr, errors.New("the unit's backend cannot be worked out\nrun `terragrunt init` to see why"))
	}
	alone, err := newTerraform(t.runner, t.rendered, t.backend, t.tool)
	if err != nil {
		return command{}, err
	}
	return alone.inScratch(ctx)
}

func (t *terragrunt) mayBeInCache(err error) bool {
	isLocal := t.backend != nil && t.backend.Type == project.Local
	return t.unit.TerragruntCache() != "" && (t.backend == nil || isLocal && errors.Is(err, store.ErrAbsent))
}

func (t *terragrunt) inOwnCache(context.Context) (command, error) {
	if t.old {
		return t.withEnv("TG_NO_AUTO_INIT=true", "TERRAGRUNT_AUTO_INIT=false", "TERRAGRUNT_NO_AUTO_INIT=true", "TERRAGRUNT_NON_INTERACTIVE=true"), nil
	}
	return t.withEnv("TG_NO_AUTO_INIT=true"), nil
}
