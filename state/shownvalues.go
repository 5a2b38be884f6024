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
	state   *State
	fault   error // the first one
}

// shownResource is an entry of a module's `resources`.
type shownResource struct {
	mode, kind, name, index string
	instance                Instance
}

// readShownValues takes valid JSON, or "" for a state that is empty.
func readShownValues(values string) (*State, error) {
	v := &valuesReader{scanner: rawjson.NewScanner(cmp.Or(values, "null")), state: &State{}}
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
	return v.state, v.fault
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
	var resources []shownResource
	v.expect("module", '{')
	v.scanner.Object(func(key string) {
		switch key {
		case "address":
			address = v.readText(key)
		case "resources":
			v.expect(key, '[')
			v.scanner.Array(func() { resources = append(resources, v.readResource()) })
		case "child_modules":
			v.expect(key, '[')
			v.scanner.Array(v.readModule)
		default:
			v.scanner.Raw()
		}
	})
	// Terraform prints a module's address after its resources.
	for _, shown := range resources {
		mode := tfjson.ResourceMode(shown.mode)
		r, err := singleResource(address, mode, shown.kind, shown.name, shown.index, shown.instance)
		v.fault = cmp.Or(v.fault, err)
		v.state.Resources = append(v.state.Resources, r)
	}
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
			r.instance.Attributes = v.scanner.Raw()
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
