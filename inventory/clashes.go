package inventory

import "slices"

// nameChoice is one of the names that a host could have.
type nameChoice struct {
	name string
	// rank is the place of the name among the host's preferences. A lower one is preferred.
	rank int
}

// nextChoice returns a host's next choice after the one of the given rank.
type nextChoice func(host, afterRank int) (nameChoice, error)

// settleClashes returns the name of each host, given the name that each wants most.
//
// A host keeps the name that it wants if no other host wants it. The others fall back, round by round, to a name
// that no other host has asked for in any round. So a name that two hosts ask for goes to neither, and adding a host
// can take a name from another but can never hand it to a third. The order of the hosts plays no part.
func settleClashes(wanted []nameChoice, reserved []string, next nextChoice) ([]nameChoice, error) {
	const several = -1
	askers := make(map[string]int, len(wanted))
	for _, name := range reserved {
		askers[name] = several
	}
	names := slices.Clone(wanted)
	// keepers holds the hosts that have the name that they wanted, which no fallback can take from them.
	keepers := make([]bool, len(wanted))
	asking := make([]int, len(wanted))
	for host := range asking {
		asking[host] = host
	}
	for round := 0; len(asking) > 0; round++ {
		var losers []int
		for _, host := range asking {
			name := names[host].name
			other, isAsked := askers[name]
			switch {
			case !isAsked:
				askers[name] = host
			case other == several || keepers[other]:
				losers = append(losers, host)
			default:
				askers[name] = several
				losers = append(losers, host, other)
			}
		}
		if round == 0 {
			for host := range keepers {
				keepers[host] = askers[names[host].name] == host
			}
		}
		for _, host := range losers {
			choice, err := next(host, names[host].rank)
			if err != nil {
				return nil, err
			}
			names[host] = choice
		}
		asking = losers
	}
	return names, nil
}
