package change

import (
	"slices"
	"time"

	"github.com/samber/lo"

	"tf-inventory/internal/secret"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

// Baseline is what a plan or an earlier state knows: the objects that were there, and the steps that were to follow.
type Baseline struct {
	// Location names the file in messages.
	Location string
	// File is the plan or the earlier state.
	File *state.State
	// Views are the three states that hold what was there: as the state recorded it, as a plan's refresh found it, and
	// the deposed objects. The last two may be empty.
	Views [3]*state.State

	catalog *machine.Catalog
	earlier []*earlier
	// byAddress has no members. byIdentity has no objects that lack an id.
	byAddress  map[string]*earlier
	byIdentity map[string][]*earlier
	// hadMembers has the addresses of the groups whose members the file lists.
	hadMembers map[string]bool
	// steps are those for current objects, by their addresses after the apply.
	steps map[string]*state.Step
	// planned has the machines that the plan creates, by address.
	planned map[string]*machine.Machine
	// hidesDrift is set if the plan may be one of -destroy. That has what its refresh found, but not what it replaced.
	hidesDrift bool
	// lastCreation is when the youngest of the earlier machines was created, or zero.
	lastCreation time.Time
	// stated has the addresses of the resources in the state that the file belongs to, or is nil.
	stated map[string]bool
}

// earlier is an object that was there. Its address is the one that it has after a plan's moves.
type earlier struct {
	*object
	// refreshed is the object as a plan's refresh found it, or else the object itself.
	refreshed *object
	// step is never nil. Without a step in the plan, it does nothing.
	step *state.Step
	// hasVanished is set if the state had the object, but the refresh did not find it.
	hasVanished bool
	// wasUnrecorded is set for a member that the refresh found, but the state did not have.
	wasUnrecorded bool
	isDeposed     bool
}

var noStep = &state.Step{}

// NewBaseline reads a plan or an earlier state.
func NewBaseline(location string, file *state.State, catalog *machine.Catalog) *Baseline {
	b := &Baseline{
		Location: location, File: file, Views: [3]*state.State{file, {}, file.Deposed()}, catalog: catalog,
		byAddress: map[string]*earlier{}, byIdentity: map[string][]*earlier{}, hadMembers: map[string]bool{},
		steps: map[string]*state.Step{}, planned: map[string]*machine.Machine{},
	}
	if b.IsPlan() {
		b.readPlan()
	}
	for _, o := range b.objectsOf(b.Views[0]) {
		b.add(o)
	}
	if b.IsPlan() && len(file.Plan.Drift) > 0 {
		b.addRefreshed()
	}
	for _, o := range b.objectsOf(b.Views[2]) {
		b.earlier = append(b.earlier, &earlier{object: o, refreshed: o, step: noStep, isDeposed: true})
	}
	return b
}

// IsPlan is false for an earlier state.
func (b *Baseline) IsPlan() bool { return b.File.Plan != nil }

// BelongsTo notes the state, as it was read, that the file explains. The resources that a cloud's folder adds to it
// later are none of the file's business.
func (b *Baseline) BelongsTo(s *state.State) {
	b.stated = map[string]bool{}
	for i := range s.Resources {
		b.stated[s.Resources[i].Address(state.Index{})] = true
	}
}

// Machines returns the machines of any state, for [Baseline.Compare].
func (b *Baseline) Machines(s *state.State) []*machine.Machine {
	return lo.ToSlicePtr(b.catalog.Find(s, secret.Selection{All: true}))
}

func (b *Baseline) objectsOf(s *state.State) []*object { return objectsOf(s, b.Machines(s)) }

func (b *Baseline) readPlan() {
	b.Views[0] = b.File.AsRecorded()
	for i := range b.File.Plan.Steps {
		if step := &b.File.Plan.Steps[i]; !step.Object().Deposed {
			b.steps[step.Address()] = step
		}
	}
	stays := func(step state.Step) bool {
		return !step.Before.Data && (step.Creates || !step.Deletes && !step.Forgets)
	}
	b.hidesDrift = len(b.steps) > 0 && len(b.File.Plan.Drift) == 0 && !slices.ContainsFunc(b.File.Plan.Steps, stays)
	if !slices.ContainsFunc(b.File.Plan.Steps, func(step state.Step) bool { return step.Creates }) {
		return
	}
	for _, m := range b.Machines(b.File.Planned) {
		if m.Member == "" {
			b.planned[m.Resource.Address(m.Instance.Index)] = m
		}
	}
}

func (b *Baseline) stepAt(address string) *state.Step {
	if step := b.steps[address]; step != nil {
		return step
	}
	return noStep
}

func (b *Baseline) add(o *object) *earlier {
	e := &earlier{object: o, refreshed: o, step: b.stepAt(o.address)}
	b.earlier = append(b.earlier, e)
	if o.Member == "" {
		b.byAddress[o.address] = e
	} else {
		b.hadMembers[o.address] = true
	}
	if o.machine != nil && o.machine.CreationTime().After(b.lastCreation) {
		b.lastCreation = o.machine.CreationTime()
	}
	b.index(e, o.identity)
	return e
}

func (b *Baseline) index(e *earlier, identity string) {
	if identity != "" {
		b.byIdentity[identity] = append(b.byIdentity[identity], e)
	}
}

// addRefreshed notes how the cloud differed from the state when the plan was made.
func (b *Baseline) addRefreshed() {
	b.Views[1] = b.File
	for _, e := range b.earlier {
		e.hasVanished = true
	}
	for _, o := range b.objectsOf(b.File) {
		e := b.byAddress[o.address]
		if o.Member != "" {
			e, _ = lo.Find(b.byIdentity[o.identity], func(e *earlier) bool { return e.address == o.address })
		}
		if e == nil {
			b.add(o).wasUnrecorded = true
			continue
		}
		e.refreshed, e.hasVanished = o, false
		if o.identity != e.identity {
			b.index(e, o.identity)
		}
	}
}

func (e *earlier) has(identity string) bool {
	return identity == e.identity || identity == e.refreshed.identity
}

// isReplaced reports whether the plan puts another object at this one's address.
func (e *earlier) isReplaced() bool { return e.step.Creates && !e.resource.Data }
