package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
	"tf-inventory/inventory/internal/declared"
)

// severalAddresses speaks of declared hosts that stand for several machines. A play would reach one of them, or none.
func severalAddresses(inv *inventory.Inventory) finding.List {
	var findings finding.List
	for _, d := range inv.Declarations {
		switch given := strongestAddresses(d.Vars); {
		case !d.Means.IsHost():
		case len(given) > 1:
			findings.Add(finding.New(finding.SeveralAddresses, d.Origin,
				fmt.Sprintf("%s and others declare the one host %s at %d addresses",
					d.Origin, d.Means.HostName, len(given)),
				"give each ansible_host resource a name of its own, and apply"))
		case len(given) == 0 && d.Means.IsDeclared() && isListOfAddresses(d.Machine.Name):
			findings.Add(finding.New(finding.SeveralAddresses, d.Origin,
				"the name of "+d.Origin+" is a list of addresses, but it declares one host",
				"declare a host for each address with count or for_each, and apply"))
		}
	}
	return findings
}

// strongestAddresses returns the values of ansible_host that no other outranks. vars has the strongest last.
func strongestAddresses(vars []declared.Var) []string {
	given := lo.Filter(vars, func(v declared.Var, _ int) bool {
		return v.Name == inventory.HostVar && rawjson.Text(v.JSON) != ""
	})
	return lo.Uniq(lo.FilterMap(given, func(v declared.Var, _ int) (string, bool) {
		return hostaddr.Fold(rawjson.Text(v.JSON)), v.Priority == given[len(given)-1].Priority
	}))
}

// isListOfAddresses recognises what join() and jsonencode() make of a list.
func isListOfAddresses(name string) bool {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`,;"[]`, r) })
	isOther := func(part string) bool { return !hostaddr.Valid(part) || !strings.ContainsAny(part, ".:") }
	return len(parts) > 1 && !slices.ContainsFunc(parts, isOther)
}

var (
	variableName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`) })
	// A template reads these words as its own.
	templateWords = strings.Fields("true false none True False None not")
)

// checkVariableNames speaks of the names that ansible-core deprecates, and refuses from 2.23.
func checkVariableNames(inv *inventory.Inventory) finding.List {
	var findings finding.List
	isSeen := map[string]bool{}
	check := func(owner string, vars []ansible.Variable) {
		for _, v := range vars {
			if !isSeen[v.Name] && (!variableName().MatchString(v.Name) || slices.Contains(templateWords, v.Name)) {
				findings.Add(finding.New(finding.InvalidName, v.Name,
					fmt.Sprintf("Ansible 2.23 will refuse the name of the variable %q of %s", v.Name, owner),
					"use letters, digits and underscores, with no digit first, and none of Jinja's words"))
			}
			isSeen[v.Name] = true
		}
	}
	check("all", inv.Vars)
	for _, g := range inv.Groups {
		check(g.Name, g.Vars)
	}
	for _, h := range inv.Hosts {
		check(h.Name, h.Vars)
	}
	return findings
}
