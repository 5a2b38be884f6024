package inventory

import (
	"errors"
	"fmt"
	"slices"

	"tf-inventory/groups"
	"tf-inventory/internal/expr"
)

// usage sums up what one expression of the config gave for all machines.
type usage struct {
	tried, failed, applied int
	// example is a machine that the expression failed on, one with a wrong type if there is any, and failure says why.
	example *namedMachine
	failure trial
	// metWrongType is set by a failure other than something being undefined.
	metWrongType bool
	// tooEarly is a variable that the expression asked for, and that is set only after it runs.
	tooEarly string
	// needSecrets are the machines for which a sensitive value would have made a difference.
	needSecrets []string
}

func (u *usage) add(m *namedMachine, t trial) {
	u.tried++
	if t.applies {
		u.applied++
	}
	if t.needsSecret {
		u.needSecrets = append(u.needSecrets, m.title())
	}
	if t.err == nil {
		return
	}
	u.failed++
	isWrongType := !expr.IsUndefined(t.err)
	if u.example == nil || isWrongType && !u.metWrongType {
		u.example = m
		u.failure = t
		u.metWrongType = isWrongType
	}
}

func (u *usage) alwaysFailed() bool { return u.tried > 0 && u.failed == u.tried }
func (u *usage) neverApplied() bool { return u.tried > 0 && u.applied == 0 }

// ruleUsage sums up each entry of compose, groups and keyed_groups.
func (r *record) ruleUsage() []usage {
	usages := make([]usage, len(r.ruleList))
	for _, h := range r.hosts {
		m := h.machine
		for i, outcome := range m.outcomes {
			t := trial{applies: len(outcome.Groups) > 0 || outcome.Err == nil && outcome.Value != ""}
			// An unusable address has a warning of its own, and what a plan does not know is no fault.
			isRefused := errors.Is(outcome.Err, errBadAddress) || errors.Is(outcome.Err, errNoAddress)
			if !isRefused && !expr.IsUnknown(outcome.Err) {
				t.err = outcome.Err
			}
			usages[i].add(m.namedMachine, t)
		}
		for _, i := range m.needSecrets {
			usages[i].needSecrets = append(usages[i].needSecrets, m.title())
		}
	}
	return usages
}

// trialUsage sums up each of the count conditions or entries of hostnames, whose trials the function returns.
func (r *record) trialUsage(count int, trialsOf func(*namedMachine) []trial) []usage {
	usages := make([]usage, count)
	for _, m := range r.roster.all {
		for i, t := range trialsOf(m) {
			usages[i].add(m, t)
			if j := slices.IndexFunc(t.missing, r.isSetLater); j >= 0 {
				usages[i].tooEarly = t.missing[j]
			}
		}
	}
	return usages
}

func (r *record) conditionUsage() []usage {
	return r.trialUsage(len(r.conditions), func(m *namedMachine) []trial { return m.conditions })
}

func (r *record) hostnameUsage() []usage {
	return r.trialUsage(len(r.config.Hostnames), func(m *namedMachine) []trial {
		if m.whyNot != "" {
			return nil
		}
		return m.wish.trials
	})
}

// isSetLater reports whether a host has a variable that include, exclude and hostnames run too early to see.
func (b *Builder) isSetLater(name string) bool {
	switch name {
	case hostVar:
		return false // They see the one that `connect` gives, so it is missing only if the machine has no address.
	case "inventory_hostname", "inventory_hostname_short", "group_names":
		return true
	}
	return b.composed[name] || b.hostVars[name] || b.isForAnsibleOnly(name)
}

// isForAnsibleOnly reports whether the config sets a variable that no rule sees.
func (b *Builder) isForAnsibleOnly(name string) bool {
	_, isSet := findVar(b.config.Vars, name)
	return isSet || b.groupVars[name]
}

