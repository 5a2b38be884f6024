package yamldoc

import (
	"fmt"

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
	out, err := jsonWriter{}.appendJSON(nil, node)
	return string(out), err
}

// NearestJSON is [JSON] for a file that must be read whatever numbers it has. .inf becomes a number so large that
// Python reads it as infinite, and .nan the text that Python prints for it.
func NearestJSON(node *yaml.Node) (string, error) {
	out, err := jsonWriter{takesAnyNumber: true}.appendJSON(nil, node)
	return string(out), err
}

var nearestNumbers = map[string]string{"+Inf": "1e999", "-Inf": "-1e999", "NaN": `"nan"`}

type jsonWriter struct {
	takesAnyNumber bool
	// isUnsafe passes down, since the tag on a list or a map covers every string in it.
	isUnsafe bool
}

func (w jsonWriter) appendJSON(out []byte, node *yaml.Node) ([]byte, error) {
	w.isUnsafe = w.isUnsafe || node.Tag == "!unsafe"
	switch node.Kind {
	case yaml.SequenceNode:
		return w.appendList(out, node)
	case yaml.MappingNode:
		return w.appendMap(out, node)
	}
	kind, text := Scalar(node)
	switch {
	case node.Tag == "!vault" || node.Tag == "!vault-encrypted":
		return appendMarked(out, "__ansible_vault", text), nil
	case kind == String && w.isUnsafe:
		return appendMarked(out, "__ansible_unsafe", text), nil
	case kind == String:
		return rawjson.AppendString(out, text), nil
	case nearestNumbers[text] != "" && w.takesAnyNumber:
		return append(out, nearestNumbers[text]...), nil
	case nearestNumbers[text] != "":
		return nil, fmt.Errorf("line %d: JSON has no infinite or undefined number; put it in quotes", node.Line)
	}
	return append(out, text...), nil
}

func (w jsonWriter) appendList(out []byte, node *yaml.Node) ([]byte, error) {
	out = append(out, '[')
	for _, item := range node.Content {
		var err error
		out, err = w.appendJSON(rawjson.AppendComma(out), item)
		if err != nil {
			return nil, err
		}
	}
	return append(out, ']'), nil
}

func (w jsonWriter) appendMap(out []byte, node *yaml.Node) ([]byte, error) {
	entries, err := Entries(node)
	if err != nil {
		return nil, err
	}
	out = append(out, '{')
	for _, entry := range entries {
		out, err = w.appendJSON(rawjson.AppendKey(out, entry.Key.Value), entry.Value)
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
