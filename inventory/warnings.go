package inventory

import (
	"fmt"
	"slices"
	"strings"

	"tf-inventory/groups"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

func (b *build) warnings() []Finding {
	findings := slices.Concat(b.warnOfEmptySources(), b.warnOfFailingRules(), b.warnOfFailingFilters(), b.reportHiddenLabels(true))
	if len(b.config.ResourceTypes)+len(b.config.OutputHosts) > 0 {
		for _, err := range machine.FailingRules(b.machines()) {
			findings = append(findings, Finding{Code: "rule_fails", Subject: "resource_types", Message: err.Error() + "\n`terraform state show` lists a resource's attributes"})
		}
	}
	var refused []*Host
	for _, c := range b.hosts {
		if c.badAddress {
			refused = append(refused, &c.host)
		}
	}
	if len(refused) > 0 {
		findings = append(findings, Finding{Code: "bad_address", Subject: refused[0].Name, Message: fmt.Sprintf(
			"the ansible_host given for %s is neither an IP address nor a host name, and is not used\nsee --explain=%s", listHosts(refused), refused[0].Name)})
	}
	return findings
}

// reportHiddenLabels speaks of the machines that have only sensitive labels, or of those that have others too.
func (b *build) reportHiddenLabels(all bool) []Finding {
	var titles []string
	for _, c := range b.candidates {
		if c.HiddenLabels > 0 && all == (len(c.Labels)+len(c.Tags) == 0) && (c.SkipReason == "" || c.filteredOut) {
			titles = append(titles, c.title())
		}
	}
	if len(titles) == 0 {
		return nil
	}
	return []Finding{{Code: "sensitive_labels", Subject: titles[0], Advice: true, Message: fmt.Sprintf(
		"Terraform marks labels of %s sensitive, so groups, include and exclude do not see them\n"+
			"wrap those that are no secret in nonsensitive() and apply, or set include_sensitive", listSome(titles, 5))}}
}

func (b *build) warnOfFailingRules() []Finding {
	var findings []Finding
	for i, rule := range b.ruleList {
		if rule.Kind != groups.Compose || !b.ruleUse[i].alwaysFailed() {
			continue
		}
		outcomes, _ := b.rerun(b.hosts[0])
		problem := fmt.Errorf("%s fails on every host: %w\n%s", rule, outcomes[i].Err, adviseOn(rule, b.hosts[0]))
		findings = append(findings, Finding{Code: "rule_fails", Subject: rule.String(), Message: at(rule.Origin, problem).Error()})
	}
	return findings
}

// adviseOn guesses why a rule fails: it may lack the quotes of a fixed value, or be meant for another cloud.
func adviseOn(rule groups.Info, c *candidate) string {
	root, _, isPath := strings.Cut(rule.Expr, ".")
	_, isAttribute := c.Lookup(root)
	switch {
	case isAttribute || rule.Expr == "" || strings.ContainsFunc(rule.Expr, breaksPatterns):
		return "see --explain=" + c.host.Name
	case isPath && root == "labels" || strings.HasSuffix(root, "_ip") && rawjson.Get(c.tf, root) != "":
		return fmt.Sprintf("%s has no such attribute; tf.%s works on every cloud", c.Resource.Type, rule.Expr)
	case isPath && strings.Contains(root, "_"):
		return c.Resource.Type + " has no such attribute; tf.public_ip, tf.private_ip and tf.labels work on every cloud"
	}
	return fmt.Sprintf("a rule is an expression: for a fixed value write %s: \"'%s'\", or put it under `vars`", rule.Name, rule.Expr)
}

func (b *build) warnOfFailingFilters() []Finding {
	var findings []Finding
	for i := range b.filters {
		f, use := &b.filters[i], &b.filterUse[i]
		if !use.alwaysFailed() && !use.broke.Load() {
			continue
		}
		for _, c := range b.candidates {
			if _, err := f.program.Bool(c); err != nil {
				problem := fmt.Errorf("%s fails and counts as false, as for %s: %w\n%s", f, c.title(), err, f.advice())
				findings = append(findings, Finding{Code: "rule_fails", Subject: f.String(), Message: at(f.Origin, problem).Error()})
				break
			}
		}
	}
	return findings
}

// warnOfEmptySources speaks of the states that hold something but gave no host. Beside other sources with hosts,
// a state is let be if nothing in it looks like a machine: that is the usual network or DNS state.
func (b *build) warnOfEmptySources() []Finding {
	hasMachines := make([]bool, len(b.sources))
	for _, c := range b.candidates {
		hasMachines[c.source] = true
	}
	for _, d := range b.declared.hosts {
		hasMachines[d.source] = true
	}
	var findings []Finding
	for i, source := range b.sources {
		types := b.unknownTypes(source)
		hasNothing := len(source.State.Resources)+len(source.State.Outputs) == 0
		if !hasMachines[i] && !hasNothing && (len(b.candidates) == 0 || slices.ContainsFunc(types, looksLikeMachines)) {
			findings = append(findings, Finding{Code: "no_machines", Subject: source.Name, Message: explainNoMachines(source, types)})
		}
	}
	if len(b.candidates) > 0 && len(b.hosts) == 0 {
		first := b.candidates[0]
		findings = append(findings, Finding{Code: "no_machines", Subject: "all", Message: fmt.Sprintf(
			"no machine became a host; %s: %s\n--explain gives the reason for each", first.title(), first.SkipReason)})
	}
	return findings
}

func (b *build) unknownTypes(source Source) []string {
	var types []string
	for i := range source.State.Resources {
		if r := &source.State.Resources[i]; !b.catalog.Knows(r) && !isDeclaration(r.Type) {
			types = append(types, machine.TypeOf(r))
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}

func looksLikeMachines(resourceType string) bool {
	name := strings.TrimRight(resourceType, "0123456789")
	if name != resourceType {
		name = strings.TrimSuffix(name, "_v")
	}
	hasWord := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name+"_", "_"+word+"_") })
	}
	isMachine := slices.Contains([]string{"instance", "server", "vm", "machine", "droplet", "device", "vps"}, name[strings.LastIndexByte(name, '_')+1:])
	return machine.IsScalingGroup(resourceType) || machine.IsBuiltIn(resourceType) ||
		isMachine && !strings.HasPrefix(name, "data.") && !hasWord("db", "rds", "sql", "mssql", "mysql", "postgresql", "database", "redis", "cluster", "filestore")
}

