package state

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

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
	shownPlan struct {
		PriorState      shownState    `json:"prior_state"`
		ResourceChanges []shownChange `json:"resource_changes"`
		Errored         bool          `json:"errored"`
	}
	shownChange struct {
		tfjson.ResourceChange
		Index  json.RawMessage `json:"index"`
		Change struct {
			Actions        tfjson.Actions  `json:"actions"`
			After          json.RawMessage `json:"after"`
			AfterUnknown   json.RawMessage `json:"after_unknown"`
			AfterSensitive json.RawMessage `json:"after_sensitive"`
		} `json:"change"`
	}
)

func (d *document) readShown() (*State, error) {
	version := rawjson.Unquote(d.members["format_version"])
	if d.members["planned_values"] != "" {
		var plan shownPlan
		if err := shownFault(&tfjson.Plan{FormatVersion: version}, json.Unmarshal(d.text, &plan)); err != nil {
			return nil, err
		}
		return plan.read(rawjson.Get(d.members["planned_values"], "outputs"))
	}
	// `validate -json` and `providers schema -json` have a format_version too.
	if d.members["values"] == "" && (d.v4 != nil || len(d.members) > 2 || len(d.members) == 2 && d.members["terraform_version"] == "") {
		return nil, notState("it has a `format_version`, but is not what `show -json` prints")
	}
	var shown shownState
	if err := shownFault(&tfjson.State{FormatVersion: version}, json.Unmarshal(d.text, &shown)); err != nil {
		return nil, err
	}
	return shown.read()
}

// shownFault words the faults of decoding. The decoder's own message may quote a value.
func shownFault(format interface{ Validate() error }, decoding error) error {
	if format.Validate() != nil {
		return errors.New("this version of the `show -json` format is not supported\nuse the output of `terraform state pull` instead")
	}
	if wrongType := (*json.UnmarshalTypeError)(nil); errors.As(decoding, &wrongType) {
		return damaged(fmt.Sprintf("`%s` has the wrong type", wrongType.Field))
	} else if decoding != nil {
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

func singleResource(module string, mode tfjson.ResourceMode, kind, name string, index json.RawMessage, instance Instance) (Resource, error) {
	path, moduleOK := parseModule(module)
	var indexOK bool
	instance.Index, indexOK = indexFromJSON(string(index))
	if rawjson.IsEmpty(instance.Attributes) {
		instance.Attributes = "{}"
	}
	if !moduleOK || !indexOK || mode == "" || kind == "" || name == "" || !rawjson.IsObject(instance.Attributes) {
		return Resource{}, damaged("a resource has no valid address or values")
	}
	return Resource{Module: path, Data: mode != tfjson.ManagedResourceMode, Type: kind, Name: name, Instances: []Instance{instance}}, nil
}

// read lays the changes over the prior state. planned_values would not do: it leaves out what a targeted or
// refresh-only plan does not touch, and does not tell an unknown value from an absent one.
func (p *shownPlan) read(plannedOutputs string) (*State, error) {
	if p.Errored {
		return nil, errors.New("the plan is incomplete, because planning failed\nmend the error that `terraform plan` shows, and plan again")
	}
	prior, err := p.PriorState.read()
	if err != nil {
		return nil, err
	}
	planned := &State{Outputs: readOutputs(plannedOutputs)}
	for i := range planned.Outputs {
		planned.Outputs[i].Value = cmp.Or(planned.Outputs[i].Value, rawjson.Quote(Unknown))
	}
	changed := map[string]bool{}
	for _, c := range p.ResourceChanges {
		if c.DeposedKey != "" {
			continue
		}
		r, err := singleResource(c.ModuleAddress, c.Mode, c.Type, c.Name, c.Index, Instance{
			Attributes: string(appendWithUnknowns(nil, string(c.Change.After), string(c.Change.AfterUnknown))),
			sensitive:  maskFromMirror(string(c.Change.AfterSensitive)),
		})
		if err != nil {
			return nil, err
		}
		changed[r.Address(r.Instances[0].Index)], changed[c.PreviousAddress] = true, true
		if actions := c.Change.Actions; !actions.Delete() && !actions.Forget() {
			planned.Resources = append(planned.Resources, r)
		}
	}
	for _, r := range prior.Resources {
		if !changed[r.Address(r.Instances[0].Index)] {
			r.Instances = slices.Clone(r.Instances)
			planned.Resources = append(planned.Resources, r)
		}
	}
	prior.Planned = planned
	return prior, planned.normalize()
}

// appendWithUnknowns appends value with Unknown wherever its mirror image, unknown, holds true.
func appendWithUnknowns(out []byte, value, unknown string) []byte {
	switch {
	case unknown == "true":
		return rawjson.AppendString(out, Unknown)
	case rawjson.IsObject(value) && rawjson.IsObject(unknown):
		out = append(out, '{')
		marks := map[string]string{}
		for key, mark := range rawjson.Members(unknown) {
			marks[key] = mark
		}
		for key, member := range rawjson.Members(value) {
			out = appendWithUnknowns(rawjson.AppendKey(out, key), member, marks[key])
			delete(marks, key)
		}
		for key := range rawjson.Members(unknown) {
			if marks[key] == "true" {
				out = rawjson.AppendString(rawjson.AppendKey(out, key), Unknown)
			}
		}
		return append(out, '}')
	case rawjson.IsArray(value) && rawjson.IsArray(unknown):
		out = append(out, '[')
		marks := slices.Collect(rawjson.Elements(unknown))
		for element := range rawjson.Elements(value) {
			mark := ""
			if len(marks) > 0 {
				mark, marks = marks[0], marks[1:]
			}
			out = appendWithUnknowns(rawjson.AppendComma(out), element, mark)
		}
		return append(out, ']')
	}
	return append(out, value...)
}
