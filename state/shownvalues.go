package state

import (
	"cmp"
	"fmt"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"tf-inventory/internal/rawjson"
)

// valuesReader reads the `values` of `show -json` in one pass, and leaves the attributes where they are in the text.
type valuesReader struct {
	scanner *rawjson.Scanner
	ahead   *rawjson.Ahead[shownResource]
	state   *State
	fault   error // the first one
}

// shownResource is an entry of a module's `resources`.
type shownResource struct {
	mode, kind, name, index string
	instance                Instance
}

func readValues(scanner *rawjson.Scanner) *valuesReader {
	v := &valuesReader{scanner: scanner, state: &State{}}
	v.ahead = rawjson.ReadAhead(scanner, earlyKey, func(s *rawjson.Scanner) (shownResource, bool) {
		reader := valuesReader{scanner: s}
		resource := reader.readResource()
		return resource, reader.fault == nil
	})
	v.expect("values", '{')
	v.scanner.Object(func(key string) {
		switch key {
		case "root_module":
			v.readModule()
		case "outputs":
			v.state.Outputs = readOutputs(v.scanner.Raw())
		default:
			v.scanner.Raw()
		}
	})
	return v
}

// expect records a fault unless the next value starts with one of these bytes, or is null.
func (v *valuesReader) expect(name string, starts ...byte) {
	next := v.scanner.Peek()
	if v.fault == nil && next != 'n' && !slices.Contains(starts, next) {
		v.fault = damaged(fmt.Sprintf("`%s` has the wrong type", name))
	}
}

func (v *valuesReader) readText(name string) string {
	v.expect(name, '"')
	return rawjson.Unquote(v.scanner.Raw())
}

func (v *valuesReader) readModule() {
	var address string
	var resources []Resource
	v.expect("module", '{')
	v.scanner.Object(func(key string) {
		switch key {
		case "address":
			address = v.readText(key)
		case "resources":
			v.expect(key, '[')
			v.scanner.Array(func() { resources = v.addResource(resources, v.nextResource()) })
		case "child_modules":
			v.expect(key, '[')
			v.scanner.Array(v.readModule)
		default:
			v.scanner.Raw()
		}
	})
	// Terraform prints a module's address after its resources.
	module, isValid := parseModule(address)
	for _, r := range resources {
		if !isValid {
			v.fault = cmp.Or(v.fault, errShownResource)
		}
		r.Module = module
		v.state.Resources = append(v.state.Resources, r)
	}
}

// addResource adds an entry to a module's resources. The instances of one resource usually follow each other.
func (v *valuesReader) addResource(resources []Resource, shown shownResource) []Resource {
	mode := tfjson.ResourceMode(shown.mode)
	r, err := singleResource("", mode, shown.kind, shown.name, shown.index, shown.instance)
	v.fault = cmp.Or(v.fault, err)
	if last := len(resources) - 1; last >= 0 && compareResources(resources[last], r) == 0 {
		resources[last].Instances = append(resources[last].Instances, r.Instances...)
		return resources
	}
	return append(resources, r)
}

func (v *valuesReader) nextResource() shownResource {
	if resource, wasRead := v.ahead.Take(v.scanner); wasRead {
		return resource
	}
	return v.readResource()
}

func (v *valuesReader) readResource() (r shownResource) {
	v.expect("resource", '{')
	v.scanner.Object(func(key string) {
		switch key {
		case "mode":
			r.mode = v.readText(key)
		case "type":
			r.kind = v.readText(key)
		case "name":
			r.name = v.readText(key)
		case "index":
			r.index = v.scanner.Raw()
		case "values":
			r.instance.readShownAttributes(v.scanner)
		case "sensitive_values":
			r.instance.sensitive = maskFromMirror(v.scanner.Raw())
		case "deposed_key":
			r.instance.Deposed = v.readText(key) != ""
		case "tainted":
			v.expect(key, 't', 'f')
			r.instance.Tainted = v.scanner.Raw() == "true"
		default:
			v.scanner.Raw()
		}
	})
	return r
}

func (i *Instance) readShownAttributes(scanner *rawjson.Scanner) {
	if scanner.Peek() == '{' {
		i.takeAttributes(scanner.Index(func(string) {}))
	} else {
		i.Attributes = scanner.Raw()
	}
}
