package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tf-inventory/groups"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory"
	"tf-inventory/inventory/internal/declared"
	"tf-inventory/inventory/internal/machine"
)

// withoutSubjectsOf drops the advice that a rule is unused where a warning already says why.
func withoutSubjectsOf(warnings, findings finding.List) finding.List {
	isWarnedOf := map[string]bool{}
	for _, warning := range warnings {
		isWarnedOf[warning.Subject] = true
	}
	return slices.DeleteFunc(
		findings,
		func(f finding.Finding) bool { return f.Code != finding.ReservedName && isWarnedOf[f.Subject] },
	)
}

func checkHosts(inv *inventory.Inventory) finding.List {
	var findings finding.List
	for _, h := range inv.Hosts {
		m := h.Machine
		if m == nil {
			continue
		}
		if m.Instance.Tainted {
			findings.Add(finding.New(finding.Tainted, h.Name, h.Name+" is tainted: the next apply replaces it"))
		}
		if m.IsRenamed() && m.WantedName != inventory.Localhost {
			findings.Add(finding.New(finding.Renamed, h.Name,
				fmt.Sprintf("%s was renamed, because another machine wanted the name %s too", h.Name, m.WantedName),
				"give the machines distinct names, or set `hostnames`"))
		}
	}
	return findings
}

// Host variables with these names are replaced by Ansible, hide one of its functions, or draw a warning.
var reservedVars = strings.Fields(`action args async become connection delay diff environment group_names groups hosts
	hostvars inventory_hostname lookup name namespace now order port q query range remote_user retries roles serial tags
	timeout vars when`)

func checkRules(inv *inventory.Inventory) finding.List {
	var findings finding.List
	add := func(code finding.Code, origin, rule, message string) {
		findings.Add(finding.New(code, rule, rule+" "+message).At(origin))
	}
	for i, use := range ruleUsage(inv) {
		rule := &inv.Rules[i]
		if use.neverApplied() && !inventory.ReadsChange(rule.Expr) {
			add(finding.RuleUnused, rule.Origin, rule.Title, "never applies\nsee --explain="+machineHosts(inv)[0].Name)
		}
		if rule.Kind == groups.Compose && slices.Contains(reservedVars, rule.Name) {
			add(finding.ReservedName, rule.Origin, rule.Title, "has a name that Ansible reserves\nrename the variable")
		}
	}
	for i, use := range hostnameUsage(inv) {
		if entry := &inv.Config.Hostnames[i]; use.neverApplied() {
			add(finding.RuleUnused, entry.Origin, entry.String(), "never applies: it gives no machine a name")
		}
	}
	for i, use := range conditionUsage(inv) {
		if c := &inv.Conditions[i]; use.neverApplied() && !inventory.ReadsChange(c.Expr) {
			add(finding.RuleUnused, c.Origin, c.String(), "never applies: it holds for no machine")
		}
	}
	declaredHosts := hostsWhere(inv, (*inventory.Machine).IsDeclared)
	if len(inv.Config.Hostnames) > 0 && len(declaredHosts) > 0 {
		findings.Add(hostnamesDoNotApply(inv, finding.HostnamesIgnored, declaredHosts))
	}
	return findings
}

// checkNamesInConfig looks for misspelt types and attributes.
func checkNamesInConfig(inv *inventory.Inventory) finding.List {
	if !hasMachineHosts(inv) {
		return nil
	}
	var findings finding.List
	check := func(key, name string, known map[string]bool) {
		if !known[name] {
			hint := suggest.Hint(name, slices.Collect(maps.Keys(known)))
			findings.Add(finding.New(finding.RuleUnused, key+"."+name, key+": the state has no "+name+hint))
		}
	}
	types := map[string]bool{}
	for _, s := range inv.Sources {
		for i := range s.State.Resources {
			types[machine.TypeOf(&s.State.Resources[i])] = true
		}
	}
	for _, t := range inv.Config.ResourceTypes {
		if !machine.IsBuiltIn(t.Type) && !declared.Is(t.Type) {
			check("resource_types", t.Type, types)
		}
	}
	if len(inv.Config.Attributes) == 0 {
		return findings
	}
	attributes := map[string]bool{"all": true}
	for _, h := range machineHosts(inv) {
		for name := range rawjson.Members(h.Machine.Attributes.Raw()) {
			attributes[name] = true
		}
	}
	for _, name := range inv.Config.Attributes {
		check("attributes", name, attributes)
	}
	return findings
}

// warnOfDeclaredTemplates speaks of declared variables that their author probably expects Ansible to evaluate.
func warnOfDeclaredTemplates(inv *inventory.Inventory) finding.List {
	var places []string
	look := func(origin string, vars []declared.Var) {
		for _, v := range vars {
			if ansible.HoldsTemplate(v.JSON) {
				places = append(places, v.Name+" of "+origin)
			}
		}
	}
	for _, d := range inv.Declarations {
		look(d.Origin, d.Vars)
	}
	for _, g := range inv.DeclaredGroups {
		look(g.Origin, g.Vars)
	}
	if len(places) == 0 {
		return nil
	}
	return finding.List{finding.New(finding.DeclaredTemplate, places[0],
		"a template in "+finding.FirstFew(places, 5)+" stays text, like all text from a state",
		"to have Ansible evaluate it, move it to group_vars/, host_vars/ or the config's `vars`")}
}
