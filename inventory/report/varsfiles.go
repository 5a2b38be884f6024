package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tf-inventory/groups"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

// mostHints limits the search for near names, each of which looks at every host.
const mostHints = 20

// checkVarsFiles speaks of the files in group_vars/ and host_vars/ that apply to nobody, as after a label is renamed.
func checkVarsFiles(inv *inventory.Inventory, connections *connect.Connections) finding.List {
	if len(inv.Hosts) == 0 {
		return nil
	}
	// These groups exist only while they have hosts, or only with a plan.
	mayBeGroup := append([]string{"all", "ungrouped", "status_running", "status_stopped"}, inventory.ChangeGroups...)
	for _, rule := range inv.Rules {
		if rule.Kind == groups.Conditional {
			mayBeGroup = append(mayBeGroup, inv.Config.GroupName(rule.Name))
		}
	}
	// A lost name has a finding of its own, and an excluded machine may be the bastion.
	mayBeHost := append(slices.Collect(maps.Keys(inv.LostNames)), inventory.Localhost, "127.0.0.1")
	for _, m := range inv.Machines {
		mayBeHost = append(mayBeHost, m.HostName)
	}
	groupFiles, hostFiles := connections.VarsFiles()
	return slices.Concat(
		unusedVarsFiles("group", groupFiles, inventory.GroupNames(inv.Groups), mayBeGroup),
		unusedVarsFiles("host", hostFiles, inventory.HostNames(inv.Hosts), mayBeHost),
	)
}

func unusedVarsFiles(kind string, files []ansible.VarsFile, names, otherNames []string) finding.List {
	isKnown := map[string]bool{}
	for _, name := range slices.Concat(names, otherNames) {
		folder, _, _ := strings.Cut(name, "/") // A name with a slash leads into a subfolder.
		isKnown[folder] = true
	}
	var findings finding.List
	for _, file := range files {
		if isKnown[file.Name] {
			continue
		}
		if len(findings) == mostHints {
			names = nil
		}
		hint := nearest(file.Name, names)
		findings.Add(finding.New(finding.UnusedVars, file.Path,
			fmt.Sprintf("%s applies to nobody: there is no %s %s%s", file.Path, kind, file.Name, hint),
			"rename or delete it, unless another inventory has that "+kind))
	}
	return findings
}

// nearest also finds a name whose last word was changed, as role_frontend for role_web.
func nearest(name string, names []string) string {
	if hint := suggest.Hint(name, names); hint != "" {
		return hint
	}
	stem := name[:strings.LastIndexAny(name, "_-")+1]
	alike := slices.DeleteFunc(slices.Clone(names), func(other string) bool { return !strings.HasPrefix(other, stem) })
	if stem == "" || len(alike) == 0 {
		return ""
	}
	return "; the nearest: " + finding.FirstFew(alike, 3)
}
