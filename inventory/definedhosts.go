package inventory

import (
	"errors"
	"fmt"
	"slices"

	"tf-inventory/groups"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/suggest"
)

// checkHostDefinitions returns the entries of `hosts` by name.
func checkHostDefinitions(entries []HostDefinition) (map[string]*HostDefinition, error) {
	byName := map[string]*HostDefinition{}
	for i := range entries {
		d := &entries[i]
		if err := d.check(); err != nil {
			return nil, finding.ErrorAt(d.Origin, fmt.Errorf("hosts.%s: %w", d.Name, err))
		}
		byName[d.Name] = d
	}
	return byName, nil
}

func (d *HostDefinition) check() error {
	if d.Name == "" || ansible.CleanHostName(d.Name) != d.Name {
		return errors.New("a host's name has only letters, digits and -_./\n" +
			"name each host by itself; for a pattern, give a group `hosts` and `vars`")
	}
	for _, v := range d.Vars {
		if v.Name == FactsVar {
			return errors.New("`tf` holds the machine's facts; give the variable another name")
		}
		if err := CheckAddressVar(v.Name, v.JSON); err != nil && !v.IsTemplate() {
			return fmt.Errorf("%s: %w", v.Name, err)
		}
	}
	return nil
}

// VarsForHost returns what the config's `hosts` has for a name.
func (c *Compiled) VarsForHost(name string) []ansible.Variable {
	if d := c.hostDefinitions[name]; d != nil {
		return d.Vars
	}
	return nil
}

// saysHowToConnect reports whether the definition is enough to make a host.
func (d *HostDefinition) saysHowToConnect() bool {
	isAddress := func(name string) bool { return slices.Contains(ansible.Host.Variables, name) }
	inVars := func(v ansible.Variable) bool { return isAddress(v.Name) || v.Name == "ansible_connection" }
	inStateVars := func(rule groups.Rule) bool { return isAddress(rule.Name) }
	return slices.ContainsFunc(d.Vars, inVars) || slices.ContainsFunc(d.StateVars, inStateVars)
}

// addHostsWithoutMachine makes hosts of the entries of `hosts` that mean no machine. It reports those that do nothing.
func addHostsWithoutMachine(inv *Inventory) {
	if len(inv.Config.Hosts) == 0 {
		return
	}
	names := HostNames(inv.Hosts)
	isMachine := map[string]bool{}
	for _, m := range inv.Machines {
		// An excluded machine does not come back this way.
		if m.IsHost() || m.IsExcluded && m.HostName != Localhost && len(inv.LostNames[m.HostName]) == 0 {
			isMachine[m.HostName] = true
		}
	}
	var unknown finding.List
	for _, d := range inv.Config.Hosts {
		switch {
		case isMachine[d.Name]:
		case len(inv.LostNames[d.Name]) > 0:
			inv.Findings.Add(inv.LostName("hosts."+d.Name, d.Name).At(d.Origin))
		case d.saysHowToConnect():
			inv.Hosts = append(inv.Hosts, &Host{Name: d.Name, Vars: slices.Clone(d.Vars)})
		case !inv.hasOnlyEmptyStates():
			if len(unknown) == mostHints {
				names = nil
			}
			code := finding.UnknownName
			if suggest.SureSlip(d.Name, names) != "" {
				code = finding.MisspeltName
			}
			unknown.Add(finding.New(code, d.Name,
				fmt.Sprintf("hosts.%s: there is no such machine%s", d.Name, suggest.Hint(d.Name, names)),
				"for a host that is no machine, set ansible_host or ansible_connection",
			).At(d.Origin))
		}
	}
	inv.Findings.Add(unknown...)
}
