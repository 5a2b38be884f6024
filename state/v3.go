package state

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"tf-inventory/internal/rawjson"
)

// readV3 reads the format of Terraform 0.11 and older.
func (d *document) readV3() (*State, error) {
	s := &State{}
	for module := range rawjson.Elements(d.members["modules"]) {
		var path Module
		for name := range rawjson.Elements(rawjson.Get(module, "path")) {
			path = append(path, ModuleCall{Name: rawjson.Unquote(name)})
		}
		resources := rawjson.Get(module, "resources")
		if len(path) == 0 || !rawjson.IsObject(resources) && !rawjson.IsEmpty(resources) {
			return nil, damaged("a module has no `path` or no `resources` map")
		}
		path = path[1:] // every path starts with "root"
		if len(path) == 0 {
			path, s.Outputs = nil, readOutputs(rawjson.Get(module, "outputs"))
		}
		for key, raw := range rawjson.Members(resources) {
			r, ok := readV3Resource(key, raw)
			if !ok {
				return nil, damaged(fmt.Sprintf("resource %d is not in the form of version 3", len(s.Resources)+1))
			}
			r.Module = path
			s.Resources = append(s.Resources, r)
		}
	}
	// A record that init wrote has the same version, and lacks one of these.
	isState := rawjson.IsArray(d.members["modules"]) && d.members["terraform_version"] != "" &&
		rawjson.IsEmpty(d.members["backend"])
	if len(s.Resources)+len(s.Outputs) == 0 && !isState {
		return nil, errors.New("this is the backend record that `terraform init` writes, not a state\n" +
			"name the project's directory instead")
	}
	return s, nil
}

// readV3Resource reads an entry keyed `[data.]type.name[.count]`.
func readV3Resource(key, raw string) (Resource, bool) {
	var r Resource
	key, r.Data = strings.CutPrefix(key, "data.")
	r.Type, key, _ = strings.Cut(key, ".")
	name, count, counted := strings.Cut(key, ".")
	r.Name = name
	var index Index
	if counted {
		n, err := strconv.Atoi(count)
		if err != nil {
			return r, false
		}
		index = byCount(n)
	}
	ok := r.Type != "" && r.Name != "" && rawjson.IsObject(raw)
	add := func(object string, deposed bool) {
		attributes, valid := unflatten(rawjson.Get(object, "attributes"))
		if id := rawjson.Get(object, "id"); valid && id != "" && rawjson.Get(attributes, "id") == "" {
			attributes = string(append(rawjson.AppendMember([]byte(attributes[:len(attributes)-1]), "id", id), '}'))
		}
		ok = ok && valid && rawjson.IsObject(object)
		r.Instances = append(r.Instances, Instance{
			Index: index, Tainted: rawjson.Get(object, "tainted") == "true", Deposed: deposed, Attributes: attributes,
		})
	}
	if primary := rawjson.Get(raw, "primary"); !rawjson.IsEmpty(primary) {
		add(primary, false)
	}
	for object := range rawjson.Elements(rawjson.Get(raw, "deposed")) {
		add(object, true)
	}
	return r, ok
}
