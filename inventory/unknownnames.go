package inventory

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tf-inventory/groups"
	"tf-inventory/internal/ansible/pattern"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/suggest"
)

// mostHints limits the search for near names, each of which looks at every host.
const mostHints = 20

// unknownName is a child group, or a term of a pattern, that names nothing.
type unknownName struct {
	// key is where it stands, such as groups.web.hosts.
	key, origin, term string
}

// CheckPattern returns the findings on a pattern of the config, given its terms that name nothing.
func (inv *Inventory) CheckPattern(key, origin string, p *pattern.Pattern, unmatched []string) finding.List {
	var unknown []unknownName
	for _, term := range unmatched {
		unknown = append(unknown, unknownName{key, origin, term})
	}
	return append(lostNamesIn(inv, key, origin, p), checkUnknownNames(inv, unknown)...)
}

// checkUnknownNames speaks of names that may be misspelt, since a group would then have the wrong hosts.
func checkUnknownNames(inv *Inventory, unknown []unknownName) finding.List {
	if len(unknown) == 0 || inv.hasOnlyEmptyStates() {
		return nil
	}
	// A group that a condition makes is known even while no host meets the condition.
	isKnown := map[string]bool{}
	// The same config serves with a plan and without one.
	for _, name := range ChangeGroups {
		isKnown[name] = true
	}
	for _, rule := range inv.Rules {
		if rule.Kind == groups.Conditional {
			isKnown[inv.Config.GroupName(rule.Name)] = true
		}
	}
	names := slices.Concat(GroupNames(inv.Groups), HostNames(inv.Hosts))
	var findings finding.List
	for _, u := range unknown {
		name, _, _ := strings.Cut(strings.TrimLeft(u.term, "!&"), "[")
		if isKnown[name] || len(inv.LostNames[name]) > 0 {
			continue
		}
		if len(findings) == mostHints {
			names = nil
		}
		others := slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other == name })
		findings.Add(u.finding(name, others))
	}
	return findings
}

func (u unknownName) finding(name string, others []string) finding.Finding {
	code := finding.UnknownName
	meant := suggest.SureSlip(name, others)
	// The label role=web-server gives the group role_web_server.
	if cleaned := groups.CleanName(name, false); slices.Contains(others, cleaned) && !strings.ContainsAny(name, "*?~") {
		meant = cleaned
	}
	if meant != "" {
		code, others = finding.MisspeltName, []string{meant}
	} else if u.term[0] == '!' && !suggest.IsSlip(name, suggest.Nearest(name, others)) {
		// A group such as status_stopped exists only while it has hosts, and leaving it out is fine either way.
		code = finding.EmptyExclusion
	}
	return finding.New(code, u.term,
		fmt.Sprintf("%s: %q names no host and no group%s", u.key, u.term, suggest.Hint(name, others)),
		"--graph shows the names; a group that may be empty can be defined as `NAME: {}`",
	).At(u.origin)
}

// lostNamesIn speaks of the hosts that a pattern would match, had they not lost their names to a clash.
func lostNamesIn(inv *Inventory, key, origin string, p *pattern.Pattern) finding.List {
	lost := map[string]bool{}
	for name, matches := range p.Terms() {
		if matches == nil {
			lost[name] = lost[name] || len(inv.LostNames[name]) > 0
			continue
		}
		for name, losers := range inv.LostNames {
			if matches(name) && slices.ContainsFunc(losers, func(m *Machine) bool { return !matches(m.HostName) }) {
				lost[name] = true
			}
		}
	}
	var findings finding.List
	for _, name := range slices.Sorted(maps.Keys(lost)) {
		if lost[name] && inv.Group(name) == nil {
			findings.Add(inv.LostName(key, name).At(origin))
		}
	}
	return findings
}

// LostName is the finding that a key of the config, or a file, counts on one of LostNames.
func (inv *Inventory) LostName(user, name string) finding.Finding {
	var renamed []string
	for _, m := range inv.LostNames[name] {
		renamed = append(renamed, m.Title()+" is now "+m.HostName)
	}
	return finding.New(finding.LostName, name,
		fmt.Sprintf("%s counts on the host name %s, which none has, because several machines want it: %s",
			user, name, finding.FirstFew(renamed, 5)),
		"rename or exclude the machines that are not meant, or use the new name of the one that is")
}
