package report

import (
	"fmt"
	"slices"

	"tf-inventory/groups"
	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
)

func warnOfRules(inv *inventory.Inventory) finding.List {
	var findings finding.List
	for i, use := range ruleUsage(inv) {
		rule := &inv.Rules[i]
		switch {
		case len(use.needSecrets) > 0:
			findings.Add(needsSecret(rule.Title, use).At(rule.Origin))
		case rule.Kind == groups.Compose && use.alwaysFailed():
			findings.Add(finding.New(finding.RuleFails, rule.Title,
				fmt.Sprintf("%s fails on every host: %v", rule.Title, use.failure.Err),
				composeHint(inv, rule, use.example, use.failure.Err),
			).At(rule.Origin))
		}
	}
	return append(findings, warnOfUnseenVars(inv)...)
}

// warnOfUnseenVars speaks of rules that ask for a variable of `vars` or of a group, which only Ansible sees.
func warnOfUnseenVars(inv *inventory.Inventory) finding.List {
	if len(inv.Config.Rules.Groups)+len(inv.Config.Rules.KeyedGroups) == 0 {
		return nil
	}
	isUnseen := inv.Config.VarsOnlyForAnsible()
	for _, rule := range inv.Config.Rules.Compose {
		delete(isUnseen, rule.Name)
	}
	var findings finding.List
	for _, h := range machineHosts(inv) {
		for _, name := range h.Machine.MissingVars {
			if isUnseen[name] && name != inventory.HostVar {
				findings.AddOnce(finding.New(finding.RuleFails, name,
					"a rule reads "+name+", but rules do not see the variables under `vars`",
					"set it under `compose` instead, where groups and keyed_groups see it"))
			}
		}
	}
	return findings
}

func warnOfConditions(inv *inventory.Inventory) finding.List {
	var findings finding.List
	for i, use := range conditionUsage(inv) {
		c := &inv.Conditions[i]
		switch {
		case len(use.needSecrets) > 0:
			findings.Add(needsSecret(c.String(), use).At(c.Origin))
		case use.alwaysFailed() || use.metWrongType:
			findings.Add(finding.New(finding.RuleFails, c.String(),
				fmt.Sprintf("%s fails and counts as false, as for %s: %v", c, use.example.Title(), use.failure.Err),
				inv.ConditionHint(use.failure),
			).At(c.Origin))
		case use.tooEarly != "":
			findings.Add(runsTooEarly(c.String(), use).At(c.Origin))
		}
	}
	return findings
}

func warnOfHostnames(inv *inventory.Inventory) finding.List {
	usages := hostnameUsage(inv)
	if len(usages) == 0 || len(machineHosts(inv)) == 0 {
		return nil
	}
	if usages[0].tried == 0 {
		return finding.List{hostnamesDoNotApply(inv, finding.HostnameUnused, machineHosts(inv))}
	}
	namesNothing := !slices.ContainsFunc(usages, func(use usage) bool { return use.applied > 0 })
	var findings finding.List
	for i, use := range usages {
		entry := inv.Config.Hostnames[i]
		isMisspelt := use.alwaysFailed() && len(use.failure.MissingVars) > 0
		switch {
		case len(use.needSecrets) > 0:
			findings.Add(needsSecret(entry.String(), use).At(entry.Origin))
		case use.tooEarly != "":
			findings.Add(runsTooEarly(entry.String(), use).At(entry.Origin))
		case namesNothing || isMisspelt:
			findings.Add(finding.New(finding.HostnameUnused, entry.String(),
				entry.String()+" never applies: it gives no machine a name",
				hostnameHint(entry, machineHosts(inv)[0].Machine),
			).At(entry.Origin))
		}
	}
	return findings
}

func hostnamesDoNotApply(inv *inventory.Inventory, code finding.Code, hosts []*inventory.Host) finding.Finding {
	return finding.New(code, hosts[0].Name,
		"`hostnames` does not apply to "+inventory.ListHosts(hosts)+", since outputs and ansible_host resources name their hosts",
		"change the names there, or with `name` under output_hosts",
	).At(inv.Config.Hostnames[0].Origin)
}

func needsSecret(title string, use usage) finding.Finding {
	return finding.New(finding.SensitiveRule, title,
		fmt.Sprintf("%s needs values of %s that Terraform marks sensitive, and is worked out without them",
			title, finding.FirstFew(use.needSecrets, 5)),
		inventory.RevealSecretsHint)
}

func runsTooEarly(title string, use usage) finding.Finding {
	return finding.New(finding.RuleFails, title,
		fmt.Sprintf("%s reads %s, which is not set yet when it runs", title, use.tooEarly),
		use.tooEarlyHint)
}