func (r *record) warnOfRules() []Finding {
	var findings []Finding
	for i, use := range r.ruleUsage() {
		rule := &r.ruleList[i]
		switch {
		case len(use.needSecrets) > 0:
			findings = append(findings, needsSecret(rule.title, use).at(rule.Origin))
		case rule.Kind == groups.Compose && use.alwaysFailed():
			findings = append(findings, problem("rule_fails", rule.title,
				fmt.Sprintf("%s fails on every host: %v", rule.title, use.failure.err),
				composeHint(rule, use.example, use.failure.err),
			).at(rule.Origin))
		}
	}
	return append(findings, r.warnOfUnseenVars()...)
}

// warnOfUnseenVars speaks of rules that ask for a variable of `vars` or of a group, which only Ansible sees.
func (r *record) warnOfUnseenVars() []Finding {
	if len(r.config.Rules.Groups)+len(r.config.Rules.KeyedGroups) == 0 {
		return nil
	}
	var findings []Finding
	for _, h := range r.hosts {
		for _, name := range h.machine.missing {
			if r.isForAnsibleOnly(name) && !r.composed[name] && name != hostVar {
				findings = appendNew(findings, advice("rule_fails", name,
					"a rule reads "+name+", but rules do not see the variables under `vars`",
					"set it under `compose` instead, where groups and keyed_groups see it"))
			}
		}
	}
	return findings
}

func (r *record) warnOfConditions() []Finding {
	var findings []Finding
	for i, use := range r.conditionUsage() {
		c := &r.conditions[i]
		switch {
		case len(use.needSecrets) > 0:
			findings = append(findings, needsSecret(c.String(), use).at(c.Origin))
		case use.alwaysFailed() || use.metWrongType:
			findings = append(findings, problem("rule_fails", c.String(),
				fmt.Sprintf("%s fails and counts as false, as for %s: %v", c, use.example.title(), use.failure.err),
				r.conditionHint(use.failure),
			).at(c.Origin))
		case use.tooEarly != "":
			findings = append(findings, r.runsTooEarly(c.String(), use).at(c.Origin))
		}
	}
	return findings
}

func (r *record) warnOfHostnames() []Finding {
	usages := r.hostnameUsage()
	if len(usages) == 0 || len(r.hosts) == 0 {
		return nil
	}
	if usages[0].tried == 0 {
		return []Finding{r.hostnamesDoNotApply(r.hosts)}
	}
	namesNothing := !slices.ContainsFunc(usages, func(use usage) bool { return use.applied > 0 })
	var findings []Finding
	for i, use := range usages {
		entry := &r.hostnames[i]
		isMisspelt := use.alwaysFailed() && len(use.failure.missing) > 0
		switch {
		case len(use.needSecrets) > 0:
			findings = append(findings, needsSecret(entry.String(), use).at(entry.Origin))
		case use.tooEarly != "":
			findings = append(findings, r.runsTooEarly(entry.String(), use).at(entry.Origin))
		case namesNothing || isMisspelt:
			findings = append(findings, advice("rule_unused", entry.String(),
				entry.String()+" never applies: it gives no machine a name",
				hostnameHint(entry, r.hosts[0].machine.namedMachine),
			).at(entry.Origin))
		}
	}
	return findings
}

func (r *record) hostnamesDoNotApply(hosts []*Host) Finding {
	return advice("hostnames_ignored", hosts[0].Name,
		"`hostnames` does not apply to "+listHosts(hosts)+", since outputs and ansible_host resources name their hosts",
		"change the names there, or with `name` under output_hosts",
	).at(r.hostnames[0].Origin)
}

func needsSecret(title string, use usage) Finding {
	return problem("sensitive_rule", title,
		fmt.Sprintf("%s needs values of %s that Terraform marks sensitive, and is worked out without them",
			title, listSome(use.needSecrets, 5)),
		revealSecretsHint)
}

func (r *record) runsTooEarly(title string, use usage) Finding {
	return problem("rule_fails", title,
		fmt.Sprintf("%s reads %s, which is not set yet when it runs", title, use.tooEarly),
		r.tooEarlyHint(use.tooEarly))
}
