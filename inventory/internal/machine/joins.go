package machine

import (
	"slices"
	"strings"

	"tf-inventory/internal/parallel"
	"tf-inventory/internal/rawjson"
	"tf-inventory/state"
)

// joinIndex holds, for the first hop of each join in use, the compiled join. Building it takes one pass over the
// joined resources, so that the cost stays linear.
type joinIndex map[joinID]*indexedJoin

// joinID tells joins apart that share their hops but start from different attributes.
type joinID struct {
	from *string
	hops *hop
}

type indexedJoin struct {
	from []probe
	// values has one map from keys to values for each hop.
	values []map[string][]string
}

// maxJoined bounds the values kept for one key, so that machines sharing a key cannot make the work quadratic.
const maxJoined = 64

func (j *join) id() joinID { return joinID{&j.from[0], &j.hops[0]} }

func (j *join) describe() string { return j.hops[len(j.hops)-1].types[0] }

func (k *kind) hasJoin(fact Fact) bool {
	return slices.ContainsFunc(k.joins, func(j join) bool { return j.gives == fact })
}

func (x joinIndex) add(s *state.State, joins []join) {
	for _, j := range joins {
		if x[j.id()] != nil {
			continue
		}
		indexed := &indexedJoin{from: compilePaths(j.from)}
		for _, h := range j.hops {
			indexed.values = append(indexed.values, h.index(s))
		}
		x[j.id()] = indexed
	}
}

func (h *hop) index(s *state.State) map[string][]string {
	var instances []*state.Instance
	for _, name := range h.types {
		name, data := strings.CutPrefix(name, "data.")
		for _, r := range s.Resources {
			for i := 0; r.Type == name && r.Data == data && i < len(r.Instances); i++ {
				if !r.Instances[i].Deposed {
					instances = append(instances, &r.Instances[i])
				}
			}
		}
	}
	keyProbes, valueProbes := compilePaths(h.key), compilePaths(h.value)
	keys, values := make([][]string, len(instances)), make([][]string, len(instances))
	_ = parallel.Each(len(instances), func(i int) error {
		attributes := rawjson.NewIndex(instances[i].Attributes)
		keys[i], values[i] = allTexts(keyProbes, &attributes), allTexts(valueProbes, &attributes)
		return nil
	})
	index := make(map[string][]string, len(instances))
	for i := range instances {
		for _, key := range keys[i] {
			if key = h.fold(key); key != state.Unknown && len(index[key]) < maxJoined {
				index[key] = append(index[key], values[i]...)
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

func (x joinIndex) follow(j *join, attributes *rawjson.Index) []string {
	indexed := x[j.id()]
	if indexed == nil || len(indexed.values[0]) == 0 {
		return nil
	}
	keys := allTexts(indexed.from, attributes)
	for i := range j.hops {
		var next []string
		for _, key := range keys {
			next = append(next, indexed.values[i][j.hops[i].fold(key)]...)
		}
		keys = next
	}
	return keys
}
