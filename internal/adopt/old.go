package adopt

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
)

// Old is the inventory that a config replaces.
type Old struct {
	*static.Inventory
	// Name is the file's path, or the address of the resource that holds its text.
	Name string
	// IsFile is false for a resource.
	IsFile bool
}

// ReadOld reads a file or, if there is none of that name, a local_file of the states.
func ReadOld(name string, sources []inventory.Source) (*Old, error) {
	info, err := os.Stat(name)
	if err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a directory\nname the inventory file in it", name)
	}
	if err == nil {
		file, err := static.Load(name)
		return &Old{Inventory: file, Name: name, IsFile: true}, err
	}
	var known []string
	for file := range filesIn(sources) {
		if file.address == name {
			return file.parse()
		}
		known = append(known, file.address)
	}
	hint := "name an INI or YAML inventory, or the address of a local_file that holds one"
	if len(known) > 0 {
		hint += "; the state has " + finding.FirstFew(known, 6)
	}
	return nil, fmt.Errorf("%s is neither a file nor a local_file in the state\n%s", name, hint)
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

func (f writtenFile) parse() (*Old, error) {
	file, err := static.Parse(f.filename, []byte(f.text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.address, err)
	}
	// Whoever can write to the state must not get a template into the config, where it counts as the user's own.
	for _, h := range file.Hosts() {
		markAsText(h.Vars)
	}
	for _, g := range file.Groups() {
		markAsText(g.Vars)
	}
	return &Old{Inventory: file, Name: f.address}, nil
}

func markAsText(vars []ansible.Variable) {
	for i := range vars {
		vars[i].JSON = mapStrings(vars[i].JSON, func(text string) string {
			if ansible.IsTemplate(text) {
				return `{"__ansible_unsafe":` + rawjson.Quote(text) + `}`
			}
			return rawjson.Quote(text)
		})
	}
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

// usualNames are where projects keep an inventory.
var usualNames = []string{
	"hosts", "hosts.*", "inventory", "inventory.*", "inventory/hosts*", "inventory/inventory*", "inventories/*/hosts*",
}

// FindOld returns an inventory that `--from` could replace, or "": one that ansible.cfg names, one in a directory,
// or one in the states. It must have a host that is one of the machines.
func FindOld(p Project, settings ansible.Config, dir string) string {
	inv, err := p.build(inventory.Config{})
	if err != nil {
		return ""
	}
	var names []string
	if named := settings.Get(ansible.Inventory); named.IsSet() {
		names = slices.Clone(named.Items)
	}
	for _, pattern := range usualNames {
		for _, in := range []string{dir, filepath.Dir(settings.File)} {
			matches, _ := filepath.Glob(filepath.Join(in, pattern))
			names = append(names, matches...)
		}
	}
	names = slices.DeleteFunc(names, func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.Mode().IsRegular()
	})
	for file := range filesIn(p.Sources) {
		// A list of addresses, or an /etc/hosts, also reads as an INI inventory.
		if strings.Contains(file.text, "[") || strings.Contains(file.text, "ansible_") {
			names = append(names, file.address)
		}
	}
	for _, name := range names {
		if old, err := ReadOld(name, p.Sources); err == nil && len(pairHosts(inv, old).machineOf) > 0 {
			return shortPath(name)
		}
	}
	return ""
}

// shortPath spells a path from the working directory.
func shortPath(path string) string {
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, path); err == nil {
		return relative
	}
	return path
}
