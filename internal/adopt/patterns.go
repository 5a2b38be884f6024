package adopt

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"

	"tf-inventory/internal/ansible/static"
)

// patterns writes lists of hosts as Ansible's host patterns, from the groups that are already described.
type patterns struct {
	*adoption
	// groupsOf has the groups that list each host, and bySignature has a group of the old inventory for each set.
	groupsOf    map[string][]*knownGroup
	bySignature map[uint64]*knownGroup
}

type knownGroup struct {
	name  string
	hosts []string
	// places has the position of each host.
	places    map[string]int
	signature uint64
	// rank is smaller for a group that a person would sooner name.
	rank int
}

const ownGroup = "own"

// ranks orders the kinds of group that a pattern may use. Zones and statuses change by themselves, so they are absent.
var ranks = []string{ownGroup, "resource", "module", "labels", "tags"}

func newPatterns(a *adoption) *patterns {
	return &patterns{adoption: a, groupsOf: map[string][]*knownGroup{}, bySignature: map[uint64]*knownGroup{}}
}

// signatureOf is the same for the same hosts in any order. That of a set without a part of it is the difference of
// the two signatures, which finds "the rest of a group" in one look-up.
func signatureOf(hosts []string) uint64 {
	var sum uint64
	for _, name := range hosts {
		hash := fnv.New64a()
		_, _ = hash.Write([]byte(name))
		// Names that differ in their last letter have hashes that differ by small multiples, so the bits are mixed.
		mixed := hash.Sum64()
		sum += (mixed ^ mixed>>29) * (mixed | 1)
	}
	return sum
}

func (p *patterns) add(name string, hosts []string, kind string) {
	g := &knownGroup{
		name:      name,
		hosts:     hosts,
		places:    map[string]int{},
		signature: signatureOf(hosts),
		rank:      slices.Index(ranks, kind),
	}
	// In a pattern, a host's name means the host, and the hosts of a group with children are more than its own.
	if old := p.old.Group(name); g.rank < 0 || old != nil && (len(old.Children) > 0 || p.old.HasHost(name)) {
		return
	}
	for place, host := range hosts {
		g.places[host] = place
		groups := p.groupsOf[host]
		after := slices.IndexFunc(groups, func(other *knownGroup) bool { return other.rank > g.rank })
		if after < 0 {
			after = len(groups)
		}
		p.groupsOf[host] = slices.Insert(groups, after, g)
	}
	if kind == ownGroup {
		p.bySignature[g.signature] = cmp.Or(p.bySignature[g.signature], g)
	}
}

func (p *patterns) addOld(g *static.Group) { p.add(g.Name, g.Hosts, ownGroup) }

// partOfAnother returns a pattern for hosts that are the first of a group, or its rest.
func (p *patterns) partOfAnother(hosts []string) (string, bool) {
	signature := signatureOf(hosts)
	// The narrowest group is the likeliest to be the one that was meant.
	candidates := slices.Clone(p.groupsOf[hosts[0]])
	slices.SortStableFunc(candidates, func(a, b *knownGroup) int { return cmp.Compare(len(a.hosts), len(b.hosts)) })
	for _, whole := range candidates {
		if len(whole.hosts) <= len(hosts) || !whole.hasInOrder(hosts) {
			continue
		}
		first, last := whole.places[hosts[0]], whole.places[hosts[len(hosts)-1]]
		isUnbroken := last-first+1 == len(hosts)
		others := p.bySignature[whole.signature-signature]
		switch {
		case last == 0:
			return whole.name + "[0]", true
		case others != nil && (first > 0 || !isUnbroken):
			return whole.name + ":!" + others.name, true
		case isUnbroken && first == 0 && p.isOneResource(whole):
			return fmt.Sprintf("%s[0:%d]", whole.name, last), true
		case isUnbroken && last == len(whole.hosts)-1 && (first == 1 || p.isOneResource(whole)):
			return fmt.Sprintf("%s[%d:]", whole.name, first), true
		}
	}
	return "", false
}

// isOneResource reports whether a group's first few hosts stay the same when the fleet grows.
func (p *patterns) isOneResource(g *knownGroup) bool {
	first := p.fleet.machineOf[p.old.Host(g.hosts[0])]
	last := p.fleet.machineOf[p.old.Host(g.hosts[len(g.hosts)-1])]
	return first != nil && last != nil && first.Resource == last.Resource
}

func (g *knownGroup) hasInOrder(hosts []string) bool {
	previous := -1
	for _, host := range hosts {
		place, has := g.places[host]
		if !has || place < previous {
			return false
		}
		previous = place
	}
	return true
}

// cover returns patterns that select the hosts in their order: whole groups where they fit, and single hosts between.
// isWhole is set if it names no single machine, so that a new machine of those groups is selected too.
func (p *patterns) cover(hosts []string, forGroup string) (terms []string, isWhole bool) {
	isWhole = true
	for len(hosts) > 0 {
		var best *knownGroup
		for _, g := range p.groupsOf[hosts[0]] {
			fits := len(g.hosts) <= len(hosts) && slices.Equal(g.hosts, hosts[:len(g.hosts)])
			// A group or a label may have these hosts by chance. For `all` that does no harm, as it only sets the
			// order.
			isMeant := forGroup == "all" || ranks[g.rank] == "resource" || ranks[g.rank] == "module"
			if fits && isMeant && g.name != forGroup && (best == nil || len(g.hosts) > len(best.hosts)) {
				best = g
			}
		}
		if best != nil {
			terms = append(terms, best.name)
			hosts = hosts[len(best.hosts):]
			continue
		}
		isWhole = isWhole && p.fleet.machineOf[p.old.Host(hosts[0])] == nil
		terms = append(terms, p.single(hosts[0], forGroup))
		hosts = hosts[1:]
	}
	return terms, isWhole
}

// single returns a pattern for one host. A name that is an address does not last, so the host's position stands for it.
func (p *patterns) single(host, forGroup string) string {
	m := p.fleet.machineOf[p.old.Host(host)]
	if m == nil || p.hasLastingName(m) {
		return host
	}
	for _, g := range p.groupsOf[host] {
		if ranks[g.rank] == "resource" && g.name != forGroup {
			return fmt.Sprintf("%s[%d]", g.name, g.places[host])
		}
	}
	p.warnOfLoss("group "+forGroup+" names "+host+", which changes when the machine is recreated",
		"give the machine a label in Terraform, and the group a condition on it")
	return host
}
