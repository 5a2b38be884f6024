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

// addHostsWithoutMachine makes hosts of the entries of `hosts` that mean no machine. It warns of those that do nothing.
func addHostsWithoutMachine(inv *Inventory) {
	if len(inv.Config.Hosts) == 0 {
		return
	}
	var names []string
	isTaken := map[string]bool{}
	wasWanted := map[string]*Machine{}
	for _, m := range inv.Machines {
		if m.IsHost() {
			names = append(names, m.HostName)
			isTaken[m.HostName] = true
		}
		if m.WantedName != Localhost && (m.IsHost() || wasWanted[m.WantedName] == nil) {
			wasWanted[m.WantedName] = m
		}
	}
	for _, d := range inv.Config.Hosts {
		warn := func(lines ...string) {
			inv.Findings.Add(finding.New(finding.UnknownName, d.Name, lines...).At(d.Origin))
		}
		switch m := wasWanted[d.Name]; {
		case isTaken[d.Name]:
		case m != nil && m.IsExcluded: // An excluded machine does not come back this way.
		case m != nil:
			warn(fmt.Sprintf("hosts.%s applies to no host, because several machines wanted that name", d.Name),
				"give the machines distinct names, or name one as the table shows it, such as "+m.HostName)
		case d.saysHowToConnect():
			inv.Hosts = append(inv.Hosts, &Host{Name: d.Name, Vars: slices.Clone(d.Vars)})
		case !inv.hasOnlyEmptyStates():
			warn(fmt.Sprintf("hosts.%s: there is no such machine%s", d.Name, suggest.Hint(d.Name, names)),
				"for a host that is no machine, set ansible_host or ansible_connection")
		}
	}
}
