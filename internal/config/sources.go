package config

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"slices"

	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/yamldoc"
	"tf-inventory/state/backend"
)

// sourceFields are the keys that the top level shares with an entry of `sources`, except project_path.
func (r *reader) sourceFields(s *backend.Source) []field {
	return []field{
		{"state_file", r.setSourceText(&s.StateFile)},
		{"workspace", r.setSourceText(&s.Workspace)},
		{"backend_type", r.setSourceText(&s.BackendType)},
		{"backend_config", func(v value) {
			s.BackendConfig = map[string]json.RawMessage{}
			r.entries(v, func(key, item value) { s.BackendConfig[key.Value] = json.RawMessage(r.setting(item)) })
		}},
		{"backend_config_files", func(v value) { s.BackendConfigFiles = r.sourceTexts(v) }},
		{"binary_path", r.setSourceText(&s.BinaryPath)},
	}
}

// sourceEntry is an entry of `sources`: a state, or else a folder.
type sourceEntry struct {
	backend.Source
	folder string
}

func (r *reader) entryFields(s *sourceEntry) []field {
	own := []field{
		{"name", r.setName(&s.Name)},
		{"project_path", r.setSourceText(&s.ProjectPath)},
		{"yandex_folder", r.setSourceText(&s.folder)},
	}
	return append(own, r.sourceFields(&s.Source)...)
}

// sourceText reads a setting that says where a state is. An empty one is a fault: it is usually a variable that is
// not set, and must not select some other state. Only cloud.terraform's configs write "" for a setting that is unset.
func (r *reader) sourceText(v value) string {
	if v.Kind == yaml.ScalarNode && v.Value == "" && r.isForCloudTerraform() {
		return ""
	}
	return r.name(r.withEnvironment(v))
}

func (r *reader) setSourceText(target *string) func(value) {
	return func(v value) { *target = r.sourceText(v) }
}

func (r *reader) sourceTexts(v value) []string {
	var texts []string
	r.items(v, func(item value) {
		if text := r.sourceText(item); text != "" {
			texts = append(texts, text)
		}
	})
	return texts
}

// withEnvironment returns a copy of a value in which each lookup('env', ...) is filled in.
func (r *reader) withEnvironment(v value) value {
	node := *v.Node
	node.Content = nil
	for _, child := range v.Content {
		node.Content = append(node.Content, r.withEnvironment(value{child, v.path}).Node)
	}
	if node.Kind == yaml.ScalarNode && node.Tag != "!unsafe" {
		filled, err := expr.FillEnv(node.Value, os.Getenv)
		if err != nil {
			r.fail(v, err.Error())
		} else if filled != node.Value {
			// What a variable holds is text, even if it looks like a number.
			node.Value, node.Tag, node.Style = filled, "!!str", yaml.DoubleQuotedStyle
		}
	}
	return value{&node, v.path}
}

// setting keeps a number as it is written: a key or password such as 0123 is not octal.
func (r *reader) setting(v value) string {
	if kind, text := yamldoc.Scalar(v.Node); (kind == yamldoc.Int || kind == yamldoc.Float) && text != v.Value {
		return rawjson.Quote(v.Value)
	}
	if v.Tag == "!vault" {
		r.fail(v, "only Ansible can decrypt a vault value; pass the setting in its environment variable")
	}
	if v.Tag == "!unsafe" && v.Kind == yaml.ScalarNode {
		return rawjson.Quote(v.Value)
	}
	return r.json(r.withEnvironment(v))
}

func (r *reader) sources(v value) {
	r.sourcesAt = v
	if v.Kind == yaml.SequenceNode && len(v.Content) == 0 {
		r.fail(v, "the list is empty; name a project or a state, or remove the key")
	}
	r.items(v, func(item value) {
		var s sourceEntry
		if item.Kind != yaml.MappingNode || len(item.Content) == 0 {
			r.wrongType(item, "a map such as {project_path: ../network}")
			return
		}
		r.fields(item, r.entryFields(&s))
		if s.folder != "" {
			r.folderEntry(item, s)
			return
		}
		hasSameName := func(other backend.Source) bool { return other.Name == s.Name }
		if s.Name != "" && slices.ContainsFunc(r.config.Sources, hasSameName) {
			r.fail(item, "an earlier source has the same name; give each its own")
		}
		r.config.Sources = append(r.config.Sources, s.Source)
	})
}

// combineSources makes the top-level keys the defaults of each source.
// cloud.terraform's list of projects is a list of sources.
func (r *reader) combineSources() {
	c := r.config
	if r.sourcesAt.Node != nil && (len(r.projects) > 0 || c.Source.StateFile != "") {
		r.fail(r.sourcesAt, "it cannot stand beside project_path or state_file; move that into the list")
	}
	if len(r.projects) == 1 && !r.listsProjects {
		c.Source.ProjectPath = r.projects[0]
	} else {
		for _, project := range r.projects {
			c.Sources = append(c.Sources, backend.Source{ProjectPath: project, StateFile: c.Source.StateFile})
		}
	}
	for i := range c.Sources {
		s := &c.Sources[i]
		s.Dir = c.Source.Dir
		s.BinaryPath = cmp.Or(s.BinaryPath, c.Source.BinaryPath)
		if s.HasWorkspaces() {
			s.Workspace = cmp.Or(s.Workspace, c.Source.Workspace)
		}
		if s.StateFile == "" {
			s.BackendType = cmp.Or(s.BackendType, c.Source.BackendType)
		}
		s.BackendConfigFiles = slices.Concat(c.Source.BackendConfigFiles, s.BackendConfigFiles)
		if len(c.Source.BackendConfig) > 0 {
			own := s.BackendConfig
			s.BackendConfig = maps.Clone(c.Source.BackendConfig)
			maps.Copy(s.BackendConfig, own)
		}
	}
}
