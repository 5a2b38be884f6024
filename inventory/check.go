package inventory

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tf-inventory/groups"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory/internal/declared"
	"tf-inventory/inventory/internal/machine"
)

// Check returns the Warnings, the Unmet expectations, and all else that is wrong or doubtful about the inventory.
func (inv *Inventory) Check() []Finding {
	findings := slices.Concat(inv.Warnings, inv.Unmet)
	if len(inv.Hosts) == 0 {
		findings = append(findings, problem("no_hosts", "all",
			"the inventory has no hosts, so a playbook would do nothing and succeed",
			"check the workspace, and see --explain"))
	}
	findings = slices.Concat(findings, inv.checkConnections(), inv.checkHosts())
	r := inv.record
	if r == nil {
		return findings
	}
	return slices.Concat(findings,
		withoutSubjectsOf(inv.Warnings, r.checkRules()),
		r.checkNamesInConfig(),
		r.checkTypes(),
		r.checkOutputs(),
		r.sensitiveLabels(func(m *namedMachine) bool { return !hasNoVisibleLabel(m) }),
		r.checkDeclaredTemplates(),
		r.grouping.advice,
		r.routing.advice,
	)
}

// withoutSubjectsOf drops the advice that a rule is unused where a warning already says why.
func withoutSubjectsOf(warnings, findings []Finding) []Finding {
	isWarnedOf := map[string]bool{}
	for _, warning := range warnings {
		isWarnedOf[warning.Subject] = true
	}
	return slices.DeleteFunc(
		findings,
		func(f Finding) bool { return f.Code != "reserved_name" && isWarnedOf[f.Subject] },
	)
}

func (inv *Inventory) checkHosts() []Finding {
	var findings []Finding
	for _, h := range inv.Hosts {
		m := h.machine
		if m == nil {
			continue
		}
		if m.Advice != "" && !m.HiddenAddress {
			findings = append(findings, advice("address_pending", h.Name, h.Name+" "+m.Advice))
		}
		if m.Instance.Tainted {
			findings = append(findings, advice("tainted", h.Name, h.Name+" is tainted: the next apply replaces it"))
		}
		if m.isRenamed() && m.wish.Name != localhost {
			findings = append(findings, advice("renamed", h.Name,
				fmt.Sprintf("%s was renamed, because another machine wanted the name %s too", h.Name, m.wish.Name),
				"give the machines distinct names, or set `hostnames`"))
		}
	}
	return findings
}

// Host variables with these names are replaced by Ansible, hide one of its functions, or draw a warning.
var reservedVars = strings.Fields(`action args async become connection delay diff environment group_names groups hosts
	hostvars inventory_hostname lookup name namespace now order port q query range remote_user retries roles serial tags
	timeout vars when`)

func (r *record) checkRules() []Finding {
	var findings []Finding
	add := func(code, origin, rule, message string) {
		findings = append(findings, advice(code, rule, rule+" "+message).at(origin))
	}
	for i, use := range r.ruleUsage() {
		rule := &r.ruleList[i]
		if use.neverApplied() {
			add("rule_unused", rule.Origin, rule.title, "never applies\nsee --explain="+r.hosts[0].Name)
		} else if rule.Kind == groups.Conditional && use.metWrongType {
			add("rule_fails", rule.Origin, rule.title, fmt.Sprintf("fails and counts as false: %v\nsee --explain=%s",
				use.failure.err, use.example.name.Name))
		}
		if rule.Kind == groups.Compose && slices.Contains(reservedVars, rule.Name) {
			add("reserved_name", rule.Origin, rule.title, "has a name that Ansible reserves\nrename the variable")
		}
	}
	for i, use := range r.hostnameUsage() {
		if entry := &r.hostnames[i]; use.neverApplied() {
			add("rule_unused", entry.Origin, entry.String(), "never applies: it gives no machine a name")
		}
	}
	for i, use := range r.conditionUsage() {
		if c := &r.conditions[i]; use.neverApplied() {
			add("rule_unused", c.Origin, c.String(), "never applies: it holds for no machine")
		}
	}
	declaredHosts := r.hostsWhere(func(m *ruledMachine) bool { return m.isDeclared() })
	if len(r.config.Hostnames) > 0 && len(declaredHosts) > 0 {
		findings = append(findings, r.hostnamesDoNotApply(declaredHosts))
	}
	return findings
}

