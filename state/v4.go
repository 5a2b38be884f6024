package state

import (
	"fmt"
	"slices"

	"tf-inventory/internal/rawjson"
)

func (d *document) readV4() (*State, error) {
	s := &State{Outputs: readOutputs(d.members["outputs"])}
	resources, outputs := d.members["resources"], d.members["outputs"]
	switch {
	case d.v4 != nil && d.v4.fault != "":
		return nil, damaged(d.v4.fault)
	case !rawjson.IsObject(outputs) && !rawjson.IsEmpty(outputs):
		return nil, damaged("`outputs` is not an object")
	case d.v4 != nil:
		s.Resources = d.v4.resources
	case resources != "" && resources != "null":
		return nil, damaged("`resources` is not a list")
	case resources == "" && len(s.Outputs) == 0:
		return nil, damaged("it has no `resources` list")
	}
	if d.members["lineage"] == `""` && d.members["serial"] == "0" && len(s.Resources)+len(s.Outputs) == 0 {
		return nil, fmt.Errorf("%w: it is the blank that `state pull` prints when the backend has none\n"+
			"check the backend's address and the workspace, or run terraform apply", ErrEmpty)
	}
	return s, nil
}

type v4Reader struct {
	scanner   *rawjson.Scanner
	ahead     *rawjson.Ahead[Instance]
	resources []Resource
	instances []Instance // of the current resource; reused, so that a long list grows only once
	fault     string     // the first thing that is valid JSON but not a valid state
}

// earlyKey is a key that every instance has before its attributes.
const earlyKey = "schema_version"

func readV4Resources(scanner *rawjson.Scanner) *v4Reader {
	v := &v4Reader{scanner: scanner}
	v.ahead = rawjson.ReadAhead(scanner, earlyKey, func(s *rawjson.Scanner) (Instance, bool) {
		instance, fault := readInstance(s)
		return instance, fault == ""
	})
	scanner.Array(v.readResource)
	return v
}

func (v *v4Reader) require(ok bool, otherwise string) {
	if !ok && v.fault == "" {
		v.fault = fmt.Sprintf("resources[%d] %s", len(v.resources), otherwise)
	}
}

func (v *v4Reader) readResource() {
	var r Resource
	var mode string
	var hasInstances bool
	v.scanner.Object(func(key string) {
		if key == "instances" {
			isNull := v.scanner.Peek() == 'n'
			hasInstances = v.scanner.Array(v.addInstance) || isNull
			return
		}
		raw := v.scanner.Raw()
		switch key {
		case "mode":
			mode = rawjson.Unquote(raw)
		case "type":
			r.Type = rawjson.Unquote(raw)
		case "name":
			r.Name = rawjson.Unquote(raw)
		case "module":
			var ok bool
			r.Module, ok = parseModule(rawjson.Unquote(raw))
			v.require(ok && (rawjson.IsString(raw) || raw == "null"), "has an invalid `module`")
		}
	})
	r.Data = mode == "data"
	r.Instances = slices.Clone(v.instances)
	v.instances = v.instances[:0]
	v.require(r.Type != "" && r.Name != "", "has no `type` or no `name`")
	v.require(r.Data || mode == "managed" || mode == "ephemeral", "has no valid `mode`")
	v.require(hasInstances, "has no `instances` list")
	if r.Type == "terraform_data" {
		for i := range r.Instances {
			r.Instances[i].Attributes = unwrapSorted(r.Instances[i].Attributes)
		}
	}
	if v.fault == "" && mode != "ephemeral" {
		v.resources = append(v.resources, r)
	}
}

func (v *v4Reader) addInstance() {
	instance, wasRead := v.ahead.Take(v.scanner)
	if !wasRead {
		var fault string
		instance, fault = readInstance(v.scanner)
		v.require(fault == "", fault)
	}
	if v.fault == "" {
		v.instances = append(v.instances, instance)
	}
}

// readInstance also returns the first thing that is wrong with the instance, or "".
func readInstance(scanner *rawjson.Scanner) (instance Instance, fault string) {
	scanner.Object(func(key string) {
		if key == "attributes" && scanner.Peek() == '{' {
			instance.readAttributes(scanner)
			return
		}
		ok := true
		raw := scanner.Raw()
		switch key {
		case "index_key":
			instance.Index, ok = indexFromJSON(raw)
		case "status":
			instance.Tainted = raw == `"tainted"`
		case "deposed":
			instance.Deposed = !rawjson.IsEmpty(raw)
		case "attributes":
			ok = raw == "null"
			if instance.Attributes == "" {
				instance.Attributes = "{}"
			}
		case "attributes_flat":
			if raw != "null" {
				instance.Attributes, ok = unflatten(raw)
			}
		case "sensitive_attributes":
			instance.sensitive, ok = maskFromPaths(raw)
		}
		if !ok && fault == "" {
			fault = "has an instance with an invalid `" + key + "`"
		}
	})
	if instance.Attributes == "" && fault == "" {
		fault = "has an instance with no `attributes`"
	}
	return instance, fault
}

func (i *Instance) readAttributes(scanner *rawjson.Scanner) {
	hasDynamic := false
	index := scanner.Index(func(raw string) { hasDynamic = hasDynamic || mayHoldWrapper(raw) })
	if hasDynamic {
		i.Attributes = unwrapDynamic(index.Raw())
		return
	}
	i.Attributes, i.index = index.Raw(), new(index)
}
