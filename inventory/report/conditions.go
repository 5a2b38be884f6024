package report

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

	"tf-inventory/groups"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/expr"
	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
	"tf-inventory/inventory/internal/resources"
)

// decision is an expression that decides who is a host, which groups it has or where it is. Where it fails, it gives
// the host nothing, as in Ansible. That is right for a value that is merely absent, and an error otherwise.
type decision struct {
	usage
	inv           *inventory.Inventory
	title, source string
	// kind is Conditional for include and exclude too.
	kind  groups.Kind
	paths []expr.Path
	// comparisons are empty unless the expression is a condition.
	comparisons []expr.Comparison
	// lookup returns a variable of a machine as the expression sees it.
	lookup func(m *inventory.Machine, name string) (json string, found bool)
	// isGiven reports whether a variable is known to the expression, whatever the machines have.
	isGiven func(name string) bool
	// unseenHint says what to write in the place of a variable that exists, but not for this expression, or "".
	unseenHint func(name string) string
}

// judgeConditions returns the faults of include and exclude.
func judgeConditions(inv *inventory.Inventory) finding.List {
	var findings finding.List
	for i, use := range conditionUsage(inv) {
		c := &inv.Conditions[i]
		d := decision{
			usage: use, inv: inv, title: c.String(), source: c.Expr, kind: groups.Conditional, paths: c.Paths(),
			comparisons: c.Comparisons(),
			lookup:      (*inventory.Machine).Lookup,
			isGiven:     func(name string) bool { return name == inventory.HostVar || inv.IsSharedVar(name) },
			unseenHint:  inv.HintForLateVar,
		}
		if fault, isFaulty := d.fault(); isFaulty {
			findings.Add(fault.At(c.Origin))
		}
	}
	return findings
}

// judgeRules returns the faults of compose, groups and keyed_groups.
func judgeRules(inv *inventory.Inventory) finding.List {
	var findings finding.List
	vars := newRuleVars(inv)
	for i, use := range ruleUsage(inv) {
		rule := &inv.Rules[i]
		if rule.IsDecisive {
			if fault, isFaulty := vars.decisionOf(rule, use).fault(); isFaulty {
				findings.Add(fault.At(rule.Origin))
				continue
			}
		}
		if rule.Kind == groups.Compose && use.alwaysFailed() {
			first := use.failures[0]
			findings.Add(finding.New(finding.RuleFails, rule.Title,
				fmt.Sprintf("%s fails on every host: %v", rule.Title, first.Err),
				composeHint(inv, rule.Name, rule.Expr, first.machine, first.Err),
			).At(rule.Origin))
		}
	}
	return findings
}

// ruleVars has the names of the variables that the config gives, by where they come from.
type ruleVars struct {
	inv                            *inventory.Inventory
	composed, forHosts, forAnsible map[string]bool
}

func newRuleVars(inv *inventory.Inventory) ruleVars {
	vars := ruleVars{inv, map[string]bool{}, map[string]bool{}, inv.Config.VarsOnlyForAnsible()}
	for _, rule := range inv.Config.Rules.Compose {
		vars.composed[rule.Name] = true
	}
	for _, name := range []string{inventory.HostVar, "inventory_hostname", "inventory_hostname_short", "group_names"} {
		vars.forHosts[name] = true
	}
	for _, host := range inv.Config.Hosts {
		for _, v := range host.Vars {
			vars.forHosts[v.Name] = true
		}
	}
	return vars
}

func (vars ruleVars) decisionOf(rule *inventory.Rule, use usage) *decision {
	seesComposed := rule.Kind != groups.Compose
	d := &decision{usage: use, inv: vars.inv, title: rule.Title, source: rule.Expr, kind: rule.Kind, paths: rule.Paths}
	d.comparisons = rule.Comparisons
	d.lookup = func(m *inventory.Machine, name string) (string, bool) {
		if m.Host != nil && name != inventory.FactsVar && (seesComposed || !vars.composed[name]) {
			if v, found := ansible.Find(m.Host.Vars, name); found {
				return v.JSON, true
			}
		}
		return m.Lookup(name)
	}
	d.isGiven = func(name string) bool {
		return vars.forHosts[name] || seesComposed && vars.composed[name] || vars.inv.IsSharedVar(name)
	}
	d.unseenHint = func(name string) string {
		if vars.forAnsible[name] && seesComposed {
			return "rules do not see the variables under `vars`; set it under `compose`, where groups see it"
		}
		return ""
	}
	return d
}

