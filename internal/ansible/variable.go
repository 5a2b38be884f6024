package ansible

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/yamldoc"
)

// Origin says where a value was set. The zero Origin is that of Ansible's default.
type Origin struct {
	File string
	Line int
	// Env is the name of an environment variable, for a value that is in no file.
	Env string
}

// String returns `FILE:LINE`, the variable's name, or "Ansible's default".
func (o Origin) String() string {
	switch {
	case o.Env != "":
		return o.Env
	case o.File != "":
		return fmt.Sprintf("%s:%d", o.File, o.Line)
	}
	return "Ansible's default"
}

// Variable is a variable of a host or a group.
type Variable struct {
	Name string
	// JSON is the value as compact JSON, with its templates unfilled. A string tagged !vault is
	// {"__ansible_vault":"..."}, and one tagged !unsafe is {"__ansible_unsafe":"..."}.
	JSON   string
	Origin Origin
}

// Text returns a string, a number or a boolean as text. It returns false for null, a list, a map or a vault value.
func (v Variable) Text() (string, bool) {
	value := v.JSON
	if rawjson.IsObject(value) {
		value = rawjson.Get(value, "__ansible_unsafe")
	}
	switch {
	case rawjson.IsString(value):
		return rawjson.Unquote(value), true
	case value == "" || value == "null" || rawjson.IsArray(value) || rawjson.IsObject(value):
		return "", false
	}
	return value, true
}

// IsTemplate reports whether Ansible evaluates a string as it stands.
func IsTemplate(text string) bool {
	hasTag := strings.Contains(text, "{{") || strings.Contains(text, "{%") || strings.Contains(text, "{#")
	return hasTag || strings.HasPrefix(text, "#jinja2:")
}

// Merge returns each name once, at its first position and with its last value. So the weakest layer goes first.
func Merge(layers ...[]Variable) []Variable {
	var merged []Variable
	positions := map[string]int{}
	for _, variable := range slices.Concat(layers...) {
		position, isRepeated := positions[variable.Name]
		if isRepeated {
			merged[position] = variable
			continue
		}
		positions[variable.Name] = len(merged)
		merged = append(merged, variable)
	}
	return merged
}

// VariablesIn returns the entries of a YAML map in the named file. A null node has none.
func VariablesIn(file string, node *yaml.Node) ([]Variable, error) {
	if node == nil || yamldoc.IsNull(node) {
		return nil, nil
	}
	if node.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("line %d: expected a map of variables, with a colon after each name", node.Line)
	}
	entries, err := yamldoc.Entries(node)
	if err != nil {
		return nil, err
	}
	variables := make([]Variable, len(entries))
	for i, entry := range entries {
		value, err := yamldoc.JSON(entry.Value)
		if err != nil {
			return nil, err
		}
		variables[i] = Variable{Name: entry.Key.Value, JSON: value, Origin: Origin{File: file, Line: entry.Key.Line}}
	}
	return variables, nil
}
