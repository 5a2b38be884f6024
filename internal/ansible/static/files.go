package static

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/userfile"
	"tf-inventory/internal/yamldoc"
)

// File is the text of an inventory.
type File struct {
	// Name stands in messages, and its extension suggests the format.
	Name string
	Data []byte
	// ChangeValue, unless it is nil, gets the JSON of each variable and returns the JSON to keep.
	ChangeValue func(json string) string
}

var errTooLarge = fmt.Errorf("the file is larger than the limit of %d MiB for a static inventory\n"+
	"check that it is an inventory", MaxSize>>20)

// Load reads the file at a path.
func Load(path string) (*Inventory, error) {
	file, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	inv, err := Parse(path, file.Data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return inv, nil
}

// ReadFile reads a file without parsing it.
func ReadFile(path string) (File, error) {
	data, err := userfile.ReadWhole(path, MaxSize)
	if errors.Is(err, userfile.ErrTooLarge) {
		return File{}, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	if err != nil {
		return File{}, fmt.Errorf("%w\ncheck the path", err)
	}
	return File{Name: path, Data: data}, nil
}

// In an inventory directory, Ansible passes over these. Before 2.19 it also passed over .ini files.
var (
	ignoredNames   = []string{"group_vars", "host_vars", "vars_plugins"}
	ignoredEndings = strings.Fields(".pyc .pyo .swp .bak ~ .rpm .md .txt .rst .orig .cfg .retry")
)

// FilesIn returns the paths that Ansible reads in an inventory directory, at any depth and in its order.
func FilesIn(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		endsName := func(ending string) bool { return strings.HasSuffix(name, ending) }
		if name[0] == '.' || slices.Contains(ignoredNames, name) || slices.ContainsFunc(ignoredEndings, endsName) {
			continue
		}
		// The system refuses a path with too many links, which ends a circle of them.
		info, err := os.Stat(path)
		below := []string{path}
		if err == nil && info.IsDir() {
			below, err = FilesIn(path)
		}
		if err != nil {
			return nil, err
		}
		paths = append(paths, below...)
	}
	return paths, err
}

// Parse reads a file in the format that its name or else its content suggests.
// Its errors give the line but not the line's text, which may hold a password.
func Parse(name string, data []byte) (*Inventory, error) {
	b := newBuilder()
	if err := b.read(File{Name: name, Data: data}); err != nil {
		return nil, err
	}
	return b.finish()
}

// ParseAll makes one inventory of several files, as Ansible does of several -i. A later file outranks an earlier one.
func ParseAll(files []File) (*Inventory, error) {
	b := newBuilder()
	var names []string
	for _, file := range files {
		names = append(names, file.Name)
		if err := b.read(file); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	inv, err := b.finish()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(names, ", "), err)
	}
	return inv, nil
}

func (b *builder) read(file File) error {
	if len(file.Data) > MaxSize {
		return errTooLarge
	}
	data := userfile.UTF8(file.Data)
	if bytes.HasPrefix(data, []byte("#!")) {
		return errors.New("this is a program or a tf-inventory config, not a static inventory\n" +
			"compare with its state, or with its --export yaml")
	}
	b.file = file
	b.Texts = append(b.Texts, string(data))
	if isYAML(file.Name, data) {
		return b.readYAML(data)
	}
	return b.readINI(data)
}

// isYAML does not trust a YAML file's name alone: Ansible reads such a file as INI if it is no YAML map.
func isYAML(name string, data []byte) bool {
	extension := strings.ToLower(filepath.Ext(name))
	if extension == ".ini" {
		return false
	}
	if startsLikeYAML(data) {
		return true
	}
	if !slices.Contains([]string{".yml", ".yaml", ".json"}, extension) {
		return false
	}
	root, err := yamldoc.ParseJSONOrYAML(data)
	return err == nil && (root == nil || root.Kind == yaml.MappingNode)
}

func startsLikeYAML(data []byte) bool {
	for line := range strings.Lines(string(data)) {
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(line); len(words) > 0 {
			first := words[0]
			return first == "---" || first == "-" || first[0] == '{' || strings.HasSuffix(first, ":") && first[0] != ';'
		}
	}
	return false
}
