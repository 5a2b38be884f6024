package settings

import (
	"slices"
	"strings"
)

// Schema lists the settings of a backend.
type Schema []Setting

// Setting describes one argument of a backend block.
type Setting struct {
	// Name has dots for a member of an object, as in "endpoints.s3".
	Name string
	// Env lists the environment variables that stand in when the setting is unset. The first that is set counts.
	Env []string
	// Locates is set if the setting says where the state is, rather than how to get at it. A change to such a setting
	// since the last init is an error.
	Locates bool
	// Secret keeps the value, and those of Env, out of what a child program printed.
	Secret bool
	// Block is set if the setting is written as a nested block, with no equals sign.
	Block bool
	// Replaces lists settings that would contradict or outrank this one. Giving this one clears their earlier values.
	Replaces []string
	// Unsupported sends a source that uses the setting through `state pull`.
	Unsupported bool
}

// And adds settings about which there is nothing more to say. Their names are separated by white space.
func (s Schema) And(names string) Schema {
	for _, name := range strings.Fields(names) {
		s = append(s, Setting{Name: name})
	}
	return s
}

// Find returns the zero Setting for a name that is not listed.
func (s Schema) Find(name string) Setting {
	for _, setting := range s {
		if setting.Name == name {
			return setting
		}
	}
	return Setting{}
}

// Arguments returns the names that may stand at the top of the block.
func (s Schema) Arguments() []string {
	var names []string
	for _, setting := range s {
		name, _, _ := strings.Cut(setting.Name, ".")
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
