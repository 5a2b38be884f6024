package inventory

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tf-inventory/groups"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory/internal/machine"
)

// Check returns the Warnings, the Unmet expectations, and all else that is wrong or doubtful about the inventory.
func (inv *Inventory) Check() []Finding {
	b := inv.build
	findings := slices.Concat(inv.Warnings, inv.Unmet)
	if len(inv.Hosts) == 0 {
		findings = append(findings, Finding{Code: "no_hosts", Subject: "all",
			Message: "the inventory has no hosts, so a playbook would do nothing and succeed\ncheck the workspace, and see --explain"})
	}
	return slices.Concat(findings, b.checkHosts(), b.checkSharedAddresses(), b.checkRules(), b.checkNamesInConfig(), b.checkTypes(),
		b.reportHiddenLabels(false), b.borrowedBastions)
}

func (b *build) checkHosts() []Finding {
	var findings []Finding
	for _, c := range b.hosts {
		name := c.host.Name
		add := func(code string, advice bool, message string) {
			findings = append(findings, Finding{Code: code, Subject: name, Advice: advice, Message: name + " " + message})
		}
		// A declared host goes by its name, and other kinds of connection may need no address.
		if _, has := b.inv.Lookup(&c.host, hostVar); !has && !isDeclaration(c.Resource.Type) && b.inv.SSH(&c.host).Used {
			add("no_address", false, fmt.Sprintf("(%s) has no address, so Ansible would look its name up in DNS\n"+
				"refresh the state, change `connect`, or exclude the machine", c.title()))
		}
		if c.Instance.Tainted {
			add("tainted", true, "is tainted: the next apply replaces it")
		}
		if c.wanted != name {
			add("renamed", true, fmt.Sprintf("was renamed, because another machine wanted the name %s too\n"+
				"give the machines distinct names, or set `hostnames`", c.wanted))
		}
	}
	return findings
}

func (b *build) checkSharedAddresses() []Finding {
	type endpoint struct{ address, port, jump string }
	var order []endpoint
	users := map[endpoint][]*Host{}
	for _, h := range b.inv.Hosts {
		e := endpoint{address: strings.ToLower(h.Address()), port: cmp.Or(b.inv.SSH(h).Port, "22")}
		if h.Jump != nil {
			e.jump = h.Jump.Address
		}
		if users[e] = append(users[e], h); len(users[e]) == 2 && e.address != "" {
			order = append(order, e)
		}
	}
	var findings []Finding
	for _, e := range order {
		findings = append(findings, Finding{Code: "shared_address", Subject: e.address, Message: fmt.Sprintf(
			"%s have the same address, %s, so their plays would reach one machine\nrefresh the state, or give each network its bastion", listHosts(users[e]), e.address)})
	}
	return findings
}

// Host variables with these names are replaced by Ansible, hide one of its functions, or draw a warning.
var reservedVars = strings.Fields(`action args async become connection delay diff environment group_names groups hosts hostvars
	inventory_hostname lookup name namespace now order port q query range remote_user retries roles serial tags timeout vars when`)

func (b *build) checkRules() []Finding {
	var findings []Finding
	add := func(code, origin, rule, message string) {
		findings = append(findings, Finding{Code: code, Subject: rule, Advice: true, Message: at(origin, fmt.Errorf("%s %s", rule, message)).Error()})
	}
	for i, rule := range b.ruleList {
		isCompose := rule.Kind == groups.Compose
		if use := &b.ruleUse[i]; use.neverApplied() && (!isCompose || !use.alwaysFailed()) {
			add("rule_unused", rule.Origin, rule.String(), "never applies\nsee --explain="+b.hosts[0].host.Name)
		}
		if isCompose && slices.Contains(reservedVars, rule.Name) {
			add("reserved_name", rule.Origin, rule.String(), "has a name that Ansible reserves\nrename the variable")
		}
	}
	for i := range b.config.Hostnames {
		if b.hostnameUse[i].neverApplied() {
			add("rule_unused", b.hostnames[i].Origin, b.hostnames[i].String(), "never applies: it gives no machine a name")
		}
	}
	for i := range b.filters {
		if use := &b.filterUse[i]; use.neverApplied() && !use.alwaysFailed() {
			add("rule_unused", b.filters[i].Origin, b.filters[i].String(), "never applies: it holds for no machine")
		}
	}
	return findings
}

// checkNamesInConfig looks for misspelt types and attributes.
func (b *build) checkNamesInConfig() []Finding {
	var findings []Finding
	add := func(key, name string, known []string) {
		if len(b.hosts) > 0 && !slices.Contains(known, name) {
			findings = append(findings, Finding{Code: "rule_unused", Subject: key + "." + name, Advice: true,
				Message: fmt.Sprintf("%s: the state has no %s%s", key, name, suggest.Hint(name, known))})
		}
	}
	types, attributes := map[string]bool{}, map[string]bool{"all": true}
	for _, source := range b.sources {
		for i := range source.State.Resources {
			types[machine.TypeOf(&source.State.Resources[i])] = true
		}
	}
	for _, t := range b.config.ResourceTypes {
		if !machine.IsBuiltIn(t.Type) && !isDeclaration(t.Type) {
			add("resource_types", t.Type, slices.Sorted(maps.Keys(types)))
		}
	}
	for i := 0; i < len(b.hosts) && len(b.config.Attributes) > 0; i++ {
		for name := range rawjson.Members(b.hosts[i].Attributes.Raw()) {
			attributes[name] = true
		}
	}
	for _, name := range b.config.Attributes {
		add("attributes", name, slices.Sorted(maps.Keys(attributes)))
	}
	return findings
}

func (b *build) checkTypes() []Finding {
	var findings []Finding
	for _, source := range b.sources {
		for _, name := range b.unknownTypes(source) {
			if len(b.hosts) == 0 || !looksLikeMachines(name) {
				continue
			}
			reason := "may be machines, but the type is not known or is off"
			if machine.IsScalingGroup(name) {
				reason = "stand for machines that are not in the state"
			}
			findings = append(findings, Finding{Code: "unknown_type", Subject: name, Advice: true, Message: fmt.Sprintf(
				"the %s resources of %s %s\ndescribe the type under resource_types, or set it to false there", name, source.Location, reason)})
		}
	}
	return findings
}
