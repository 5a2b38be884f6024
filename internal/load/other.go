package load

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
	"tf-inventory/state"
	"tf-inventory/state/backend"
)

// Other is the inventory as another state or a plan would make it.
type Other struct {
	Inventory *inventory.Inventory
	Location  string
	// Findings say if the other state may not be the present one.
	Findings finding.List
}

// WithState builds the inventory again, with the same rules and another state or a plan in the place of its source.
func (r *Result) WithState(ctx context.Context, location string) (*Other, error) {
	if len(r.Sources) == 0 {
		return nil, errNoState
	}
	source := SourceAt(location, r.Config.Source)
	snapshots, err := read(ctx, r.request, []backend.Source{source}, backend.Options{OnLock: r.Config.OnLock})
	if err != nil {
		return nil, err
	}
	if len(snapshots) != 1 {
		return nil, errors.New("the pattern matches several states\nname one")
	}
	other := snapshots[0]
	if r.Absence != nil && (len(r.Sources) > 1 || !other.State.IsFirstPlan()) {
		return nil, r.Absence
	}
	i, err := sourceOf(r.Sources, other)
	if err != nil {
		return nil, err
	}
	sources := slices.Clone(r.Sources)
	sources[i].State = other.State
	if other.State.Planned != nil {
		sources[i].State = other.State.Planned
	}
	built, err := r.buildFrom(sources)
	if err != nil {
		return nil, fmt.Errorf("with %s: %w", other.Location, err)
	}
	aboutState := findingsAbout(other).Without(finding.NeverApplied)
	return &Other{Inventory: built.Inventory, Location: other.Location, Findings: r.Config.ApplyAllow(aboutState)}, nil
}

// sourceOf returns the place of the source that the other state is a version of.
// A plan has no lineage, so the ids of the resources tell too.
func sourceOf(sources []inventory.Source, other backend.Snapshot) (int, error) {
	if len(sources) == 1 {
		return 0, nil
	}
	inOther := map[string]bool{}
	for identity := range identities(other.State) {
		inOther[identity] = true
	}
	scores := make([]int, len(sources))
	for i, source := range sources {
		for identity := range identities(source.State) {
			if inOther[identity] {
				scores[i]++
			}
		}
		if other.State.Lineage != "" && other.State.Lineage == source.State.Lineage {
			scores[i] += len(inOther) + 1 // The lineage outweighs any number of ids, which providers may reuse.
		}
	}
	best := slices.Max(scores)
	var names []string
	for i, score := range scores {
		if score == best {
			names = append(names, sources[i].Name)
		}
	}
	const hint = "name the state that it should be compared with in --state"
	switch {
	case best == 0:
		return 0, fmt.Errorf("%s shares no machine with any of the sources\n%s", other.Location, hint)
	case len(names) > 1:
		return 0, fmt.Errorf("%s fits the sources %s equally well\n%s", other.Location, strings.Join(names, ", "), hint)
	}
	return slices.Index(scores, best), nil
}

// identities yields the address and id of each managed object.
func identities(s *state.State) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, r := range s.Resources {
			for _, instance := range r.Instances {
				if !r.Data && !yield(r.Address(instance.Index)+rawjson.Get(instance.Attributes, "id")) {
					return
				}
			}
		}
	}
}
