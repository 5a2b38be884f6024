package inventory

import (
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/declared"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/inventory/internal/naming"
)

// matchDeclaredHosts finds the machine that each declared host means. One that means none joins the roster itself.
func (b *Builder) matchDeclaredHosts(r *roster) error {
	index := machineIndex{}
	for _, m := range r.all {
		// The excluded machines count too, so that a declaration does not bring one of them back.
		if m.whyNot == "" || m.isExcluded {
			index.add(m, []*source{m.source, anySource}, "")
		}
	}
	for _, d := range r.declaredHosts {
		matches := index.byName(d)
		if b.config.DeclaredHostsNameMachines && d.Machine.Resource.Type != machine.OutputType {
			matches = takeOver(index, d, matches)
		}
		if len(matches) == 0 {
			matches = b.excludedAtItsAddress(index, d)
			r.warnings = append(r.warnings, warnOfOtherPort(d, matches)...)
		}
		if len(matches) > 1 {
			r.warnings = append(r.warnings, ambiguousName(d, matches))
		}
		if len(matches) != 1 {
			own, err := b.hostOfItsOwn(d)
			if err != nil {
				return err
			}
			r.all = append(r.all, own)
			// Other sources do not find it: two networks can each have a host of one name at one address.
			index.add(own, []*source{d.source}, d.address)
			matches = []*namedMachine{own}
		}
		matches[0].declarations = append(matches[0].declarations, d)
		r.machineOf[d] = matches[0]
	}
	return nil
}

// takeOver gives a declared host's name to the machine that it points at, by name or else by address.
// A machine has one name, so a second declaration that points at it stays a host of its own.
func takeOver(index machineIndex, d *declaredHost, byName []*namedMachine) []*namedMachine {
	matches := byName
	if len(matches) == 0 {
		matches = index.byAddress(d)
	}
	if len(matches) != 1 || matches[0].isExcluded || matches[0].isDeclared() {
		return byName
	}
	m := matches[0]
	name := naming.Clean(d.Machine.Name)
	if name == "" || m.wish.isDeclared && m.wish.Name != name {
		return nil
	}
	if len(byName) == 0 && d.address == "" {
		// The name is the address that its author chose, and `connect` might choose another.
		d.Vars = append(d.Vars, declared.Var{Name: hostVar, JSON: rawjson.Quote(d.Machine.Name)})
	}
	renamed := *m.chosenMachine
	renamed.wish = nameWish{Choice: naming.Choice{Name: name, Rank: plainName}, isDeclared: true}
	m.chosenMachine = &renamed
	return matches
}

// hostOfItsOwn takes a declared host through the earlier stages. It has its name, so `hostnames` does not apply.
func (b *Builder) hostOfItsOwn(d *declaredHost) (*namedMachine, error) {
	found := b.describe(&d.Machine, d.source)
	chosen, err := b.choose(found, nil)
	return &namedMachine{chosenMachine: &chosen, name: chosen.wish.Choice}, err
}

// excludedAtItsAddress returns the excluded machine that a declared host of another name points at, if there is one.
// Conditions that leave out a machine only for its type choose between machines and declared hosts; they do not count.
func (b *Builder) excludedAtItsAddress(index machineIndex, d *declaredHost) []*namedMachine {
	matches := index.byAddress(d)
	if len(matches) == 0 || slices.ContainsFunc(matches, func(m *namedMachine) bool { return !m.isExcluded }) {
		return nil
	}
	asDeclared := *matches[0].Machine
	resource := *asDeclared.Resource
	resource.Type = d.Machine.Resource.Type
	asDeclared.Resource = &resource
	trials, err := b.tryConditions(b.describe(&asDeclared, matches[0].source), nil)
	if err == nil && b.whyExcluded(trials) == "" {
		return nil
	}
	return matches[:1]
}

// warnOfOtherPort speaks up where the address may be that of a gateway, with the declared host behind it.
func warnOfOtherPort(d *declaredHost, excluded []*namedMachine) []Finding {
	port := d.Text("ansible_port")
	if len(excluded) == 0 || port == "" || port == "22" {
		return nil
	}
	return []Finding{advice("excluded_by_address", d.Origin,
		fmt.Sprintf("%s is no host, because it has the address of %s, which is excluded",
			d.Origin, excluded[0].title()),
		"if it is another machine behind a port of that one, do not exclude that one")}
}

func ambiguousName(d *declaredHost, matches []*namedMachine) Finding {
	return problem("ambiguous_name", d.Origin,
		fmt.Sprintf("%s is named like %d machines, so it is a host of its own", d.Origin, len(matches)),
		"give it the name of one host, such as "+matches[0].name.Name)
}

// machineIndex finds machines by a name, an address or both.
type machineIndex map[machineKey][]*namedMachine

// machineKey has "" for any name or any address.
type machineKey struct {
	name, address string
	source        *source
}

// anySource stands in a machineKey for every source.
var anySource *source

func (index machineIndex) add(m *namedMachine, sources []*source, declaredAddress string) {
	put := func(key machineKey) {
		list := index[key]
		if len(list) == 0 || list[len(list)-1] != m {
			index[key] = append(list, m)
		}
	}
	addresses := append([]string{declaredAddress, m.PublicIP, m.PrivateIP, m.IPv6}, m.DNSNames()...)
	addresses = slices.DeleteFunc(addresses, func(address string) bool { return address == "" })
	for _, address := range addresses {
		put(machineKey{address: strings.ToLower(address), source: m.source})
	}
	for _, name := range []string{m.name.Name, m.wish.Name, naming.Clean(m.Name)} {
		if name == "" {
			continue
		}
		for _, s := range sources {
			put(machineKey{name: name, source: s})
			for _, address := range addresses {
				put(machineKey{name: name, address: address, source: s})
			}
		}
	}
}

// byName returns the machines that are named like a declared host, from the surest way to match that finds any.
func (index machineIndex) byName(d *declaredHost) []*namedMachine {
	name := naming.Clean(d.Machine.Name)
	if name == "" {
		return nil
	}
	keys := []machineKey{{name, d.address, d.source}}
	// Another address means another machine, unless it is an ansible_host beside the machine in one state.
	if d.Machine.Resource.Type != machine.OutputType {
		keys = append(keys, machineKey{name, "", d.source})
	}
	keys = append(keys, machineKey{name, d.address, anySource})
	for _, key := range keys {
		if matches := index[key]; len(matches) > 0 {
			return matches
		}
	}
	return nil
}

// byAddress returns the machines of the declared host's own source that Ansible would reach in its place.
func (index machineIndex) byAddress(d *declaredHost) []*namedMachine {
	address := d.address
	if address == "" {
		address = d.Machine.Name // With no ansible_host, Ansible connects to the name.
	}
	return index[machineKey{address: strings.ToLower(address), source: d.source}]
}
