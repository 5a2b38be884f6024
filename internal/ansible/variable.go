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
	// Env is the name of an environment variable or a flag, for a value that is in no file.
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
	// JSON is the value as compact JSON, with its templates unfilled. In a trusted value, a string tagged !vault is
	// {"__ansible_vault":"..."}, and one tagged !unsafe is {"__ansible_unsafe":"..."}.
	JSON string
	// Trusted marks a value that the user wrote, in which Ansible may evaluate templates.
	// Any other value comes from a state, and whoever hands it to Ansible must keep it text.
	Trusted bool
	// Origin says what set the variable, such as "compose.ansible_user" or "inventory.yml:7". It may be empty.
	Origin string
}

// Text returns a string's text, or a number or boolean as written. Any other value gives "".
func (v Variable) Text() string {
	if !v.Trusted {
		return rawjson.Text(v.JSON)
	}
	if text := rawjson.Get(v.JSON, "__ansible_unsafe"); text != "" {
		return rawjson.Text(text)
	}
	return rawjson.Text(v.JSON)
}

// IsVault reports whether the value is a string that is tagged !vault.
func (v Variable) IsVault() bool { return v.Trusted && rawjson.Get(v.JSON, "__ansible_vault") != "" }

// IsTemplate reports whether only Ansible can tell the value, because it is encrypted or holds a template.
func (v Variable) IsTemplate() bool {
	isUnsafe := rawjson.Get(v.JSON, "__ansible_unsafe") != ""
	return v.Trusted && !isUnsafe && (v.IsVault() || HoldsTemplate(v.JSON))
}

// HoldsTemplate reports whether a JSON value has a string or a key that is a template.
func HoldsTemplate(json string) bool {
	return IsTemplate(json) || IsTemplate(rawjson.Unquote(json))
}

// Find returns the variable of a name.
func Find(variables []Variable, name string) (Variable, bool) {
	for _, v := range variables {
		if v.Name == name {
			return v, true
		}
	}
	return Variable{}, false
}

// Set replaces the variable of that name, or appends it.
func Set(variables []Variable, v Variable) []Variable {
	for i := range variables {
		if variables[i].Name == v.Name {
			variables[i] = v
			return variables
		}
	}
	return append(variables, v)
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
		value, err := yamldoc.NearestJSON(entry.Value)
		if err != nil {
			return nil, err
		}
		origin := Origin{File: file, Line: entry.Key.Line}
		variables[i] = Variable{Name: entry.Key.Value, JSON: value, Trusted: true, Origin: origin.String()}
	}
	return variables, nil
}
