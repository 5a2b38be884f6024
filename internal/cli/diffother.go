package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/config"
	"tf-inventory/internal/userfile"
	"tf-inventory/internal/yamldoc"
	"tf-inventory/state/backend"
)

// otherKind is what the operand of --diff is.
type otherKind int

const (
	otherState otherKind = iota
	otherConfig
	otherStatic
)

func kindOfOther(path string) otherKind {
	switch {
	case config.Is(path) && hasContentOfConfig(path):
		return otherConfig
	case isStaticInventory(path):
		return otherStatic
	}
	return otherState
}

// hasContentOfConfig tells a config from a YAML inventory, which may well have a group called hosts or vars.
func hasContentOfConfig(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	data, _ := userfile.ReadAtMost(path, config.MaxSize)
	if !config.LooksLikeOne(data) {
		return false
	}
	root, err := yamldoc.Parse(userfile.UTF8(data))
	if err != nil || root == nil {
		return true
	}
	entries, _ := yamldoc.Entries(root)
	return slices.ContainsFunc(entries, func(e yamldoc.Entry) bool { return !isGroup(e.Value) })
}

func isGroup(node *yaml.Node) bool {
	sections, _ := yamldoc.Entries(node)
	isOdd := func(e yamldoc.Entry) bool {
		return !slices.Contains([]string{"hosts", "children", "vars"}, e.Key.Value)
	}
	return yamldoc.IsNull(node) || node.Kind == yaml.MappingNode && !slices.ContainsFunc(sections, isOdd)
}

func isStaticInventory(path string) bool {
	ext := strings.ToLower(filepath.Ext(path))
	info, err := os.Stat(path)
	switch {
	case backend.IsURL(path) || ext == ".tfstate" || ext == ".json" || err == nil && info.IsDir():
		return false
	case ext == ".ini" || ext == ".yml" || ext == ".yaml":
		return true
	case err != nil || !info.Mode().IsRegular():
		return false
	}
	start, _ := userfile.ReadAtMost(path, 4096)
	return len(bytes.TrimSpace(start)) > 0 && !startsLikeState(start)
}

// startsLikeState knows JSON, a zipped plan, gzip, and the output of the setup-terraform wrapper.
func startsLikeState(start []byte) bool {
	text := bytes.TrimSpace(userfile.UTF8(start))
	for _, prefix := range []string{"{", "PK\x03", "\x1f\x8b", "[command]/", "::debug::"} {
		if bytes.HasPrefix(text, []byte(prefix)) {
			return true
		}
	}
	return false
}
