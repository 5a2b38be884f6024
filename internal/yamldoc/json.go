package yamldoc

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/rawjson"
)

// An Entry is a key of a map with its value.
type Entry struct{ Key, Value *yaml.Node }

// Entries returns those of a map. As in Ansible, a repeated key keeps its first position and takes its last value.
func Entries(node *yaml.Node) ([]Entry, error) {
	var entries []Entry
	positions := map[string]int{}
	for i := 0; i < len(node.Content); i += 2 {
		entry := Entry{Key: node.Content[i], Value: node.Content[i+1]}
		if entry.Key.Kind != yaml.ScalarNode {
			return nil, fmt.Errorf("line %d: a key must be plain text; a value that starts with {{ needs quotes",
				node.Line)
		}
		position, isRepeated := positions[entry.Key.Value]
		if isRepeated {
			entries[position] = entry
			continue
		}
		positions[entry.Key.Value] = len(entries)
		entries = append(entries, entry)
	}
	return entries, nil
}

// JSON returns a parsed node as compact JSON.
// Strings tagged !vault or !unsafe take the form that Ansible's JSON has for them.
func JSON(node *yaml.Node) (string, error) {
	out, err := appendJSON(nil, node, false)
	return string(out), err
}

// appendJSON passes isUnsafe down, since the tag on a list or a map covers every string in it.
func appendJSON(out []byte, node *yaml.Node, isUnsafe bool) ([]byte, error) {
	isUnsafe = isUnsafe || node.Tag == "!unsafe"
	switch node.Kind {
	case yaml.SequenceNode:
		return appendList(out, node, isUnsafe)
	case yaml.MappingNode:
		return appendMap(out, node, isUnsafe)
	}
	kind, text := Scalar(node)
	switch {
	case node.Tag == "!vault" || node.Tag == "!vault-encrypted":
		return appendMarked(out, "__ansible_vault", text), nil
	case kind == String && isUnsafe:
		return appendMarked(out, "__ansible_unsafe", text), nil
	case kind == String:
		return rawjson.AppendString(out, text), nil
	case kind == Float && (strings.HasSuffix(text, "Inf") || text == "NaN"):
		return nil, fmt.Errorf("line %d: JSON has no infinite or undefined number; put it in quotes", node.Line)
	}
	return append(out, text...), nil
}

func appendList(out []byte, node *yaml.Node, isUnsafe bool) ([]byte, error) {
	out = append(out, '[')
	for _, item := range node.Content {
		var err error
		out, err = appendJSON(rawjson.AppendComma(out), item, isUnsafe)
		if err != nil {
			return nil, err
		}
	}
	return append(out, ']'), nil
}

func appendMap(out []byte, node *yaml.Node, isUnsafe bool) ([]byte, error) {
	entries, err := Entries(node)
	if err != nil {
		return nil, err
	}
	out = append(out, '{')
	for _, entry := range entries {
		out, err = appendJSON(rawjson.AppendKey(out, entry.Key.Value), entry.Value, isUnsafe)
		if err != nil {
			return nil, err
		}
	}
	return append(out, '}'), nil
}

func appendMarked(out []byte, marker, text string) []byte {
	out = append(out, '{')
	out = rawjson.AppendMember(out, marker, rawjson.Quote(text))
	return append(out, '}')
}
