package adopt

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"iter"
	"os"
	"regexp"
	"strings"
	"sync"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
)

// Old is the inventory that a config replaces.
type Old struct {
	*static.Inventory
	// Name lists what --from named: paths, and addresses of resources that hold a file's text.
	Name string
	// Paths are the files that were read.
	Paths []string
	// Skipped are the programs and plugin configs in a directory.
	Skipped []string
}

// ReadOld makes one inventory of files, of directories, and of the states' local_file resources.
func ReadOld(names []string, sources []inventory.Source) (*Old, error) {
	old := &Old{Name: strings.Join(names, ", ")}
	var files []static.File
	for _, name := range names {
		found, err := old.filesNamed(name, sources)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	var err error
	old.Inventory, err = static.ParseAll(files)
	return old, err
}

// pluginKey marks the config of an inventory plugin.
var pluginKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^plugin: *[^\s#{]`) })

func (o *Old) filesNamed(name string, sources []inventory.Source) ([]static.File, error) {
	info, err := os.Stat(name)
	if err != nil {
		return fileInState(name, sources)
	}
	paths := []string{name}
	if info.IsDir() {
		if paths, err = static.FilesIn(name); err != nil {
			return nil, err
		}
	}
	var files []static.File
	for _, path := range paths {
		file, err := static.ReadFile(path)
		switch {
		case err != nil:
			return nil, err
		case info.IsDir() && (bytes.HasPrefix(file.Data, []byte("#!")) || pluginKey().Match(file.Data)):
			o.Skipped = append(o.Skipped, path)
		default:
			files, o.Paths = append(files, file), append(o.Paths, path)
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s has no INI or YAML inventory\nname the one that the playbooks use", name)
	}
	return files, nil
}

func fileInState(address string, sources []inventory.Source) ([]static.File, error) {
	var known []string
	for file := range filesIn(sources) {
		if file.address == address {
			name := cmp.Or(file.filename, address)
			return []static.File{{Name: name, Data: []byte(file.text), ChangeValue: asText}}, nil
		}
		known = append(known, file.address)
	}
	hint := "name an INI or YAML inventory, or the address of a local_file that holds one"
	if len(known) > 0 {
		hint += "; the state has " + finding.FirstFew(known, 6)
	}
	return nil, fmt.Errorf("%s is neither a file nor a local_file in the state\n%s", address, hint)
}

// writtenFile is a file that Terraform wrote, and whose text it keeps in the state.
type writtenFile struct{ address, filename, text string }

func filesIn(sources []inventory.Source) iter.Seq[writtenFile] {
	return func(yield func(writtenFile) bool) {
		for _, source := range sources {
			for _, resource := range source.State.Resources {
				for _, instance := range resource.Instances {
					isFile := resource.Type == "local_file" || resource.Type == "local_sensitive_file"
					if !isFile || instance.Deposed {
						continue
					}
					text := func(name string) string { return rawjson.Text(rawjson.Get(instance.Attributes, name)) }
					decoded, _ := base64.StdEncoding.DecodeString(text("content_base64"))
					content := cmp.Or(text("content"), text("sensitive_content"), string(decoded))
					if !yield(writtenFile{resource.Address(instance.Index), text("filename"), content}) {
						return
					}
				}
			}
		}
	}
}

// asText marks the templates in a value as text. Whoever can write to the state must not get a template into the
// config, where it counts as the user's own.
func asText(json string) string {
	return mapStrings(json, func(text string) string {
		if ansible.IsTemplate(text) {
			return `{"__ansible_unsafe":` + rawjson.Quote(text) + `}`
		}
		return rawjson.Quote(text)
	})
}

// mapStrings replaces each string of a JSON value by the JSON that change gives. Tagged strings stay as they are.
func mapStrings(json string, change func(text string) string) string {
	switch {
	case rawjson.IsString(json):
		return change(rawjson.Unquote(json))
	case rawjson.IsString(rawjson.Get(json, "__ansible_unsafe")),
		rawjson.IsString(rawjson.Get(json, "__ansible_vault")):
		return json
	case rawjson.IsObject(json):
		out := []byte{'{'}
		for key, member := range rawjson.Members(json) {
			out = rawjson.AppendMember(out, key, mapStrings(member, change))
		}
		return string(out) + "}"
	case rawjson.IsArray(json):
		out := []byte{'['}
		for element := range rawjson.Elements(json) {
			out = append(rawjson.AppendComma(out), mapStrings(element, change)...)
		}
		return string(out) + "]"
	}
	return json
}
