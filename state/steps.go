package state

import (
	"cmp"
	"slices"
	"time"

	tfjson "github.com/hashicorp/terraform-json"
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
	// HasCause is set when a changed attribute forces the replacement, as opposed to -replace or a taint.
	HasCause bool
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
			HasCause: len(c.Change.ReplacePaths) > 0,
		}
		if !c.Change.Actions.NoOp() {
			steps[i].After = c.Change.after()
		}
	}
	return steps, nil
}

// AsRecorded returns the state that a plan started from, before its refresh. Moved objects have their new addresses.
func (s *State) AsRecorded() *State {
	recorded := &State{}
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
	recorded.Outputs = slices.Clone(s.Plan.OutputsBefore)
	for _, output := range s.Outputs {
		i := slices.IndexFunc(recorded.Outputs, func(o Output) bool { return o.Name == output.Name })
		if i < 0 {
			recorded.Outputs = append(recorded.Outputs, output)
		} else if output.Sensitive {
			recorded.Outputs[i].Sensitive = true
		}
	}
	_ = recorded.normalize() // No address is there twice.
	return recorded
}

// Deposed returns a copy of the state in which each resource that has deposed objects has only those, as current
// ones. It returns nil if there are none.
func (s *State) Deposed() *State {
	var deposed *State
	for i, r := range s.Resources {
		var old []Instance
		for _, instance := range r.Instances {
			if instance.Deposed {
				instance.Deposed = false
				old = append(old, instance)
			}
		}
		if len(old) == 0 {
			continue
		}
		if deposed == nil {
			deposed = &State{Resources: slices.Clone(s.Resources), Outputs: s.Outputs}
		}
		deposed.Resources[i].Instances = old
	}
	return deposed
}
