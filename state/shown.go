package state

import (
	"encoding/json"
	"errors"
	"fmt"

	tfjson "github.com/hashicorp/terraform-json"

	"tf-inventory/internal/rawjson"
)

// These are terraform-json's types for `show -json`, with the values shadowed so that they stay JSON text.
type (
	shownState struct {
		Values struct {
			Outputs    json.RawMessage `json:"outputs"`
			RootModule shownModule     `json:"root_module"`
		} `json:"values"`
	}
	shownModule struct {
		Address      string          `json:"address"`
		Resources    []shownResource `json:"resources"`
		ChildModules []shownModule   `json:"child_modules"`
	}
	shownResource struct {
		tfjson.StateResource
		Index  json.RawMessage `json:"index"`
		Values json.RawMessage `json:"values"`
	}
)

func (d *document) readShown() (*State, error) {
	version := rawjson.Unquote(d.members["format_version"])
	if d.members["planned_values"] != "" {
		var plan shownPlan
		decodingErr := json.Unmarshal(d.text, &plan)
		if err := shownFault(&tfjson.Plan{FormatVersion: version}, decodingErr); err != nil {
			return nil, err
		}
		return plan.read(rawjson.Get(d.members["planned_values"], "outputs"))
	}
	// `validate -json` and `providers schema -json` have a format_version too.
	hasOtherMembers := d.v4 != nil || len(d.members) > 2 || len(d.members) == 2 && d.members["terraform_version"] == ""
	if d.members["values"] == "" && hasOtherMembers {
		return nil, notState("it has a `format_version`, but is not what `show -json` prints")
	}
	var shown shownState
	decodingErr := json.Unmarshal(d.text, &shown)
	if err := shownFault(&tfjson.State{FormatVersion: version}, decodingErr); err != nil {
		return nil, err
	}
	return shown.read()
}

// shownFault words the faults of decoding. The decoder's own message may quote a value.
func shownFault(format interface{ Validate() error }, decoding error) error {
	var wrongType *json.UnmarshalTypeError
	switch {
	case format.Validate() != nil:
		return errors.New("this version of the `show -json` format is not supported\n" +
			"use the output of `terraform state pull` instead")
	case errors.As(decoding, &wrongType):
		return damaged(fmt.Sprintf("`%s` has the wrong type", wrongType.Field))
	case decoding != nil:
		return damaged("it is not in the form of `show -json`")
	}
	return nil
}

func (shown *shownState) read() (*State, error) {
	s := &State{Outputs: readOutputs(string(shown.Values.Outputs))}
	return s, shown.Values.RootModule.addTo(s)
}

func (m *shownModule) addTo(s *State) error {
	for _, shown := range m.Resources {
		r, err := singleResource(m.Address, shown.Mode, shown.Type, shown.Name, shown.Index, Instance{
			Tainted: shown.Tainted, Deposed: shown.DeposedKey != "",
			Attributes: string(shown.Values), sensitive: maskFromMirror(string(shown.SensitiveValues)),
		})
		if err != nil {
			return err
		}
		s.Resources = append(s.Resources, r)
	}
	for _, child := range m.ChildModules {
		if err := child.addTo(s); err != nil {
			return err
		}
	}
	return nil
}

// singleResource makes a resource of one instance. normalize merges those of the same resource.
func singleResource(
	module string, mode tfjson.ResourceMode, kind, name string, index json.RawMessage, instance Instance,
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
