package inventory

import (
	"fmt"
	"slices"
	"strings"

	"tf-inventory/inventory/internal/declared"
	"tf-inventory/inventory/internal/machine"
)

const revealSecretsHint = "wrap those that are no secret in nonsensitive() and apply, or set include_sensitive"

// warnings returns whatever may change who is a host, where it is or which groups it has, and cannot be worked out.
func (r *record) warnings() []Finding {
	return slices.Concat(
		r.warnOfEmptySources(),
		r.warnOfRules(),
		r.warnOfConditions(),
		r.warnOfHostnames(),
		r.sensitiveLabels(hasNoVisibleLabel),
		r.warnOfFactRules(),
		r.warnOfBadAddresses(),
		r.warnOfHiddenAddresses(),
		r.warnOfLocalhost(),
		r.roster.warnings,
		r.grouping.warnings,
		r.routing.warnings,
	)
}

func hasNoVisibleLabel(m *namedMachine) bool { return len(m.Labels)+len(m.Tags) == 0 }

// sensitiveLabels names the machines that have sensitive labels, among those that isMeant picks.
func (r *record) sensitiveLabels(isMeant func(*namedMachine) bool) []Finding {
	var titles []string
	for _, m := range r.roster.all {
		if m.HiddenLabels > 0 && isMeant(m) && (m.whyNot == "" || m.isExcluded) {
			titles = append(titles, m.title())
		}
	}
	if len(titles) == 0 {
		return nil
	}
	return []Finding{advice("sensitive_labels", titles[0],
		"Terraform marks labels of "+listSome(titles, 5)+" sensitive, so groups, include and exclude do not see them",
		revealSecretsHint)}
}

func (r *record) warnOfFactRules() []Finding {
	if len(r.config.ResourceTypes)+len(r.config.OutputHosts) == 0 {
		return nil
	}
	machines := make([]*machine.Machine, len(r.roster.all))
	for i, m := range r.roster.all {
		machines[i] = m.Machine
	}
	var findings []Finding
	for _, err := range machine.FailingRules(machines) {
		findings = append(findings, problem("rule_fails", "resource_types",
			err.Error(), "`terraform state show` lists a resource's attributes"))
	}
	return findings
}

func (r *record) warnOfBadAddresses() []Finding {
	hosts := r.hostsWhere(func(m *ruledMachine) bool { return m.hasBadAddress })
	if len(hosts) == 0 {
		return nil
	}
	return []Finding{problem("bad_address", hosts[0].Name,
		"the ansible_host given for "+listHosts(hosts)+" is neither an IP address nor a host name, and is not used",
		"see --explain="+hosts[0].Name)}
}

// warnOfHiddenAddresses speaks of sensitive outputs whose value may be an address, or may be a password.
func (r *record) warnOfHiddenAddresses() []Finding {
	var findings []Finding
	for _, h := range r.hostsWhere(func(m *ruledMachine) bool { return m.HiddenAddress }) {
		findings = append(findings, problem("sensitive_address", h.Name, h.Name+" "+h.machine.Advice))
	}
	return findings
}

// warnOfLocalhost speaks of machines with the names by which Ansible means the control node.
func (r *record) warnOfLocalhost() []Finding {
	const hint = "give the machine another name, or set `hostnames`"
	var findings []Finding
	for _, h := range r.hosts {
		switch {
		case h.machine.isDeclared() && h.machine.Resource.Type != machine.OutputType:
		case h.machine.wish.Name == localhost && h.Name != localhost:
			findings = append(findings, advice("localhost", h.Name, fmt.Sprintf(
				"%s is called localhost, which plays use for the control node, so its host is named %s",
				h.title(), h.Name), hint))
		case h.Name == localhost || h.Name == "127.0.0.1" || h.Name == "::1":
			findings = append(findings, advice("localhost", h.Name, fmt.Sprintf(
				"%s is named %s, so plays for localhost go to that machine", h.title(), h.Name), hint))
		}
	}
	return findings
}

func (r *record) hostsWhere(holds func(*ruledMachine) bool) []*Host {
	var hosts []*Host
	for _, h := range r.hosts {
		if holds(h.machine) {
			hosts = append(hosts, h)
		}
	}
	return hosts
}

// warnOfEmptySources speaks of the states that hold something but gave no host. Beside other sources with hosts,
// a state in which nothing looks like a machine draws no warning: that is the usual network or DNS state.
func (r *record) warnOfEmptySources() []Finding {
	hasMachines := map[*source]bool{}
	for _, m := range r.roster.all {
		hasMachines[m.source] = true
	}
	for _, d := range r.roster.declaredHosts {
		hasMachines[d.source] = true
	}
	var findings []Finding
	for _, s := range r.input.sources {
		if hasMachines[s] || s.isEmpty() {
			continue
		}
		types := r.unknownTypes(s)
		if len(r.roster.all) == 0 || slices.ContainsFunc(types, machine.LooksLikeMachines) {
			findings = append(findings, problem("no_machines", s.Name, r.noMachinesMessage(s, types)...))
		}
	}
	if len(r.roster.all) > 0 && len(r.hosts) == 0 {
		first := r.roster.all[0]
		findings = append(findings, problem("no_machines", "all",
			fmt.Sprintf("no machine became a host; %s: %s", first.title(), first.whyNot),
			"--explain gives the reason for each"))
	}
	return findings
}

func (r *record) noMachinesMessage(s *source, types []string) []string {
	summary := s.Location + " has no machines"
	if len(types) > 0 {
		summary += " of a known type; it holds " + listSome(types, 40)
	}
	return strings.Split(summary+r.hintsForNoMachines(s, types), "\n")
}

// unknownTypes returns the types of a state that are no machine types, no declarations, and not dropped.
func (r *record) unknownTypes(s *source) []string {
	var types []string
	for i := range s.State.Resources {
		resource := &s.State.Resources[i]
		isDeclaration := declared.Is(machine.TypeOf(resource)) && r.readsDeclarationsOf(resource)
		if !r.catalog.Knows(resource) && !isDeclaration {
			types = append(types, machine.TypeOf(resource))
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}
