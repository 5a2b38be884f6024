package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/suggest"
	"tf-inventory/internal/yamldoc"
)

// reader collects the faults of a config, so that one run reports them all. No fault quotes a value: it may be a key.
type reader struct {
	config *Config
	faults []error
	// plugin is the value of that key.
	plugin string
	// saysHowToSanitize is set if the config has the key sanitize_groups.
	saysHowToSanitize bool
	// These wait for combineSources.
	projects      []string
	listsProjects bool
	sourcesAt     value
}

const maxFaults = 10

// value is a node and the path of keys that leads to it.
type value struct {
	*yaml.Node
	path string
}

// field is a known key and what to do with its value.
type field struct {
	key  string
	read func(value)
}

func (r *reader) origin(v value) string { return r.config.Path + ":" + strconv.Itoa(v.Line) }

func (r *reader) fail(v value, message string) {
	if v.path != "" {
		message = v.path + ": " + message
	}
	if len(r.faults) < maxFaults {
		r.faults = append(r.faults, fmt.Errorf("%s: %s", r.origin(v), message))
	}
}

func (r *reader) wrongType(v value, wanted string) {
	found := map[yaml.Kind]string{yaml.MappingNode: "a map", yaml.SequenceNode: "a list"}[v.Kind]
	if kind, _ := yamldoc.Scalar(v.Node); found == "" {
		found = []string{"text", "nothing", "a boolean", "a number", "a number"}[kind]
	}
	r.fail(v, "expected "+wanted+", found "+found)
}

// entries visits a map. A repeated key is a fault, since YAML would silently keep only the last.
func (r *reader) entries(v value, visit func(key, item value)) {
	if v.Kind != yaml.MappingNode {
		if !yamldoc.IsNull(v.Node) {
			r.wrongType(v, "a map of `key: value` lines")
		}
		return
	}
	if r.isSplitAtComma(v) {
		return
	}
	lines := map[string]int{}
	for i := 0; i < len(v.Content); i += 2 {
		key := value{v.Content[i], v.path}
		switch first, repeated := lines[key.Value]; {
		case key.Kind != yaml.ScalarNode || key.Value == "":
			r.wrongType(key, "a name as the key")
		case repeated:
			r.fail(key, fmt.Sprintf("%q is set a second time; join it with line %d", key.Value, first))
		default:
			lines[key.Value] = key.Line
			visit(key, value{v.Content[i+1], strings.TrimPrefix(v.path+"."+key.Value, ".")})
		}
	}
}

// fields visits a map with fixed keys. A key with no value counts as absent.
func (r *reader) fields(v value, known []field) {
	r.entries(v, func(key, item value) {
		if i := slices.IndexFunc(known, func(f field) bool { return f.key == key.Value }); i < 0 {
			r.unknownKey(key, keysOf(known))
		} else if !yamldoc.IsNull(item.Node) {
			known[i].read(item)
		}
	})
}

func (r *reader) unknownKey(key value, known []string) {
	hint := suggest.Hint(key.Value, known)
	switch {
	case key.path == "" && r.isForCloudTerraform():
		r.ignoreKey(key, key.Value, known)
		return
	case key.path == "" && strings.HasPrefix(key.Value, "ansible_"):
		hint = "\nput it under `vars` for a fixed value, or under `compose` for an expression"
	case key.path == "" && key.Value == "all":
		hint = "\nthis looks like a static inventory; compare one with --diff"
	case hint == "":
		hint = "\nthe keys are " + strings.Join(known, ", ")
	}
	r.fail(key, fmt.Sprintf("unknown key %q%s", key.Value, hint))
}

// require reports a key that a map lacks, unless a fault in that map is the likely cause.
func (r *reader) require(v value, got, key string) {
	if got == "" && len(r.faults) == 0 {
		r.fail(v, "`"+key+"` is missing")
	}
}

// scalarAt returns the text of a map's key, or "" if it has none or it is no scalar.
func scalarAt(node *yaml.Node, key string) string {
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i].Value == key && !yamldoc.IsNull(node.Content[i+1]) {
			return node.Content[i+1].Value
		}
	}
	return ""
}

func keysOf(fields []field) []string {
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.key
	}
	return keys
}

// items visits a list. A single value is a list of one.
func (r *reader) items(v value, visit func(value)) {
	if v.Kind != yaml.SequenceNode {
		visit(v)
		return
	}
	if r.isSplitAtComma(v) {
		return
	}
	for i, item := range v.Content {
		visit(value{item, fmt.Sprintf("%s[%d]", v.path, i)})
	}
}

// isSplitAtComma reports a call such as default('a', true) inside [...] or {...}, which YAML takes for two entries.
func (r *reader) isSplitAtComma(v value) bool {
	for i := 0; v.Style&yaml.FlowStyle != 0 && i+1 < len(v.Content); i++ {
		part := v.Content[i]
		if part.Style == 0 && strings.Count(part.Value, "(") > strings.Count(part.Value, ")") {
			r.fail(value{part, v.path}, "inside [...] or {...}, a comma ends the value\n"+
				"put the expression in double quotes")
			return true
		}
	}
	return false
}
