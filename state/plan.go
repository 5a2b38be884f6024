package state

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"tf-inventory/internal/rawjson"
)

// These are terraform-json's types for a plan. As in shown.go, values stay JSON text.
type (
	shownPlan struct {
		ResourceChanges []shownResourceChange  `json:"resource_changes"`
		ResourceDrift   []shownResourceChange  `json:"resource_drift"`
		Timestamp       string                 `json:"timestamp"`
		OutputChanges   map[string]shownChange `json:"output_changes"`
		Errored         bool                   `json:"errored"`
	}
	shownResourceChange struct {
		tfjson.ResourceChange
		Index  jsonText    `json:"index"`
		Change shownChange `json:"change"`
	}
	shownChange struct {
		tfjson.Change
		Before          jsonText `json:"before"`
		After           jsonText `json:"after"`
		AfterUnknown    jsonText `json:"after_unknown"`
		BeforeSensitive jsonText `json:"before_sensitive"`
		AfterSensitive  jsonText `json:"after_sensitive"`
	}
)

// after returns the planned value, with rawjson.Unknown for the parts that only the apply will tell.
func (c *shownChange) after() string {
	return string(appendWithUnknowns(nil, string(c.After), string(c.AfterUnknown)))
}

// readPlan lays the changes over the prior state. planned_values would not do: it leaves out what a targeted or
// refresh-only plan does not touch, and does not tell an unknown value from an absent one.
func (d *document) readPlan(version string) (*State, error) {
	if (&tfjson.Plan{FormatVersion: version}).Validate() != nil {
		return nil, errShownVersion
	}
	plan, err := d.decodePlan()
	if err != nil {
		return nil, err
	}
	if plan.Errored {
		return nil, errors.New("the plan is incomplete, because planning failed\n" +
			"mend the error that `terraform plan` shows, and plan again")
	}
	prior, err := readValues(rawjson.Get(d.members["prior_state"], "values"))
	if err != nil {
		return nil, err
	}
	resources, err := plan.resourcesAfter(prior.Resources)
	if err != nil {
		return nil, err
	}
	plannedOutputs := readOutputs(rawjson.Get(d.members["planned_values"], "outputs"))
	prior.Planned = &State{Resources: resources, Outputs: plan.outputsAfter(prior.Outputs, plannedOutputs)}
	if prior.Plan, err = plan.steps(); err != nil {
		return nil, err
	}
	prior.Plan.shareMarks(prior.Resources)
	return prior, prior.Planned.normalize()
}

// decodePlan keeps the attributes and the members that it does not need away from encoding/json, which is slow.
func (d *document) decodePlan() (*shownPlan, error) {
	attributes := map[int]string{}
	rest := []byte{'{'}
	for _, name := range []string{"resource_changes", "resource_drift"} {
		list := rawjson.NewScanner(cmp.Or(d.members[name], "null"))
		rest = cutAttributes(rawjson.AppendKey(rest, name), list, attributes)
	}
	for _, name := range []string{"timestamp", "output_changes", "errored"} {
		rest = rawjson.AppendMember(rest, name, cmp.Or(d.members[name], "null"))
	}
	var plan shownPlan
	if err := decodeShown(append(rest, '}'), &plan); err != nil {
		return nil, err
	}
	putBack := func(number *jsonText) {
		id, _ := strconv.Atoi(string(*number))
		*number = jsonText(attributes[id])
	}
	for _, changes := range [][]shownResourceChange{plan.ResourceChanges, plan.ResourceDrift} {
		for i := range changes {
			putBack(&changes[i].Change.Before)
			putBack(&changes[i].Change.After)
		}
	}
	return &plan, nil
}

// resourcesAfter takes prior resources of one instance each, since a targeted plan may change only some of them.
func (p *shownPlan) resourcesAfter(prior []Resource) ([]Resource, error) {
	var resources []Resource
	changed := map[string]bool{}
	for _, c := range p.ResourceChanges {
		if c.DeposedKey != "" {
			continue
		}
		instance := Instance{Attributes: c.Change.after(), sensitive: maskFromMirror(string(c.Change.AfterSensitive))}
		r, err := singleResource(c.ModuleAddress, c.Mode, c.Type, c.Name, c.Index, instance)
		if err != nil {
			return nil, err
		}
		changed[r.Address(r.Instances[0].Index)] = true
		changed[c.PreviousAddress] = true
		if !c.Change.Actions.Delete() && !c.Change.Actions.Forget() {
			resources = append(resources, r)
		}
	}
	for _, r := range prior {
		if !changed[r.Address(r.Instances[0].Index)] {
			r.Instances = slices.Clone(r.Instances)
			resources = append(resources, r)
		}
	}
	return resources, nil
}

// outputsAfter keeps the outputs that a targeted plan does not mention.
func (p *shownPlan) outputsAfter(prior, planned []Output) []Output {
	outputs := map[string]Output{}
	for _, output := range prior {
		outputs[output.Name] = output
	}
	for _, output := range planned {
		output.Value = cmp.Or(output.Value, rawjson.Quote(rawjson.Unknown))
		outputs[output.Name] = output
	}
	// planned_values has no value for an output that is known only in part, but its change has.
	for name, change := range p.OutputChanges {
		if change.Actions.Delete() {
			delete(outputs, name)
			continue
		}
		outputs[name] = Output{
			Name:      name,
			Value:     cmp.Or(change.after(), outputs[name].Value),
			Sensitive: outputs[name].Sensitive || maskFromMirror(string(change.AfterSensitive)) != nil,
		}
	}
	return slices.Collect(maps.Values(outputs))
}

// appendWithUnknowns appends value with rawjson.Unknown wherever its mirror image, unknown, holds true.
func appendWithUnknowns(out []byte, value, unknown string) []byte {
	switch {
	case !strings.Contains(unknown, "true"):
	case unknown == "true":
		return rawjson.AppendString(out, rawjson.Unknown)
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
				out = rawjson.AppendString(rawjson.AppendKey(out, key), rawjson.Unknown)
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
