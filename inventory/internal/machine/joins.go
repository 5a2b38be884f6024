package machine

import (
	"slices"
	"strings"

	"tf-inventory/internal/parallel"
	"tf-inventory/internal/rawjson"
	"tf-inventory/state"
)

// joinIndex holds the joins in use for one state. Building it takes one pass over the joined resources,
// so that the cost stays linear.
type joinIndex map[joinID]*indexedJoin

// joinID tells joins apart that share their hops but start from different attributes.
type joinID struct {
	from *string
	hops *hop
}

type indexedJoin struct {
	from []probe
	// values has one map from keys to values for each hop.
	values []map[string][]finding
}

// maxJoined bounds the values kept for one key, so that machines sharing a key cannot make the work quadratic.
const maxJoined = 64

func (j *join) id() joinID { return joinID{&j.from[0], &j.hops[0]} }

func (k *kind) hasJoin(fact Fact) bool {
	return slices.ContainsFunc(k.joins, func(j join) bool { return j.gives == fact })
}

func (x joinIndex) add(s *state.State, k *kind) {
	for _, j := range k.joins {
		if x[j.id()] != nil {
			continue
		}
		indexed := &indexedJoin{from: compilePaths(j.from)}
		for _, h := range j.hops {
			indexed.values = append(indexed.values, h.index(s))
		}
		if j.byName && len(indexed.values[0]) > 0 {
			indexed.dropSharedKeys(s, k.types)
		}
		x[j.id()] = indexed
	}
}

// dropSharedKeys forgets the keys that several machines have: better no address than another machine's.
func (j *indexedJoin) dropSharedKeys(s *state.State, machineTypes []string) {
	holders := map[string]*state.Instance{}
	for _, name := range machineTypes {
		for _, instance := range instancesOf(s, name) {
			attributes := rawjson.NewIndex(instance.Attributes)
			for _, key := range allTexts(j.from, &attributes) {
				if holder := holders[key]; holder != nil && holder != instance {
					delete(j.values[0], key)
				}
				holders[key] = instance
			}
		}
	}
}

func instancesOf(s *state.State, resourceType string) []*state.Instance {
	var instances []*state.Instance
	name, data := strings.CutPrefix(resourceType, "data.")
	for i := range s.Resources {
		r := &s.Resources[i]
		for j := 0; r.Type == name && r.Data == data && j < len(r.Instances); j++ {
			if !r.Instances[j].Deposed {
				instances = append(instances, &r.Instances[j])
			}
		}
	}
	return instances
}

func (h *hop) index(s *state.State) map[string][]finding {
	keyProbes, valueProbes := compilePaths(h.key), compilePaths(h.value)
	index, claimedBy := map[string][]finding{}, map[string]string{}
	for _, name := range h.types {
		instances := instancesOf(s, name)
		keys, values := make([][]string, len(instances)), make([][]string, len(instances))
		_ = parallel.Each(len(instances), func(i int) error {
			attributes := rawjson.NewIndex(instances[i].Attributes)
			keys[i], values[i] = allTexts(keyProbes, &attributes), allTexts(valueProbes, &attributes)
			return nil
		})
		for i := range instances {
			for _, value := range values[i][:min(len(values[i]), maxJoined)] {
				if claimant := claimedBy[value]; claimant != "" && claimant != name {
					continue
				}
				if h.movable && len(keys[i]) > 0 && value != state.Unknown {
					claimedBy[value] = name
				}
				for _, key := range keys[i] {
					if key = h.fold(key); key != state.Unknown && len(index[key]) < maxJoined {
						index[key] = append(index[key], finding{value, name})
					}
				}
			}
		}
	}
	return index
}

func (h *hop) fold(key string) string {
	if h.anyCase {
		return strings.ToLower(key)
	}
	return key
}

func (x joinIndex) follow(j *join, attributes *rawjson.Index) []finding {
	indexed := x[j.id()]
	if indexed == nil || len(indexed.values[0]) == 0 {
		return nil
	}
	var found []finding
	for _, key := range allTexts(indexed.from, attributes) {
		found = append(found, finding{text: key})
	}
	for i := range j.hops {
		var next []finding
		for _, key := range found {
			if len(next) < maxJoined {
				next = append(next, indexed.values[i][j.hops[i].fold(key.text)]...)
			}
		}
		found = next
	}
	return found
}
