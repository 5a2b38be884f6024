package yamldoc

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/rawjson"
)

// JSON returns a parsed node as compact JSON. Strings tagged !vault or !unsafe take the form that Ansible's JSON has for them.
func JSON(node *yaml.Node) (string, error) {
	out, err := appendJSON(nil, node, false)
	return string(out), err
}

func appendJSON(out []byte, node *yaml.Node, unsafe bool) ([]byte, error) {
	var err error
	unsafe = unsafe || node.Tag == "!unsafe"
	switch node.Kind {
	case yaml.SequenceNode:
		out = append(out, '[')
		for i := 0; i < len(node.Content) && err == nil; i++ {
			out, err = appendJSON(rawjson.AppendComma(out), node.Content[i], unsafe)
		}
		return append(out, ']'), err
	case yaml.MappingNode:
		out = append(out, '{')
		for i := 0; i < len(node.Content) && err == nil; i += 2 {
			if node.Content[i].Kind != yaml.ScalarNode {
				return nil, fmt.Errorf("line %d: a key must be plain text; a value that starts with {{ needs quotes", node.Line)
			}
			out, err = appendJSON(rawjson.AppendKey(out, node.Content[i].Value), node.Content[i+1], unsafe)
		}
		return append(out, '}'), err
	}
	switch kind, text := Scalar(node); {
	case node.Tag == "!vault" || node.Tag == "!vault-encrypted":
		return append(rawjson.AppendString(append(out, `{"__ansible_vault":`...), text), '}'), nil
	case kind == String && unsafe:
		return append(rawjson.AppendString(append(out, `{"__ansible_unsafe":`...), text), '}'), nil
	case kind == String:
		return rawjson.AppendString(out, text), nil
	case kind == Float && strings.ContainsAny(text, "IN"):
		return nil, fmt.Errorf("line %d: JSON has no infinite or undefined number; put it in quotes", node.Line)
	default:
		return append(out, text...), nil
	}
}
