package state

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	tfjson "github.com/hashicorp/terraform-json"

	"tf-inventory/internal/rawjson"
)

func (d *document) readShown() (*State, error) {
	version := rawjson.Unquote(d.members["format_version"])
	if d.members["planned_values"] != "" {
		var plan shownPlan
		decodingErr := json.Unmarshal(d.text, &plan)
		if err := shownFault(&tfjson.Plan{FormatVersion: version}, decodingErr); err != nil {
			return nil, err
		}
		priorValues := cmp.Or(rawjson.Get(d.members["prior_state"], "values"), "null")
		prior := readValues(rawjson.NewScanner(priorValues))
		if prior.fault != nil {
			return nil, prior.fault
		}
		return plan.read(prior.state, rawjson.Get(d.members["planned_values"], "outputs"))
	}
	// `validate -json` and `providers schema -json` have a format_version too.
	hasOtherMembers := d.v4 != nil || len(d.members) > 2 || len(d.members) == 2 && d.members["terraform_version"] == ""
	if d.members["values"] == "" && hasOtherMembers {
		return nil, notState("it has a `format_version`, but is not what `show -json` prints")
	}
	if err := shownFault(&tfjson.State{FormatVersion: version}, nil); err != nil {
		return nil, err
	}
	if d.shown == nil {
		return &State{}, nil
	}
	return d.shown.state, d.shown.fault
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

var errShownResource = damaged("a resource has no valid address or values")

// singleResource makes a resource of one instance. normalize merges those of the same resource.
func singleResource(
	module string, mode tfjson.ResourceMode, kind, name, index string, instance Instance,
) (Resource, error) {
	path, moduleOK := parseModule(module)
	var indexOK bool
	instance.Index, indexOK = indexFromJSON(index)
	if rawjson.IsEmpty(instance.Attributes) {
		instance.Attributes = "{}"
	}
	if !moduleOK || !indexOK || mode == "" || kind == "" || name == "" || !rawjson.IsObject(instance.Attributes) {
		return Resource{}, errShownResource
	}
	isData := mode != tfjson.ManagedResourceMode
	return Resource{Module: path, Data: isData, Type: kind, Name: name, Instances: []Instance{instance}}, nil
}
