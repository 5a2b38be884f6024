package inventory

import (
	"cmp"
	"fmt"
	"slices"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/declared"
)

// matchDeclaredHosts finds the machine that each declared host means. One that means none joins the machines itself.
func matchDeclaredHosts(inv *Inventory) error {
	if len(inv.Declarations) == 0 {
		return nil
	}
	index, err := indexMachines(inv.Machines)
	if err != nil {
		return err
	}
	for _, d := range inv.Declarations {
		matches := index.byName(d)
		if inv.Config.DeclaredHostsNameMachines && !d.own.IsFromOutput() {
			matches = giveNameToMachine(index, d, matches)
		}
		if len(matches) == 0 {
			matches = excludedAtItsAddress(index, d)
			inv.Findings.Add(warnOfOtherPort(d, matches)...)
		}
		if len(matches) > 1 {
			inv.Findings.Add(finding.New(finding.AmbiguousName, d.Origin,
				fmt.Sprintf("%s is named like %d machines, so it is a host of its own", d.Origin, len(matches)),
				"give it the name of one host, such as "+index.nameOf(matches[0])))
		}
		if len(matches) != 1 {
			inv.Machines = append(inv.Machines, d.own)
			// Other sources do not find it: two networks can each have a host of one name at one address.
			index.add(d.own, []*Source{d.Source}, d.address)
			matches = []*Machine{d.own}
		}
		d.Means = matches[0]
		d.Means.Declarations = append(d.Means.Declarations, d)
	}
	return nil
}

// giveNameToMachine gives a declared host's name to the machine that it points at, by name or else by address.
// A machine has one name, so a second declaration that points at it stays a host of its own.
func giveNameToMachine(index machineIndex, d *Declaration, byName []*Machine) []*Machine {
	matches := byName
	if len(matches) == 0 {
		matches = index.byAddress(d)
	}
	if len(matches) != 1 || matches[0].IsExcluded || matches[0].IsDeclared() {
		return byName
	}
	m := matches[0]
	name := ansible.CleanHostName(d.own.Name)
	if name == "" || m.IsNamedByDeclaration && m.WantedName != name {
		return nil
	}
	if len(byName) == 0 && d.address == "" {
		// The name is the address that its author chose, and `connect` might choose another.
		d.Vars = append(d.Vars, declared.Var{Name: HostVar, JSON: rawjson.Quote(d.own.Name)})
	}
	m.WantedName, m.wantedRank, m.IsNamedByDeclaration = name, int(Plain), true
	m.nameEntries, m.Hostnames, m.HasProvisionalName = nil, nil, false
	return matches
}

// excludedAtItsAddress returns the excluded machine that a declared host of another name points at, if there is one.
func excludedAtItsAddress(index machineIndex, d *Declaration) []*Machine {
	matches := index.byAddress(d)
	isKept := func(m *Machine) bool { return !m.IsExcluded }
	if len(matches) == 0 || slices.ContainsFunc(matches, isKept) ||
		slices.Contains(matches[0].keptAsTypes, d.own.Resource.Type) {
		return nil
	}
	return matches[:1]
}

// warnOfOtherPort speaks up where the address may be that of a gateway, with the declared host behind it.
func warnOfOtherPort(d *Declaration, excluded []*Machine) finding.List {
	port := d.Text("ansible_port")
	if len(excluded) == 0 || port == "" || port == "22" {
		return nil
	}
	return finding.List{finding.New(finding.ExcludedByAddress, d.Origin,
		fmt.Sprintf("%s is no host, because it has the address of %s, which is excluded",
			d.Origin, excluded[0].Title()),
		"if it is another machine behind a port of that one, do not exclude that one")}
}

// machineIndex finds machines by a name, an address or both.
type machineIndex struct {
	machines map[machineKey][]*Machine
	// namesAfterClashes has the name that each machine would get without the declared hosts. A declaration may use it,
	// since users copy names from the table.
	namesAfterClashes map[*Machine]string
}

// machineKey has "" for any name or any address, and nil for any source.
type machineKey struct {
	name, address string
	source        *Source
}

func indexMachines(machines []*Machine) (machineIndex, error) {
	index := machineIndex{map[machineKey][]*Machine{}, map[*Machine]string{}}
	kept := slices.DeleteFunc(slices.Clone(machines), func(m *Machine) bool { return !m.IsHost() })
	names, err := distinctNames(kept)
	for i, choice := range names {
		index.namesAfterClashes[kept[i]] = choice.name
	}
	for _, m := range machines {
		// The excluded machines count too, so that a declaration does not bring one of them back.
		if m.IsHost() || m.IsExcluded {
			index.add(m, []*Source{m.Source, nil}, "")
		}
	}
	return index, err
}

func (index machineIndex) nameOf(m *Machine) string {
	return cmp.Or(index.namesAfterClashes[m], m.WantedName)
}

func (index machineIndex) add(m *Machine, sources []*Source, declaredAddress string) {
	put := func(key machineKey) {
		list := index.machines[key]
		if len(list) == 0 || list[len(list)-1] != m {
			index.machines[key] = append(list, m)
		}
	}
	addresses := hostaddr.FoldAll(append(m.Addresses(), declaredAddress)...)
	for _, address := range addresses {
		put(machineKey{address: address, source: m.Source})
	}
	for _, name := range []string{index.nameOf(m), m.WantedName, ansible.CleanHostName(m.Name)} {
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
func (index machineIndex) byName(d *Declaration) []*Machine {
	name, address := ansible.CleanHostName(d.own.Name), hostaddr.Fold(d.address)
	if name == "" {
		return nil
	}
	keys := []machineKey{{name, address, d.Source}}
	// Another address means another machine, unless it is an ansible_host beside the machine in one state.
	if !d.own.IsFromOutput() {
		keys = append(keys, machineKey{name, "", d.Source})
	}
	keys = append(keys, machineKey{name, address, nil})
	for _, key := range keys {
		if matches := index.machines[key]; len(matches) > 0 {
			return matches
		}
	}
	return nil
}

// byAddress returns the machines of the declared host's own source that Ansible would reach in its place.
func (index machineIndex) byAddress(d *Declaration) []*Machine {
	// With no ansible_host, Ansible connects to the name.
	return index.machines[machineKey{address: hostaddr.Fold(cmp.Or(d.address, d.own.Name)), source: d.Source}]
}