// fault returns the first reason why the expression's results cannot be trusted.
func (d *decision) fault() (fault finding.Finding, isFaulty bool) {
	if len(d.needSecrets) > 0 {
		return needsSecret(d.inv, d.title, d.source, d.usage), true
	}
	if d.tried == 0 {
		return fault, false
	}
	for _, path := range d.paths {
		if fault, isFaulty = d.keyAfterDot(path); isFaulty {
			return fault, true
		}
		if fault, isFaulty = d.unknownName(path); isFaulty {
			return fault, true
		}
	}
	if i := slices.IndexFunc(d.failures, d.isWrongType); i >= 0 {
		failed := d.failures[i]
		hint := "convert the value, as in `labels.cores | int`, or stand in for null, as in `tags | default([], true)`"
		if d.kind == groups.Conditional && d.source == "" {
			hint = "write a condition, `{hosts: [NAME]}`, or `{}` for a group that may be empty"
		}
		return finding.New(finding.WrongType, d.title,
			fmt.Sprintf("%s fails for %s: %v", d.title, failed.machine.Title(), failed.Err), hint), true
	}
	if d.alwaysFailed() {
		// Only a look-up in tf_resources, tf_outputs or state_vars has an owner.
		err := d.failures[0].Err
		if missing, _ := expr.AsUndefined(err); missing.Owner != nil {
			return finding.New(finding.UnknownVariable, d.title,
				fmt.Sprintf("%s fails for every machine: %v", d.title, err),
				resources.Explain(d.inv.Resources(), err, err)), true
		}
	}
	if fault, isFaulty = d.unseenGroup(); isFaulty {
		return fault, true
	}
	return d.wrongComparison()
}

// unseenGroup finds a rule that looks in group_names for a group whose members the config chooses.
func (d *decision) unseenGroup() (fault finding.Finding, isFaulty bool) {
	if !slices.ContainsFunc(d.paths, func(path expr.Path) bool { return path[0].Name == "group_names" }) {
		return fault, false
	}
	chosen := d.inv.Config.ChosenGroups()
	for _, test := range groupTest().FindAllStringSubmatch(d.source, -1) {
		isDeclared := func(m *inventory.Machine) bool {
			return slices.ContainsFunc(m.GivenGroups, func(g *inventory.GivenGroup) bool { return g.Name == test[1] })
		}
		if chosen[test[1]] && !slices.ContainsFunc(d.inv.Machines, isDeclared) {
			return finding.New(finding.UnknownVariable, d.title,
				fmt.Sprintf("%s looks for %s in group_names, which lacks the groups of the config", d.title, test[1]),
				"repeat that group's condition, or select its hosts with `{hosts: "+test[1]+"}`"), true
		}
	}
	return fault, false
}

// unknownName finds a path that leads nowhere on any machine. It lets that pass for a label, and where the expression
// provides for it with `default` or the like, as one for several clouds does. A slip never passes.
func (d *decision) unknownName(path expr.Path) (fault finding.Finding, isFaulty bool) {
	if d.isGiven(path[0].Name) {
		return fault, false
	}
	end, isDead := findDeadEnd(path, d.inv.Machines, d.lookup)
	if !isDead {
		return fault, false
	}
	step := path[end.step]
	hint := ""
	failsThere := slices.ContainsFunc(d.failures, func(f failure) bool { return errors.Is(f.Err, step.Missing) })
	switch meant := end.slip(step.Name, d.paths); {
	case end.step == 0 && d.unseenHint(step.Name) != "":
		hint = d.unseenHint(step.Name)
	case meant == "" && (end.mayBeAbsent || !failsThere || d.kind == groups.Keyed):
		return fault, false
	case d.kind == groups.Compose && failsThere && end.step == 0:
		first := d.failures[0]
		hint = composeHint(d.inv, strings.TrimPrefix(d.title, "compose."), d.source, first.machine, first.Err)
	case meant != "":
		hint = fmt.Sprintf("did you mean %q?", meant)
	default:
		hint = end.hint(step.Name, d.inv.Machines)
	}
	return finding.New(finding.UnknownVariable, d.title,
		fmt.Sprintf("%s reads %s, which no machine has", d.title, step.Missing.Subject), hint), true
}

var groupTest = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`['"]([^'"]+)['"] +(?:not +)?in +group_names`)
})

// turnsFalseAround matches the words by which a part that is false can make a condition true.
var turnsFalseAround = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(not|or|else)\b`) })

// searchesOnly matches a condition such as `'web' in tags or 'db' in tags`, which is false if all it reads is null.
var searchesOnly = sync.OnceValue(func() *regexp.Regexp {
	const search = `('[^']*'|"[^"]*")\s+in\s+[\w.]+`
	return regexp.MustCompile(`^[\s(]*` + search + `([\s)]+or[\s(]+` + search + `)*[\s)]*$`)
})

// isWrongType lets a failure on null pass where "false" is the right answer, as for `'web' in tags` with no tags.
func (d *decision) isWrongType(f failure) bool {
	isNull := func(path expr.Path) bool {
		_, value := follow(path, f.machine, d.lookup)
		return value == "null"
	}
	switch {
	case expr.IsUndefined(f.Err):
		return false
	case d.kind == groups.Conditional && turnsFalseAround().MatchString(d.source):
		return !searchesOnly().MatchString(d.source) || !lo.EveryBy(d.paths, isNull)
	}
	return !slices.ContainsFunc(d.paths, isNull)
}
