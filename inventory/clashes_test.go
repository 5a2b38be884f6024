package inventory

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"
)

// settle names hosts that each have a list of preferences, which ends in a name of the host's own.
func settle(t *rapid.T, preferences [][]string) map[string]int {
	wanted := make([]nameChoice, len(preferences))
	for host, list := range preferences {
		wanted[host] = nameChoice{name: list[0]}
	}
	names, err := settleClashes(wanted, []string{"a"}, func(host, afterRank int) (nameChoice, error) {
		if rank := afterRank + 1; rank < len(preferences[host]) {
			return nameChoice{preferences[host][rank], rank}, nil
		}
		return nameChoice{fmt.Sprint("own-", host), afterRank + 1}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	owners := map[string]int{}
	for host, choice := range names {
		owners[choice.name] = host
	}
	if _, isTaken := owners["a"]; isTaken || len(owners) != len(preferences) {
		t.Fatalf("%v gives %v", preferences, names)
	}
	return owners
}

func TestANewHostPassesNoNameOn(t *testing.T) {
	name := rapid.SampledFrom([]string{"a", "b", "c", "d", "e", "f", "g", "h"})
	fleets := rapid.SliceOfN(rapid.SliceOfN(name, 1, 4), 2, 7)
	rapid.Check(t, func(t *rapid.T) {
		fleet := fleets.Draw(t, "preferences")
		newcomer := len(fleet) - 1
		before := settle(t, fleet[:newcomer])
		for name, host := range settle(t, fleet) {
			if owner, existed := before[name]; existed && owner != host && host != newcomer {
				t.Fatalf("%s passed from host %d to host %d", name, owner, host)
			}
		}
	})
}
