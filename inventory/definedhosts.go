package inventory

import (
	"errors"
	"fmt"
	"slices"

	"tf-inventory/internal/suggest"
	"tf-inventory/inventory/internal/naming"
)

func (b *Builder) compileHostDefinitions() error {
	b.hostDefinitions = map[string]*HostDefinition{}
	b.hostVars = map[string]bool{}
	for i := range b.config.Hosts {
		d := &b.config.Hosts[i]
		if err := d.check(); err != nil {
			return located(d.Origin, fmt.Errorf("hosts.%s: %w", d.Name, err))
		}
		b.hostDefinitions[d.Name] = d
		for _, v := range d.Vars {
			b.hostVars[v.Name] = true
		}
	}
	return nil
}

func (d *HostDefinition) check() error {
	if d.Name == "" || naming.Clean(d.Name) != d.Name {
		return errors.New("a host's name has only letters, digits and -_./\n" +
			"name each host by itself; for a pattern, give a group `hosts` and `vars`")
	}
	for _, v := range d.Vars {
		if v.Name == tfVar {
			return errors.New("`tf` holds the machine's facts; give the variable another name")
		}
		if err := checkAddressVar(v.Name, v.JSON); err != nil && !v.isTemplate() {
			return fmt.Errorf("%s: %w", v.Name, err)
		}
	}
	return nil
}

// varsForHost returns what the config's `hosts` has for a name.
func (b *Builder) varsForHost(name string) []Var {
	if d := b.hostDefinitions[name]; d != nil {
		return d.Vars
	}
	return nil
}

// saysHowToConnect reports whether the definition is enough to make a host.
func (d *HostDefinition) saysHowToConnect() bool {
	return slices.ContainsFunc(d.Vars, func(v Var) bool {
		return v.Name == hostVar || v.Name == "ansible_ssh_host" || v.Name == "ansible_connection"
	})
}

// hostsWithoutMachine makes hosts of the entries of `hosts` that mean no machine. It warns of those that do nothing.
func (b *Builder) hostsWithoutMachine(in *input, r *roster) (hosts []*Host, warnings []Finding) {
	if len(b.config.Hosts) == 0 {
		return nil, nil
	}
	var names []string
	isTaken := map[string]bool{}
	wasWanted := map[string]*namedMachine{}
	for _, m := range r.all {
		if m.whyNot == "" {
			names = append(names, m.name.Name)
			isTaken[m.name.Name] = true
		}
		if m.wish.Name != localhost && (m.whyNot == "" || wasWanted[m.wish.Name] == nil) {
			wasWanted[m.wish.Name] = m
		}
	}
	for _, d := range b.config.Hosts {
		warn := func(lines ...string) {
			warnings = append(warnings, problem("unknown_name", d.Name, lines...).at(d.Origin))
		}
		switch m := wasWanted[d.Name]; {
		case isTaken[d.Name]:
		case m != nil && m.isExcluded: // An excluded machine does not come back this way.
		case m != nil:
			warn(fmt.Sprintf("hosts.%s applies to no host, because several machines wanted that name", d.Name),
				"give the machines distinct names, or name one as the table shows it, such as "+m.name.Name)
		case d.saysHowToConnect():
			hosts = append(hosts, &Host{Name: d.Name, Vars: slices.Clone(d.Vars)})
		case !in.isEmpty():
			warn(fmt.Sprintf("hosts.%s: there is no such machine%s", d.Name, suggest.Hint(d.Name, names)),
				"for a host that is no machine, set ansible_host or ansible_connection")
		}
	}
	return hosts, warnings
}
