package state

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/samber/lo"
)

// Plan is what an apply will do, object by object.
type Plan struct {
	// Time is when the plan was made. It is zero before Terraform 1.5.
	Time  time.Time
	Steps []Step
	// Drift has the objects that the state had otherwise than the cloud, each as the state had it. One that Deletes
	// was gone already.
	Drift []Step
	// OutputsBefore are the outputs that the plan changes, as they were. Value is "" for one that did not exist.
	// A plan's prior state will not do: it has the new value wherever that is known.
	OutputsBefore []Output
}

// Step is what happens to one object. A replacement Creates, and also Deletes or Forgets.
type Step struct {
	// Before is a resource with the one object as it was. Its attributes are {} if there was none.
	Before Resource
	// PreviousAddress is where the state has an object that the plan moves, or "".
	PreviousAddress                                      string
	Creates, Deletes, Forgets, Updates, Imports, Rereads bool
	// After is the planned attributes, with rawjson.Unknown for the parts that only the apply will tell.
	After string
	// ForcedBy has the paths of the attributes that cannot change in place, and so call for the replacement.
	ForcedBy [][]string
}

// Object returns the object as it was.
func (s *Step) Object() *Instance { return &s.Before.Instances[0] }

// Address returns the object's address after the apply.
func (s *Step) Address() string { return s.Before.Address(s.Object().Index) }

func (p *shownPlan) steps() (*Plan, error) {
	plan := &Plan{}
	plan.Time, _ = time.Parse(time.RFC3339, p.Timestamp)
	for name, change := range p.OutputChanges {
		before := Output{Name: name, Sensitive: maskFromMirror(string(change.BeforeSensitive)) != nil}
		if change.Before != "null" {
			before.Value = string(change.Before)
		}
		plan.OutputsBefore = append(plan.OutputsBefore, before)
	}
	var errs [2]error
	plan.Steps, errs[0] = readSteps(p.ResourceChanges)
	plan.Drift, errs[1] = readSteps(p.ResourceDrift)
	return plan, cmp.Or(errs[:]...)
}

func readSteps(changes []shownResourceChange) ([]Step, error) {
	steps := make([]Step, len(changes))
	for i, c := range changes {
		before, err := singleResource(c.ModuleAddress, c.Mode, c.Type, c.Name, c.Index, Instance{
			Deposed:    c.DeposedKey != "",
			Attributes: string(c.Change.Before),
			sensitive:  maskFromMirror(string(c.Change.BeforeSensitive)),
		})
		if err != nil {
			return nil, err
		}
		does := func(action tfjson.Action) bool { return slices.Contains(c.Change.Actions, action) }
		steps[i] = Step{
			Before: before, PreviousAddress: c.PreviousAddress,
			Creates: does(tfjson.ActionCreate), Deletes: does(tfjson.ActionDelete), Forgets: does(tfjson.ActionForget),
			Updates: does(tfjson.ActionUpdate), Imports: c.Change.Importing != nil, Rereads: does(tfjson.ActionRead),
		}
		if !c.Change.Actions.NoOp() {
			steps[i].After = c.Change.after()
		}
		for _, path := range c.Change.ReplacePaths {
			keys, _ := path.([]any)
			steps[i].ForcedBy = append(steps[i].ForcedBy, lo.Map(keys, func(key any, _ int) string {
				return fmt.Sprint(key)
			}))
		}
	}
	return steps, nil
}

// AsRecorded returns the state that a plan started from, before its refresh. Moved objects have their new addresses.
func (s *State) AsRecorded() *State {
	recorded := &State{Outputs: s.recordedOutputs()}
	hasDrifted := map[string]bool{}
	for _, drift := range s.Plan.Drift {
		if !drift.Object().Deposed && !hasDrifted[drift.Address()] {
			hasDrifted[drift.Address()] = true
			drift.Before.Instances = slices.Clone(drift.Before.Instances)
			recorded.Resources = append(recorded.Resources, drift.Before)
		}
	}
	for _, r := range s.Resources {
		r.Instances = slices.DeleteFunc(slices.Clone(r.Instances), func(i Instance) bool {
			return len(hasDrifted) > 0 && !i.Deposed && hasDrifted[r.Address(i.Index)]
		})
		recorded.Resources = append(recorded.Resources, r)
	}
	_ = recorded.normalize() // No address is there twice.
	return recorded
}

func (s *State) recordedOutputs() []Output {
	outputs := slices.Clone(s.Plan.OutputsBefore)
	for _, output := range s.Outputs {
		i := slices.IndexFunc(outputs, func(o Output) bool { return o.Name == output.Name })
		if i < 0 {
			outputs = append(outputs, output)
		} else if output.Sensitive {
			outputs[i].Sensitive = true
		}
	}
	return outputs
}

// shareMarks gives each copy of an earlier object in a plan the sensitive marks of all its copies. The prior state, the
// drift and the step each have marks of their own, and a value is a secret if any of them says so.
func (p *Plan) shareMarks(prior []Resource) {
	copies := map[string][]*Instance{}
	for _, r := range prior {
		address := r.Address(r.Instances[0].Index)
		copies[address] = append(copies[address], &r.Instances[0])
	}
	for _, step := range slices.Concat(p.Steps, p.Drift) {
		copies[step.Address()] = append(copies[step.Address()], step.Object())
	}
	for _, instances := range copies {
		var all *mask
		for _, instance := range instances {
			all = all.with(instance.sensitive)
		}
		for _, instance := range instances {
			instance.sensitive = all
		}
	}
}

// Deposed returns a state that has only the deposed objects, as current ones. Several may have one address.
func (s *State) Deposed() *State {
	deposed := &State{}
	for _, r := range s.Resources {
		var old []Instance
		for _, instance := range r.Instances {
			if instance.Deposed {
				instance.Deposed = false
				old = append(old, instance)
			}
		}
		if r.Instances = old; len(old) > 0 {
			deposed.Resources = append(deposed.Resources, r)
		}
	}
	return deposed
}

// IsFirstPlan reports whether the document is a plan that was made when nothing had been applied.
func (s *State) IsFirstPlan() bool {
	if s.Plan == nil {
		return false
	}
	isImported := map[string]bool{}
	for _, step := range s.Plan.Steps {
		isImported[step.Address()] = step.Imports
	}
	for _, r := range s.Resources {
		wasInState := func(i Instance) bool { return !isImported[r.Address(i.Index)] }
		if !r.Data && slices.ContainsFunc(r.Instances, wasInState) {
			return false
		}
	}
	return len(s.Plan.Drift) == 0
}
