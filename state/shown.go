package state

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"tf-inventory/internal/rawjson"
)

// These are terraform-json's types for the `values` of `show -json`. The fields that it would decode into `any` are
// shadowed, so that they stay JSON text and large numbers stay exact.
type (
	shownValues struct {
		Outputs    jsonText    `json:"outputs"`
		RootModule shownModule `json:"root_module"`
	}
	shownModule struct {
		tfjson.StateModule
		Resources    []shownResource `json:"resources"`
		ChildModules []shownModule   `json:"child_modules"`
	}
	shownResource struct {
		tfjson.StateResource
		Index jsonText `json:"index"`
		// AttributesID is the number that [cutAttributes] put in the place of the attributes.
		AttributesID int `json:"values"`
	}
)

// jsonText is a value that is not decoded.
type jsonText string

func (t *jsonText) UnmarshalJSON(text []byte) error {
	*t = jsonText(text)
	return nil
}

var errShownVersion = errors.New("this version of the `show -json` format is not supported\n" +
	"use the output of `terraform state pull` instead")

// readShown reads what `show -json` prints, for a state or a plan.
func (d *document) readShown() (*State, error) {
	version := rawjson.Unquote(d.members["format_version"])
	if d.members["planned_values"] != "" {
		return d.readPlan(version)
	}
	// `validate -json` and `providers schema -json` have a format_version too.
	hasOtherMembers := d.v4 != nil || len(d.members) > 2 || len(d.members) == 2 && d.members["terraform_version"] == ""
	if d.members["values"] == "" && hasOtherMembers {
		return nil, notState("it has a `format_version`, but is not what `show -json` prints")
	}
	if (&tfjson.State{FormatVersion: version}).Validate() != nil {
		return nil, errShownVersion
	}
	return readValues(d.members["values"])
}

// readValues gives each instance a Resource of its own. normalize merges those of the same resource.
func readValues(text string) (*State, error) {
	attributes := map[int]string{}
	rest := cutAttributes(nil, rawjson.NewScanner(cmp.Or(text, "null")), attributes)
	var values shownValues
	if err := decodeShown(rest, &values); err != nil {
		return nil, err
	}
	s := &State{Outputs: readOutputs(string(values.Outputs))}
	return s, values.RootModule.addTo(s, attributes)
}

// cutAttributes appends the scanner's next value to out, but moves each resource's attributes into the map and leaves
// their number behind. They are nearly all of the text, and encoding/json would double a run's time only to skip them.
func cutAttributes(out []byte, scanner *rawjson.Scanner, attributes map[int]string) []byte {
	switch scanner.Peek() {
	case '[':
		out = append(out, '[')
		scanner.Array(func() { out = cutAttributes(rawjson.AppendComma(out), scanner, attributes) })
		return append(out, ']')
	case '{':
		out = append(out, '{')
		scanner.Object(func(key string) {
			out = rawjson.AppendKey(out, key)
			switch key {
			case "root_module", "child_modules", "resources", "change":
				out = cutAttributes(out, scanner, attributes)
			case "values", "before", "after":
				id := len(attributes) + 1
				attributes[id] = scanner.Raw()
				out = append(out, strconv.Itoa(id)...)
			default:
				out = append(out, scanner.Raw()...)
			}
		})
		return append(out, '}')
	}
	return append(out, scanner.Raw()...)
}

func (m *shownModule) addTo(s *State, attributes map[int]string) error {
	for _, shown := range m.Resources {
		r, err := singleResource(m.Address, shown.Mode, shown.Type, shown.Name, shown.Index, Instance{
			Tainted:    shown.Tainted,
			Deposed:    shown.DeposedKey != "",
			Attributes: attributes[shown.AttributesID],
			sensitive:  maskFromMirror(string(shown.SensitiveValues)),
		})
		if err != nil {
			return err
		}
		s.Resources = append(s.Resources, r)
	}
	for _, child := range m.ChildModules {
		if err := child.addTo(s, attributes); err != nil {
			return err
		}
	}
	return nil
}

// decodeShown drops the decoder's message, which may quote a value.
func decodeShown(text []byte, into any) error {
	err := json.Unmarshal(text, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		name := mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:]
		return damaged(fmt.Sprintf("`%s` has the wrong type", name))
	}
	if err != nil {
		return damaged("it is not in the form of `show -json`")
	}
	return nil
}

// singleResource makes a resource of one instance.
func singleResource(
	module string, mode tfjson.ResourceMode, kind, name string, index jsonText, instance Instance,
) (Resource, error) {
	path, moduleOK := parseModule(module)
	var indexOK bool
	instance.Index, indexOK = indexFromJSON(string(index))
	if rawjson.IsEmpty(instance.Attributes) {
		instance.Attributes = "{}"
	}
	if !moduleOK || !indexOK || mode == "" || kind == "" || name == "" || !rawjson.IsObject(instance.Attributes) {
		return Resource{}, damaged("a resource has no valid address or values")
	}
	isData := mode != tfjson.ManagedResourceMode
	return Resource{Module: path, Data: isData, Type: kind, Name: name, Instances: []Instance{instance}}, nil
}
