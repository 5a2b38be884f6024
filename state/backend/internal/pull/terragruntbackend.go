package pull

import (
	"path/filepath"

	"tf-inventory/state/backend/internal/project"
	"tf-inventory/state/backend/internal/settings"
)

// DeclaredBackend returns the backend as it is known without an init: from remote_state, a generate block, or the
// unit's own code. It returns nil if that may not be the one in force.
func (u *Unit) DeclaredBackend() *settings.Settings {
	if u.configErr != nil || u.config.hasOtherSettings {
		return nil
	}
	if backendType := u.config.remoteState.Get("backend").Str; backendType != "" {
		schema, values := u.schemaOf(backendType), settings.Values{}
		// The config also has Terragrunt's own settings, such as those for creating the bucket.
		for _, name := range schema.Arguments() {
			if value := u.config.remoteState.Get("config." + name); value.Exists() {
				values[name] = settings.FromJSON(value)
			}
		}
		return &settings.Settings{Type: backendType, Schema: schema, Dir: u.project.Dir, Values: values, HasBlock: true}
	}
	code, err := u.codeWithBackend()
	if err != nil {
		return nil
	}
	declared, err := code.Backend(u.schemaOf, "")
	if err != nil {
		return nil
	}
	declared.Dir = u.project.Dir
	return declared.Settings
}

func (u *Unit) codeWithBackend() (*project.Project, error) {
	if len(u.config.generated) == 0 {
		return u.project, nil
	}
	dir, err := u.terragrunt.runner.NewScratch()
	if err != nil {
		return nil, err
	}
	if err := writeFiles(dir, u.config.generated); err != nil {
		return nil, err
	}
	return project.LoadWith(dir, u.tool, filepath.Join(dir, ".terraform"))
}
