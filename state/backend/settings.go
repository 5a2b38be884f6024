package backend

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/suggest"
	"tf-inventory/internal/userfile"
	"tf-inventory/state/backend/internal/project"
	"tf-inventory/state/backend/internal/settings"
	"tf-inventory/state/backend/internal/store"
)

// userSettings returns the values of each of BackendConfigFiles, and then those of BackendConfig.
func (s resolvedSource) userSettings() ([]settings.Values, error) {
	var layers []settings.Values
	for _, name := range s.BackendConfigFiles {
		path, err := s.findConfigFile(name)
		if err != nil {
			return nil, err
		}
		file, err := project.ReadBackendFile(path)
		if err != nil {
			return nil, fmt.Errorf("backend_config_files: %w", err)
		}
		layers = append(layers, file)
	}
	inline := settings.Values{}
	for name, raw := range s.BackendConfig {
		inline[name] = settings.FromJSON(gjson.ParseBytes(raw))
	}
	return append(layers, inline), nil
}

// findConfigFile looks beside the config, and in the project, where `terraform init` would look. A name that starts
// with ./ or ../ means the file beside the config if there is one.
func (s resolvedSource) findConfigFile(name string) (string, error) {
	besideConfig := userfile.Resolve(s.Dir, name)
	inProject := userfile.Resolve(s.projectDir, name)
	isAnchored := strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
	switch {
	case !exists(inProject):
		return besideConfig, nil
	case !exists(besideConfig):
		return inProject, nil
	case isAnchored || store.PhysicalPath(besideConfig) == store.PhysicalPath(inProject):
		return besideConfig, nil
	}
	return "", fmt.Errorf("backend_config_files: %s is both beside the config and in the project\n"+
		"write ./%[1]s for the first, or rename one", name)
}

// checkSettingNames refuses a mistyped setting, which could otherwise lead to another state or another service.
// Blocks and files are shared with Terraform, whose next release may add settings, so they are not checked.
func (b *row) checkSettingNames(config map[string]json.RawMessage) error {
	known := b.settings.Arguments()
	for _, name := range slices.Sorted(maps.Keys(config)) {
		if !slices.Contains(known, name) {
			return fmt.Errorf("backend_config: the %s backend has no setting %q%s\n"+
				"it takes the arguments of Terraform's backend block", b.name, name, suggest.Hint(name, known))
		}
	}
	return nil
}