// checkNamesInConfig looks for misspelt types and attributes.
func (r *record) checkNamesInConfig() []Finding {
	if len(r.hosts) == 0 {
		return nil
	}
	var findings []Finding
	check := func(key, name string, known map[string]bool) {
		if !known[name] {
			hint := suggest.Hint(name, slices.Collect(maps.Keys(known)))
			findings = append(findings, advice("rule_unused", key+"."+name, key+": the state has no "+name+hint))
		}
	}
	types := map[string]bool{}
	for _, s := range r.input.sources {
		for i := range s.State.Resources {
			types[machine.TypeOf(&s.State.Resources[i])] = true
		}
	}
	for _, t := range r.config.ResourceTypes {
		if !machine.IsBuiltIn(t.Type) && !declared.Is(t.Type) {
			check("resource_types", t.Type, types)
		}
	}
	if len(r.config.Attributes) == 0 {
		return findings
	}
	attributes := map[string]bool{"all": true}
	for _, h := range r.hosts {
		for name := range rawjson.Members(h.machine.Attributes.Raw()) {
			attributes[name] = true
		}
	}
	for _, name := range r.config.Attributes {
		check("attributes", name, attributes)
	}
	return findings
}

// checkTypes speaks of resources that may be machines. With no hosts at all, a warning has done so already.
func (r *record) checkTypes() []Finding {
	if len(r.hosts) == 0 {
		return nil
	}
	var findings []Finding
	for _, s := range r.input.sources {
		for _, name := range slices.DeleteFunc(r.unknownTypes(s), isUnlikelyMachine) {
			reason := "may be machines, but the type is not known or is off"
			hint := "describe the type under resource_types, or set it to false there"
			if machine.IsScalingGroup(name) {
				reason = "stand for machines that are not in the state"
				hint = "`live` finds those of AWS; or set the type to false under resource_types"
			} else if entry := typeEntry(s, name); entry != "" {
				hint = "set the type to false under resource_types, or make hosts of them:\n" +
					"  resource_types:\n    " + entry
			}
			findings = append(findings, advice("unknown_type", name,
				fmt.Sprintf("the %s resources of %s %s", name, s.Location, reason), hint))
		}
	}
	return findings
}

// checkOutputs speaks of outputs that seem to hold a secret, and that nobody has marked sensitive.
func (r *record) checkOutputs() []Finding {
	var findings []Finding
	for _, s := range r.input.sources {
		for _, output := range s.State.Outputs {
			if !output.Sensitive && !secret.MayShow(output.Name, output.Value) {
				findings = append(findings, advice("unmarked_secret", output.Name,
					fmt.Sprintf("the output %s of %s seems to hold a secret, and reaches tf_outputs and every export",
						output.Name, s.Location),
					"give it sensitive = true and apply"))
			}
		}
	}
	return findings
}

// checkDeclaredTemplates speaks of declared variables that their author probably expects Ansible to evaluate.
func (r *record) checkDeclaredTemplates() []Finding {
	var places []string
	look := func(origin string, vars []declared.Var) {
		for _, v := range vars {
			if strings.Contains(v.JSON, "{{") || strings.Contains(v.JSON, "{%") {
				places = append(places, v.Name+" of "+origin)
			}
		}
	}
	for _, d := range r.roster.declaredHosts {
		look(d.Origin, d.Vars)
	}
	for _, g := range r.roster.declaredGroups {
		look(g.Origin, g.Vars)
	}
	if len(places) == 0 {
		return nil
	}
	return []Finding{advice("declared_template", places[0],
		"a template in "+listSome(places, 5)+" stays text, like all text from a state",
		"to have Ansible evaluate it, move it to group_vars/, host_vars/ or the config's `vars`")}
}
