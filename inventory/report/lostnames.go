package report

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

var quotedText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`['"]([^'"]+)['"]`) })

// lostNames speaks of the files and rules that count on a name which a clash has taken away.
// Build has done so for `hosts` and for patterns.
func lostNames(inv *inventory.Inventory, connections *connect.Connections) finding.List {
	if len(inv.LostNames) == 0 {
		return nil
	}
	var findings finding.List
	for _, name := range connections.NamesWithHostVars(slices.Sorted(maps.Keys(inv.LostNames))) {
		findings.Add(inv.LostName("host_vars/"+name, name))
	}
	for _, rule := range inv.Rules {
		if !slices.ContainsFunc(rule.Paths, isHostName) {
			continue
		}
		for _, quoted := range quotedText().FindAllStringSubmatch(rule.Expr, -1) {
			name := strings.Trim(quoted[1], "^$")
			// The name may be meant as a part of the new ones, as in startswith('web') for web-0 and web-1.
			hasNoneOfIt := func(m *inventory.Machine) bool { return !strings.Contains(m.HostName, name) }
			if slices.ContainsFunc(inv.LostNames[name], hasNoneOfIt) {
				findings.AddOnce(inv.LostName(rule.Title, name).At(rule.Origin))
			}
		}
	}
	return findings
}

func isHostName(path expr.Path) bool {
	return path[0].Name == "inventory_hostname" || path[0].Name == "inventory_hostname_short"
}
