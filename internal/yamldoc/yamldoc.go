// Package yamldoc reads YAML as Ansible does (YAML 1.1 scalars, merge keys), within fixed limits.
package yamldoc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// The limits on one document, counted with its aliases expanded.
const (
	MaxDepth = 200
	// MaxAliasGrowth is how many bytes aliases may add, a value counting as its text plus nodeCost.
	MaxAliasGrowth = 16 << 20
	nodeCost       = 16
)

// libraryPrefix starts the errors of the YAML library.
const libraryPrefix = "yaml: "

// ErrLimit is in the error for a document that is past a limit.
var ErrLimit = errors.New("the limit")

// Parse returns the root of the only document in data, or nil if there is none.
// The tree has no aliases and no merge keys left; a repeated key is still there twice.
func Parse(data []byte) (*yaml.Node, error) {
	documents, err := decode(data)
	documents = slices.DeleteFunc(documents, func(document *yaml.Node) bool { return IsNull(document.Content[0]) })
	switch {
	case len(documents) > 1:
		return nil, fmt.Errorf("line %d: a second YAML document starts here; keep only one", documents[1].Line)
	case err != nil && strings.HasPrefix(err.Error(), libraryPrefix):
		return nil, locate(data, err)
	case err != nil || len(documents) == 0:
		return nil, err
	}
	roots, err := resolveAll(documents)
	return roots[0], err
}

// ParseAll is Parse for any number of documents, null ones included. They share the limit on aliases.
// It runs for each host, so it does not look for the line of a syntax error.
func ParseAll(data []byte) ([]*yaml.Node, error) {
	documents, err := decode(data)
	if err != nil {
		return nil, err
	}
	return resolveAll(documents)
}

// CountEntries returns, without parsing, at least the number of list items and map entries in data. It also counts
// their punctuation inside strings. Parsing takes about 400 bytes for each, however short it is.
func CountEntries(data []byte) int {
	count := 0
	for i, character := range data {
		switch character {
		case ',', '[', '{':
			count++
		case ':', '-', '?':
			if i+1 == len(data) || data[i+1] <= ' ' || data[i+1] >= utf8.RuneSelf {
				count++
			}
		}
	}
	return count
}

// decode returns the documents before the first fault, if there is one.
func decode(data []byte) ([]*yaml.Node, error) {
	data, hasStandIns := forLibrary(data)
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var documents []*yaml.Node
	for {
		document := new(yaml.Node)
		err := decoder.Decode(document)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err != nil {
			return documents, reword(err)
		}
		if hasStandIns {
			removeStandIns(document)
		}
		if len(document.Content) > 0 {
			documents = append(documents, document)
		}
	}
}

// reword replaces two of the library's errors. One quotes an anchor's name, which may be a password that starts
// with *. The other gives the library's own limit on depth, which is higher than MaxDepth.
func reword(err error) error {
	switch {
	case strings.Contains(err.Error(), "unknown anchor"):
		return errors.New("a value starts with *, but there is no anchor of that name")
	case strings.Contains(err.Error(), "exceeded max depth"):
		return fmt.Errorf("nested deeper than %w of %d levels", ErrLimit, MaxDepth)
	}
	return err
}

// locate corrects the line of a syntax error. The library gives that of the enclosing block, or none.
// The fault is on the first line after which the text fails in the same way.
func locate(data []byte, fault error) error {
	data, _ = forLibrary(data)
	var ends []int
	end := 0
	for line := range bytes.Lines(data) {
		end += len(line)
		ends = append(ends, end)
	}
	index := sort.Search(len(ends)-1, func(i int) bool {
		decoder := yaml.NewDecoder(bytes.NewReader(data[:ends[i]]))
		for {
			if err := decoder.Decode(new(yaml.Node)); err != nil {
				return err.Error() == fault.Error()
			}
		}
	})
	message := regexp.MustCompile(`^yaml: (line \d+: )?`).ReplaceAllString(fault.Error(), "")
	return fmt.Errorf("line %d: %s", index+1, message)
}

func resolveAll(documents []*yaml.Node) ([]*yaml.Node, error) {
	r := resolver{anchors: map[*yaml.Node]extent{}}
	roots := make([]*yaml.Node, len(documents))
	for i, document := range documents {
		roots[i] = document.Content[0]
		if _, err := r.resolve(roots[i], 1); err != nil {
			return roots, err
		}
	}
	return roots, nil
}

// An extent is how large and how deep a node is with its aliases expanded.
type extent struct{ size, height int }

// A resolver replaces aliases and merge keys, and holds a document to the limits.
type resolver struct {
	// anchors has the extent of each anchored node that is resolved.
	anchors map[*yaml.Node]extent
	// growth is the size that aliases have added so far.
	growth int
}

func (r *resolver) resolve(node *yaml.Node, depth int) (extent, error) {
	total := extent{size: nodeCost + len(node.Value)}
	if depth > MaxDepth {
		return total, tooDeep(node)
	}
	for i, child := range node.Content {
		var inner extent
		var err error
		if child.Kind == yaml.AliasNode {
			inner, err = r.follow(child, depth)
			node.Content[i] = child.Alias
		} else {
			inner, err = r.resolve(child, depth+1)
		}
		if err != nil {
			return total, err
		}
		total = extent{total.size + inner.size, max(total.height, inner.height)}
	}
	total.height++
	if node.Anchor != "" {
		r.anchors[node] = total
	}
	if node.Kind == yaml.MappingNode {
		return total, merge(node)
	}
	return total, nil
}

func (r *resolver) follow(alias *yaml.Node, depth int) (extent, error) {
	target, finished := r.anchors[alias.Alias]
	r.growth += target.size
	switch {
	case !finished:
		return target, fmt.Errorf("line %d: an alias refers to a value that contains it", alias.Line)
	case r.growth > MaxAliasGrowth:
		return target,
			fmt.Errorf("line %d: aliases expand to more than %w of %d MiB", alias.Line, ErrLimit, MaxAliasGrowth>>20)
	case depth+target.height > MaxDepth:
		return target, tooDeep(alias)
	}
	return target, nil
}

func tooDeep(node *yaml.Node) error {
	return fmt.Errorf("line %d: nested deeper than %w of %d levels", node.Line, ErrLimit, MaxDepth)
}

// merge replaces `<<` entries with the entries that they bring and the map does not have itself.
func merge(node *yaml.Node) error {
	var own, sources []*yaml.Node
	taken := map[string]bool{}
	for i := 0; i < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		switch {
		case key.Tag != "!!merge":
			own = append(own, key, value)
			taken[key.Value] = true
		case value.Kind == yaml.SequenceNode:
			sources = append(sources, value.Content...)
		default:
			sources = append(sources, value)
		}
	}
	var merged []*yaml.Node
	for _, source := range sources {
		if source.Kind != yaml.MappingNode {
			return fmt.Errorf("line %d: << merges only maps", source.Line)
		}
		for i := 0; i < len(source.Content); i += 2 {
			if key := source.Content[i]; !taken[key.Value] {
				merged = append(merged, key, source.Content[i+1])
				taken[key.Value] = true
			}
		}
	}
	node.Content = append(merged, own...)
	return nil
}
