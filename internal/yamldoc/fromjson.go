package yamldoc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// ParseJSONOrYAML is Parse for a file that Ansible loads. Ansible tries JSON first, whatever the file's name, and the
// two differ: `1e3` is a number only in JSON, and YAML has no escaped surrogate pairs.
func ParseJSONOrYAML(data []byte) (*yaml.Node, error) {
	if !json.Valid(data) {
		return Parse(data)
	}
	reader := jsonReader{data: data, decoder: json.NewDecoder(bytes.NewReader(data)), line: 1}
	reader.decoder.UseNumber()
	root, err := reader.read(1)
	if err != nil || IsNull(root) {
		return nil, err
	}
	return root, nil
}

type jsonReader struct {
	data    []byte
	decoder *json.Decoder
	// line is that of the byte at offset.
	line   int
	offset int64
}

func (r *jsonReader) read(depth int) (*yaml.Node, error) {
	token, err := r.decoder.Token()
	if err != nil {
		return nil, err
	}
	r.line += bytes.Count(r.data[r.offset:r.decoder.InputOffset()], []byte("\n"))
	r.offset = r.decoder.InputOffset()

	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	if depth > MaxDepth {
		return nil, tooDeep(node)
	}
	switch token := token.(type) {
	case json.Delim:
		node.Kind = yaml.SequenceNode
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		return node, r.readContent(node, depth)
	case string:
		node.Value, node.Style = token, yaml.DoubleQuotedStyle
	case json.Number:
		node.Value = token.String()
		if strings.ContainsAny(node.Value, ".eE") {
			node.Tag, node.Style = "!!float", yaml.TaggedStyle
		}
	case bool:
		node.Value = fmt.Sprint(token)
	}
	return node, nil
}

// readContent reads the items of a list, or the keys and values of a map, and the closing bracket.
func (r *jsonReader) readContent(node *yaml.Node, depth int) error {
	for r.decoder.More() {
		child, err := r.read(depth + 1)
		if err != nil {
			return err
		}
		node.Content = append(node.Content, child)
	}
	_, err := r.decoder.Token()
	return err
}
