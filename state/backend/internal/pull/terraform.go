package pull

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tf-inventory/state/backend/internal/child"
	"tf-inventory/state/backend/internal/project"
	"tf-inventory/state/backend/internal/settings"
	"tf-inventory/state/backend/internal/store"
)

const recordName = "terraform.tfstate"

// Terraform reads a backend through terraform or tofu. The binary may be "".
func Terraform(runner *child.Runner, p *project.Project, b *project.Backend, binary string) (store.Backend, error) {
	t, err := newTerraform(runner, p, b, binary)
	if err != nil {
		return nil, err
	}
	result := &backend{dir: p.Dir, kind: b.Type + " backend", id: b.Type + string(t.config)}
	if b.Type == project.StateStore {
		result.id = store.PhysicalPath(p.Dir)
		result.strategies = []*strategy{{prepare: t.inProject}}
		return result, nil
	}
	if b.Initialised {
		result.strategies = []*strategy{{prepare: t.inProject, tryNext: needsInit}}
	}
	result.strategies = append(result.strategies, &strategy{prepare: t.inScratch})
	return result, nil
}

type terraform struct {
	command
	project     *project.Project
	backendType string
	// config is the backend's settings in HCL, fit for use from any directory.
	config     []byte
	encryption map[string][]byte
}

func newTerraform(runner *child.Runner, p *project.Project, b *project.Backend, binary string) (*terraform, error) {
	b.RequireKnown()
	if b.Err() != nil {
		return nil, b.Err()
	}
	t := &terraform{command: command{runner: runner}, project: p, backendType: b.Type}
	values := maps.Clone(b.Values)
	if b.Type == project.Local {
		defaultPath, workspaceDir := store.LocalPaths(b.Settings)
		values = settings.Values{
			"path":          cty.StringVal(store.PhysicalPath(defaultPath)),
			"workspace_dir": cty.StringVal(store.PhysicalPath(workspaceDir)),
		}
	}
	if b.Type == "pg" {
		// These would outrank the variables that keep the program from creating a schema and a table.
		maps.DeleteFunc(values, func(name string, _ cty.Value) bool { return strings.HasPrefix(name, "skip_") })
	}
	t.secrets = secretsOf(b.Settings)
	var err error
	t.config, err = toHCL(b.Settings, portable(p.Dir, "", cty.ObjectVal(values)))
	if err != nil {
		return nil, err
	}
	t.encryption, err = p.EncryptionFiles()
	if err != nil {
		return nil, err
	}
	names := []string{"terraform", "tofu"}
	if len(t.encryption) > 0 {
		names = []string{"tofu"}
	} else if p.Tool == settings.OpenTofu || os.Getenv("TF_ENCRYPTION") != "" {
		names = []string{"tofu", "terraform"}
	}
	t.program, err = findProgram(binary, names...)
	return t, err
}

// inProject runs in the project with a stand-in for its data directory, since any command may rewrite the record.
func (t *terraform) inProject(context.Context) (command, error) {
	dataDir := store.PhysicalPath(t.project.DataDir)
	files := map[string][]byte{}
	if record, err := os.ReadFile(filepath.Join(dataDir, recordName)); err == nil {
		files[recordName] = record
	}
	standIn, err := t.runner.NewScratch()
	if err != nil {
		return command{}, err
	}
	if err := writeFiles(standIn, files); err != nil {
		return command{}, err
	}
	for _, name := range []string{"providers", "modules", "plugins", "plugin_path"} {
		if _, err := os.Stat(filepath.Join(dataDir, name)); err == nil {
			// Without the link the child asks for an init, which leads to the scratch project.
			_ = os.Symlink(filepath.Join(dataDir, name), filepath.Join(standIn, name))
		}
	}
	c := t.withEnv("TF_DATA_DIR=" + standIn)
	c.dir = t.project.Dir
	return c, nil
}

// inScratch initialises a project that has nothing but the backend.
func (t *terraform) inScratch(ctx context.Context) (command, error) {
	files := maps.Clone(t.encryption)
	args := []string{"init"}
	if t.backendType == "cloud" {
		files["backend.tf"] = fmt.Appendf(nil, "terraform {\ncloud {\n%s}\n}\n", t.config)
	} else {
		// On the command line other users could see a secret.
		files["backend.tf"] = fmt.Appendf(nil, "terraform {\n  backend %q {}\n}\n", t.backendType)
		files["settings.tfbackend"] = t.config
		args = append(args, "-backend-config=settings.tfbackend")
	}
	// Version managers look for these beside the code.
	for _, name := range []string{".terraform-version", ".opentofu-version", ".tool-versions"} {
		if pin, err := os.ReadFile(filepath.Join(t.project.Dir, name)); err == nil {
			files[name] = pin
		}
	}
	dir, err := t.newScratchProject(files)
	if err != nil {
		return command{}, err
	}
	noPlugins, err := t.runner.NewScratch()
	if err != nil {
		return command{}, err
	}
	c := t.withEnv("TF_DATA_DIR=.terraform")
	c.dir = dir
	_, err = c.run(ctx, maxOutput, append(args, backendOnly(noPlugins)...)...)
	if err != nil && ctx.Err() == nil && hasRecord(dir) {
		err = nil
	}
	return c, err
}

// newScratchProject makes a directory with the files. If they may name a command, as an external key provider or the
// kubernetes backend's exec block does, it mirrors the project.
func (t *terraform) newScratchProject(files map[string][]byte) (string, error) {
	dir, err := t.runner.NewScratch()
	if err != nil {
		return "", err
	}
	code := os.Getenv("TF_ENCRYPTION")
	for _, content := range files {
		code += "\n" + string(content)
	}
	if len(t.encryption) > 0 || strings.Contains(code, "command") {
		// One level more serves a script that looks beside the project.
		dir, err = mirrorProject(dir, t.project.Dir, levelsUp(code)+1)
		if err != nil {
			return "", err
		}
	}
	return dir, writeFiles(dir, files)
}

// backendOnly returns the arguments that keep init from downloading anything. It then fails if there is a module or
// a provider to install, but only after it has saved the backend record, which is all that `state pull` needs.
func backendOnly(noPlugins string) []string {
	return []string{"-input=false", "-lock=false", "-get=false", "-plugin-dir=" + noPlugins}
}

func hasRecord(dir string) bool {
	record, _ := os.ReadFile(filepath.Join(dir, ".terraform", recordName))
	return strings.Contains(string(record), `"backend"`)
}
