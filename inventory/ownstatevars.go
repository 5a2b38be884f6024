package inventory

import (
	"slices"

	"tf-inventory/groups"
	"tf-inventory/internal/ansible"
)

// ownStateVars are the state_vars of one group, or of one entry of `hosts`.
type ownStateVars struct {
	// Either group or host is set.
	group, host string
	entries     []stateVar
}

func compileOwnStateVars(config *Config) ([]ownStateVars, error) {
	var compiled []ownStateVars
	var err error
	add := func(own ownStateVars, key string, rules []groups.Rule, vars []ansible.Variable) {
		if err == nil && len(rules) > 0 {
			own.entries, err = compileStateVars(key+".state_vars", rules, vars)
			compiled = append(compiled, own)
		}
	}
	for _, d := range config.Groups {
		add(ownStateVars{group: config.GroupName(d.Name)}, "groups."+d.Name, d.StateVars, d.Vars)
	}
	for _, d := range config.Hosts {
		add(ownStateVars{host: d.Name}, "hosts."+d.Name, d.StateVars, d.Vars)
	}
	return compiled, err
}

// addOwnStateVars passes over an empty group and a host that is gone. What they read has often gone with them.
func addOwnStateVars(inv *Inventory, owners []ownStateVars) error {
	if len(owners) == 0 {
		return nil
	}
	hostByName := make(map[string]*Host, len(inv.Hosts))
	for _, h := range inv.Hosts {
		hostByName[h.Name] = h
	}
	for _, own := range owners {
		var vars *[]ansible.Variable
		switch h, g := hostByName[own.host], inv.Group(own.group); {
		case h != nil:
			vars = &h.Vars
		case own.group == "all":
			vars = &inv.Vars
		case g != nil && len(g.AllHosts()) > 0:
			vars = &g.Vars
		default:
			continue
		}
		for i := range own.entries {
			v, err := own.entries[i].evaluate(inv)
			if err != nil {
				return err
			}
			if v.JSON != "" {
				*vars = ansible.Set(*vars, v)
			}
		}
	}
	return nil
}

// allStateVars returns the entries of state_vars at the top, in groups and in hosts.
func (c *Config) allStateVars() []groups.Rule {
	all := slices.Clone(c.StateVars)
	for _, d := range c.Groups {
		all = append(all, d.StateVars...)
	}
	for _, d := range c.Hosts {
		all = append(all, d.StateVars...)
	}
	return all
}

// StateVarsForHost returns the state_vars that the config's `hosts` has for a name.
func (c *Compiled) StateVarsForHost(name string) []groups.Rule {
	if d := c.hostDefinitions[name]; d != nil {
		return d.StateVars
	}
	return nil
}
