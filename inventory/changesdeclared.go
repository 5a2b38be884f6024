package inventory

import (
	"cmp"
	"strings"
	"sync"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/change"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

var doubtOfDeclared = &change.Doubt{
	Problem: "may be leaving: the plan does not know the next address, and no machine in the state has the present one",
	Remedy:  "add the machine's type under resource_types, so that the declared host follows it",
}

// sortDeclaredHosts gives each declared host the verdict on its machine. One that has no machine in the states goes by
// the declarations before and after the plan.
func sortDeclaredHosts(b *Builder, inv *Inventory) {
	if len(inv.Declarations) == 0 {
		return
	}
	backers, now := findBackers(inv), setOf(inv)
	before := sync.OnceValue(func() declarationSet { return setOf(b.recall(inv, viewOf(0))) })
	after := sync.OnceValue(func() declarationSet { return setOf(b.recall(inv, plannedState)) })
	for _, d := range inv.Declarations {
		backer, isBacked := backers.of(d, now)
		var verdict change.Verdict
		switch {
		case isBacked:
			verdict = backer.source.verdictOn(backer.facts)
			verdict.Reason = "it follows " + backer.address() + ": " + verdict.Reason
		case d.Source.Baseline == nil:
			verdict = d.Source.verdictOn(&d.Machine)
		case !before().has(d, now):
			verdict = change.Verdict{Kind: change.New, Reason: "it was not declared before"}
		case !d.Source.Baseline.IsPlan() || after().has(d, now):
			verdict = change.Verdict{Kind: change.Kept, Reason: "it stays declared"}
		case after()[d.undecidedKey()] != nil:
			verdict = change.Verdict{Kind: change.Updated, Reason: "its address changes", Doubt: doubtOfDeclared}
		default:
			verdict = change.Verdict{Kind: change.Leaving, Reason: "the plan declares it no more"}
		}
		d.own = newMachine(inv, &d.Machine, d.Source, verdict)
	}
}

// backer is the machine that a declared host stands for, or an object of an unknown type that looks like one.
type backer struct {
	facts  *machine.Machine
	source *Source
}

func (b backer) address() string { return b.facts.Resource.Address(b.facts.Instance.Index) }

// backers finds them by a name or an address, within a source or in any.
type backers map[machineKey][]backer

func findBackers(inv *Inventory) backers {
	found := backers{}
	for _, m := range inv.Machines {
		if m.SkipReason != "" || m.IsDeclared() {
			continue
		}
		found.add(machineKey{name: m.Name, source: m.Source}, backer{m.Machine, m.Source})
		for _, address := range m.Addresses() {
			found.add(machineKey{address: address, source: m.Source}, backer{m.Machine, m.Source})
			found.add(machineKey{address: address}, backer{m.Machine, m.Source})
		}
	}
	unknown := backers{}
	for _, s := range inv.Sources {
		for i := range s.State.Resources {
			r := &s.State.Resources[i]
			isNoMachineHere := !inv.Catalog.Knows(r) || inv.Catalog.Drops(r)
			if !r.Data && isNoMachineHere && machine.LooksLikeMachines(r.Type) {
				unknown.addByAnyValue(s, r)
			}
		}
	}
	for key, list := range unknown {
		if found[key] == nil {
			found[key] = list
		}
	}
	return found
}

func (found backers) add(key machineKey, b backer) {
	if list := found[key]; len(list) == 0 || list[len(list)-1] != b {
		found[key] = append(list, b)
	}
}

// addByAnyValue takes each text in the attributes for an address, since no row says where the address is.
func (found backers) addByAnyValue(s *Source, r *state.Resource) {
	for i := range r.Instances {
		if r.Instances[i].Deposed {
			continue
		}
		b := backer{&machine.Machine{Resource: r, Instance: &r.Instances[i]}, s}
		rawjson.Leaves(r.Instances[i].Attributes, func(_ []rawjson.Step, json string) {
			found.add(machineKey{address: hostaddr.Fold(rawjson.Text(json)), source: s}, b)
		})
	}
}

// of returns the one machine that a declared host points at, given all the declarations of its time.
func (found backers) of(d *Declaration, all declarationSet) (backer, bool) {
	address := hostaddr.Fold(cmp.Or(d.address, d.Machine.Name))
	keys := []machineKey{{address: address, source: d.Source}, {}, {address: address}}
	if !d.own.IsFromOutput() {
		keys[1] = machineKey{name: d.Machine.Name, source: d.Source}
	}
	// The address may be that of a gateway, which has other machines behind its ports.
	if d.port() != sshPort {
		keys[0], keys[1] = keys[1], keys[0]
		if len(all[d.key()]) > 1 {
			keys = keys[:1]
		}
	}
	for _, key := range keys {
		if list := found[key]; len(list) == 1 && key.name+key.address != "" {
			return list[0], true
		}
	}
	return backer{}, false
}

const sshPort = "22"

func (d *Declaration) port() string { return cmp.Or(d.Text("ansible_port"), sshPort) }

// declarationKey tells a declared host that has no machine, by its id or else its address. Neither its name nor what
// declares it will do: those change while the machine stays.
type declarationKey struct{ source, identity string }

// declarationSet has the ports that are declared for each key.
type declarationSet map[declarationKey]map[string]bool

// has reports whether the set has a host of another time, given all the declarations of that time. The port counts
// only where one address has several.
func (set declarationSet) has(d *Declaration, all declarationSet) bool {
	ports := set[d.key()]
	return ports[d.port()] || len(ports) == 1 && len(all[d.key()]) == 1
}

func (set declarationSet) add(key declarationKey, port string) {
	if set[key] == nil {
		set[key] = map[string]bool{}
	}
	set[key][port] = true
}

func (d *Declaration) key() declarationKey {
	return declarationKey{d.Source.Name, cmp.Or(d.Machine.KeyIdentity(), d.address, d.Machine.Name)}
}

// undecidedKey is in the set of a plan that does not know all that the declaration's output or resource will hold.
func (d *Declaration) undecidedKey() declarationKey {
	return declarationKey{d.Source.Name, rawjson.Unknown + d.own.TerraformAddress()}
}

func setOf(inv *Inventory) declarationSet {
	set := declarationSet{}
	for _, d := range inv.Declarations {
		set.add(d.key(), d.port())
		if strings.Contains(d.Machine.Name+d.Machine.ID+d.address+d.Machine.Instance.Attributes, rawjson.Unknown) {
			set.add(d.undecidedKey(), "")
		}
	}
	for _, s := range inv.Sources {
		for _, output := range s.State.Outputs {
			if output.Value == rawjson.Quote(rawjson.Unknown) {
				set.add(declarationKey{s.Name, rawjson.Unknown + "output." + output.Name}, "")
			}
		}
	}
	return set
}
