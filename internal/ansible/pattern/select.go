package pattern

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// Inventory is what a pattern selects from. Select changes no slice that it gets.
type Inventory interface {
	// HostNames returns all hosts, in the order in which Ansible first meets them.
	HostNames() []string
	// GroupNames returns all groups in that order, which starts with `all` and `ungrouped`.
	GroupNames() []string
	HasHost(name string) bool
	// GroupHosts returns each host of a group once: its own, then those of its children, then those of its
	// grandchildren, and so on. It returns false if there is no such group.
	GroupHosts(name string) ([]string, bool)
}

// Result is what a pattern selects.
type Result struct {
	// Hosts are in the order in which Ansible would run them.
	Hosts []string
	// Unmatched has the terms that name no host and no group, as they were written. Ansible warns of these.
	// A group that is empty counts as matched.
	Unmatched []string
}

// ErrNoSuchPosition is in the error for `web[3]` when web has hosts, but not that many. Ansible stops there too.
var ErrNoSuchPosition = errors.New("there is no host at that position")

// Select evaluates the pattern. Only a wildcard or a regular expression makes it go through all names.
func (p *Pattern) Select(inventory Inventory) (Result, error) {
	var result Result
	for _, t := range p.terms {
		// The exact name of a host outranks every other reading of a term.
		if inventory.HasHost(t.text) {
			result.Hosts = append(result.Hosts, t.text)
			continue
		}
		hosts, isMatched, err := t.find(inventory)
		if err != nil {
			return Result{}, fmt.Errorf("%q in the host pattern: %w", t.text, err)
		}
		if !isMatched {
			result.Unmatched = append(result.Unmatched, t.text)
		}
		result.Hosts = t.operation.apply(result.Hosts, hosts)
	}
	result.Hosts = lo.Uniq(result.Hosts)
	return result, nil
}

// find returns the hosts of the groups that the term matches, then the hosts that it matches by their own names.
// A host may be there twice, and a subscript counts it twice, as in Ansible.
func (t term) find(inventory Inventory) (hosts []string, isMatched bool, err error) {
	if t.matches == nil {
		hosts, isMatched = findExactly(inventory, t.name)
	} else {
		hosts, isMatched, err = findMatching(inventory, t.matches)
	}
	if err != nil {
		return nil, false, err
	}
	picked, exists := t.subscript.pick(hosts)
	if !exists {
		return nil, false, fmt.Errorf("%w; the last is [%d]", ErrNoSuchPosition, len(hosts)-1)
	}
	return picked, isMatched, nil
}

func findExactly(inventory Inventory, name string) (hosts []string, isMatched bool) {
	hosts, isGroup := inventory.GroupHosts(name)
	// A group hides the host of the same name, unless the name has a dot.
	if inventory.HasHost(name) && (!isGroup || strings.Contains(name, ".")) {
		return append(slices.Clip(hosts), name), true
	}
	return hosts, isGroup
}

func findMatching(inventory Inventory, matches matcher) (hosts []string, isMatched bool, err error) {
	groups, err := matches.filter(inventory.GroupNames())
	if err != nil {
		return nil, false, err
	}
	for _, group := range groups {
		members, _ := inventory.GroupHosts(group)
		hosts = append(hosts, members...)
	}
	named, err := matches.filter(inventory.HostNames())
	return append(hosts, named...), len(groups)+len(named) > 0, err
}

func (matches matcher) filter(names []string) ([]string, error) {
	var kept []string
	for _, name := range names {
		isMatch, err := matches(name)
		if err != nil {
			return nil, err
		}
		if isMatch {
			kept = append(kept, name)
		}
	}
	return kept, nil
}

func (o operation) apply(selected, hosts []string) []string {
	if o == add {
		return append(selected, hosts...)
	}
	inTerm := make(map[string]bool, len(hosts))
	for _, host := range hosts {
		inTerm[host] = true
	}
	if o == exclude {
		return slices.DeleteFunc(selected, func(host string) bool { return inTerm[host] })
	}
	return slices.DeleteFunc(selected, func(host string) bool { return !inTerm[host] })
}
