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
	config    *Config
	faults    []error
	hasPlugin bool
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
	case key.path == "" && strings.HasPrefix(key.Value, "ansible_"):
		hint = "\nput it under `vars` for a fixed value, or under `compose` for an expression"
	case key.path == "" && key.Value == "all":
		hint = "\nthis looks like a static inventory; compare one with --diff"
	case hint == "":
		hint = "\nthe keys are " + strings.Join(known, ", ")
	}
	r.fail(key, fmt.Sprintf("unknown key %q%s", key.Value, hint))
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
		if part := v.Content[i]; part.Style == 0 && strings.Count(part.Value, "(") > strings.Count(part.Value, ")") {
			r.fail(value{part, v.path}, "inside [...] or {...}, a comma ends the value\nput the expression in double quotes")
			return true
		}
	}
	return false
}

// text returns a scalar as it is written, so that `workspace: 007` keeps its zeros.
func (r *reader) text(v value) string {
	if v.Kind != yaml.ScalarNode || yamldoc.IsNull(v.Node) {
		r.wrongType(v, "text")
		return ""
	}
	return v.Value
}

func (r *reader) name(v value) string {
	faults := len(r.faults)
	text := r.text(v)
	if text == "" && len(r.faults) == faults {
		r.fail(v, "it is empty; give it a value or remove it")
	}
	return text
}

func (r *reader) names(v value) []string {
	list := []string{}
	r.items(v, func(item value) { list = append(list, r.name(item)) })
	return list
}

// boolean also takes the words in quotes, as Ansible does.
func (r *reader) boolean(v value) bool {
	word := strings.ToLower(v.Value)
	isTrue := slices.Contains([]string{"true", "yes", "on", "y", "1"}, word)
	if !isTrue && !slices.Contains([]string{"false", "no", "off", "n", "0"}, word) {
		r.wrongType(v, "true or false")
	}
	return isTrue
}

func (r *reader) number(v value, least, most int) int {
	n, err := strconv.Atoi(v.Value)
	if err != nil || n < least || n > most {
		r.fail(v, fmt.Sprintf("expected a whole number from %d to %d", least, most))
	}
	return n
}

// choice returns the position of the value among the choices.
func (r *reader) choice(v value, choices ...string) int {
	i := slices.Index(choices, v.Value)
	if i < 0 {
		r.fail(v, "expected one of "+strings.Join(choices, ", ")+suggest.Hint(v.Value, choices))
	}
	return max(i, 0)
}

func (r *reader) json(v value) string {
	raw, err := yamldoc.JSON(v.Node)
	if err != nil {
		r.fail(v, err.Error())
	}
	return raw
}

// expression returns a rule's source. A number or boolean is that constant; a list, a map or nothing gives "".
func (r *reader) expression(v value) string {
	if v.Kind == yaml.MappingNode && len(v.Content) > 0 && v.Content[0].Kind == yaml.MappingNode {
		r.fail(v, "a rule is already an expression: remove the {{ }} around it")
	}
	if kind, text := yamldoc.Scalar(v.Node); v.Kind == yaml.ScalarNode && kind != yamldoc.Null {
		return text
	}
	return ""
}

func (r *reader) requiredExpression(v value) string {
	faults := len(r.faults)
	source := r.expression(v)
	if source == "" && len(r.faults) == faults {
		r.wrongType(v, "an expression (in quotes, if it starts with [ or {)")
	}
	return source
}

func (r *reader) setName(target *string) func(value) { return func(v value) { *target = r.name(v) } }
func (r *reader) setText(target *string) func(value) { return func(v value) { *target = r.text(v) } }
func (r *reader) setBool(target *bool) func(value)   { return func(v value) { *target = r.boolean(v) } }
func (r *reader) setNot(target *bool) func(value)    { return func(v value) { *target = !r.boolean(v) } }