func explainNoMachines(source Source, types []string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s has no machines", source.Location)
	if len(types) > 0 {
		fmt.Fprintf(&text, " of a known type; it holds %s", listSome(types, 40))
	}
	scaling := slices.IndexFunc(types, machine.IsScalingGroup)
	if scaling >= 0 {
		fmt.Fprintf(&text, "\nthe members of an autoscaling group (%s) are not in the state: read them with a data source, or use the cloud's own inventory plugin", types[scaling])
	}
	if others := slices.DeleteFunc(slices.Clone(types), machine.IsScalingGroup); len(others) > 0 {
		sample := others[max(0, slices.IndexFunc(others, looksLikeMachines))]
		fmt.Fprintf(&text, "\nif one of them is a machine, say in the config where it keeps its facts:\n"+
			"  resource_types:\n    %s: {name: name, public_ip: public_ip, private_ip: private_ip, labels: tags}", sample)
	}
	if i := slices.IndexFunc(source.State.Outputs, func(o state.Output) bool { return hostaddr.HoldsIP(o.Value) }); i >= 0 {
		fmt.Fprintf(&text, "\nif an output holds addresses, make hosts of it:\n  output_hosts:\n    - {output: %s}", source.State.Outputs[i].Name)
	}
	return text.String()
}

func (b *build) unmet() []Finding {
	var findings []Finding
	for _, e := range b.config.Expect {
		count, hint := 0, ""
		if g := b.inv.Group(b.groupName(e.Group)); g != nil {
			count = len(g.AllHosts())
		} else {
			hint = suggest.Hint(e.Group, b.inv.names()[:len(b.inv.Groups)])
		}
		if count < e.AtLeast {
			problem := fmt.Errorf("expect: group %s should have at least %d of the hosts, and has %d%s\n--explain shows why each machine is or is not a host", e.Group, e.AtLeast, count, hint)
			findings = append(findings, Finding{Code: "expect", Subject: e.Group, Message: at(e.Origin, problem).Error()})
		}
	}
	return findings
}
