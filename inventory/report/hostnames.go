package report

import (
	"fmt"
	"slices"

	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
)

func warnOfHostnames(inv *inventory.Inventory) finding.List {
	usages := hostnameUsage(inv)
	if len(usages) == 0 || !hasMachineHosts(inv) {
		return nil
	}
	if usages[0].tried == 0 {
		return finding.List{hostnamesDoNotApply(inv, finding.HostnameUnused, machineHosts(inv))}
	}
	namesNothing := !slices.ContainsFunc(usages, func(use usage) bool { return use.applied > 0 })
	var findings finding.List
	for i, use := range usages {
		entry := inv.Config.Hostnames[i]
		isMisspelt := use.alwaysFailed() && len(use.failures[0].MissingVars) > 0
		switch {
		case len(use.needSecrets) > 0:
			findings.Add(needsSecret(inv, entry.String(), entry.Name+" "+entry.Prefix, use).At(entry.Origin))
		case use.tooEarly != "":
			findings.Add(finding.New(finding.HostnameUnused, entry.String(),
				fmt.Sprintf("%s reads %s, which is not set yet when it runs", entry, use.tooEarly),
				use.tooEarlyHint,
			).At(entry.Origin))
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
		"`hostnames` does not apply to "+inventory.ListHosts(hosts)+
			", since outputs and ansible_host resources name their hosts",
		"change the names there, or with `name` under output_hosts",
	).At(inv.Config.Hostnames[0].Origin)
}
