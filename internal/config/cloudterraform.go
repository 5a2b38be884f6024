package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory"
	"tf-inventory/state/backend"
)

// This file has what makes a config for the plugins of the cloud.terraform collection mean here what it meant there.

// isForCloudTerraform reports whether the config's `plugin` names one of them.
func (r *reader) isForCloudTerraform() bool {
	return r.isForProviderPlugin() || r.plugin == "cloud.terraform.terraform_state" || r.plugin == "terraform_state"
}

func (r *reader) isForProviderPlugin() bool {
	return r.plugin == "cloud.terraform.terraform_provider" || r.plugin == "terraform_provider"
}

func (r *reader) cloudTerraformKeys() []field {
	return []field{
		{"provider_mapping", func(v value) { r.items(v, func(item value) { r.fields(item, r.mappingFields()) }) }},
		{"search_child_modules", r.setOpposite(&r.config.Inventory.RootModuleOnly)},
		{"use_extra_vars", func(v value) {
			switch {
			case !r.boolean(v):
			case r.isForProviderPlugin():
				r.ignoreKey(v, "use_extra_vars", nil)
			default:
				r.fail(v, "Ansible does not pass extra variables to an inventory program; remove the key")
			}
		}},
	}
}

// mappingFields read the collection's way to add types. Those go first, so that resource_types outranks them.
func (r *reader) mappingFields() []field {
	inv := &r.config.Inventory
	return []field{
		{"provider_name", func(v value) { r.name(v) }}, // A type's name already tells its provider.
		{"types", func(v value) {
			for _, name := range r.names(v) {
				inv.ResourceTypes = slices.Insert(inv.ResourceTypes, 0, inventory.ResourceType{Type: name})
			}
		}},
	}
}

// ignoreKey notes a key that the collection's plugins pass over too. One that looks like a slip is an error,
// since a misspelt `exclude` would let machines in.
func (r *reader) ignoreKey(at value, key string, known []string) {
	code := finding.IgnoredKey
	if suggest.IsSlip(key, suggest.Nearest(key, known)) {
		code = finding.MisspeltKey
	}
	fault := "the key " + key + " has no effect" + suggest.Hint(key, known)
	r.config.Findings.Add(finding.New(code, key, fault, "remove it").At(r.origin(at)))
}

// adaptToCloudTerraform looks for paths from the working directory too, which is where the collection starts them.
func (r *reader) adaptToCloudTerraform() {
	r.config.Inventory.DeclaredHostsNameMachines = true
	// That plugin passes on a declared group's name as it is, so playbooks and group_vars/ spell it with its dashes.
	if r.isForProviderPlugin() && !r.saysHowToSanitize {
		r.config.Inventory.Rules.KeepDashes = true
		r.config.Inventory.CleansDefaultGroups = true
	}
	findFromWorkingDirectory(&r.config.Source)
	for i := range r.config.Sources {
		findFromWorkingDirectory(&r.config.Sources[i])
	}
}

func findFromWorkingDirectory(s *backend.Source) {
	s.ProjectPath = besideOrHere(s.Dir, s.ProjectPath)
	stateDir := s.ProjectPath
	if !filepath.IsAbs(stateDir) {
		stateDir = filepath.Join(s.Dir, stateDir)
	}
	s.StateFile = besideOrHere(stateDir, s.StateFile)
	if strings.Contains(s.BinaryPath, "/") {
		s.BinaryPath = besideOrHere(s.Dir, s.BinaryPath)
	}
	for i, path := range s.BackendConfigFiles {
		s.BackendConfigFiles[i] = besideOrHere(s.Dir, path)
	}
}

// besideOrHere returns a path as it is, unless it is not in dir and is in the working directory.
func besideOrHere(dir, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	if isUsable(filepath.Join(dir, path)) || !isUsable(path) {
		return path
	}
	absolute, _ := filepath.Abs(path)
	return absolute
}

// isUsable reports whether a path is a file or a project. A path such as "." is a directory from anywhere.
func isUsable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (!info.IsDir() || backend.IsProject(path))
}

// awxBackendVariable names the file in which AWX hands over the settings of a Terraform backend credential.
const awxBackendVariable = "TF_BACKEND_CONFIG_FILE"

// takeBackendFromAWX adds that file below the config's own settings. A list of sources does not get it,
// since a key in it would make them all one state.
func (r *reader) takeBackendFromAWX() {
	s := &r.config.Source
	path := os.Getenv(awxBackendVariable)
	isMeant := s.BackendType != "" || r.isForCloudTerraform()
	if path == "" || !isMeant || len(r.config.Sources) > 0 || s.StateFile != "" {
		return
	}
	absolute, _ := filepath.Abs(path)
	s.BackendConfigFiles = slices.Insert(s.BackendConfigFiles, 0, absolute)
}
