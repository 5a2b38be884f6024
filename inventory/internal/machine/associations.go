package machine

import (
	"slices"
	"strings"
	"sync"

	"tf-inventory/internal/secret"
	"tf-inventory/state"
)

// associations finds the addresses that one state attaches to the machines of another. Only a resource whose job is
// to attach counts there. The address's own resource merely names the machine that had it at its last refresh.
type associations struct {
	// all has the resources of every state.
	all   func() *state.State
	joins joinIndex
}

func newAssociations(states []*state.State) *associations {
	return &associations{joins: joinIndex{}, all: sync.OnceValue(func() *state.State {
		all := &state.State{}
		for _, s := range states {
			all.Resources = append(all.Resources, s.Resources...)
		}
		return all
	})}
}

// indexFor returns an index that has those of a kind's joins that may reach into another state. It is nil for nil.
func (a *associations) indexFor(k *kind) joinIndex {
	if a == nil {
		return nil
	}
	for i := range k.joins {
		// An exclusive join goes by a name, which another project may have too.
		join := &k.joins[i]
		if !join.Wins || join.Exclusive || a.joins[join] != nil {
			continue
		}
		narrowed := *join
		narrowed.Hops = slices.Clone(join.Hops)
		narrowed.Hops[0].Types = slices.DeleteFunc(slices.Clone(join.Hops[0].Types), func(name string) bool {
			return !strings.Contains(name, "_associat")
		})
		a.joins[join] = sync.OnceValue(func() *indexedJoin {
			return indexJoin(a.all(), &narrowed, nil, secret.Selection{})
		})
	}
	return a.joins
}
