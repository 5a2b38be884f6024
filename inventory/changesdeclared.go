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

var doubtOfDeclared = change.Doubt{
	Problem: "may be leaving: the plan does not know the next address, and no machine in the state has the present one",
	Remedy:  "add the machine's type under resource_types, so that the declared host follows it",
}

// sortDeclaredHosts gives each declared host the verdict on its machine. One that has no machine in the states goes by
// the declarations before and after the plan.
func sortDeclaredHosts(b *Builder, inv *Inventory) {
	if len(inv.Declarations) == 0 {
		return
	}
	backers := findBackers(inv)
	before := sync.OnceValue(func() declarationSet { return setOf(b.recall(inv, viewOf(0))) })
	after := sync.OnceValue(func() declarationSet { return setOf(b.recall(inv, plannedState)) })
	for _, d := range inv.Declarations {
		backer, isBacked := backers.of(d)
		var verdict change.Verdict
		switch {
		case isBacked:
			verdict = backer.source.verdictOn(backer.facts)
			verdict.Reason = "it follows " + backer.address() + ": " + verdict.Reason
		case d.Source.Baseline == nil:
			verdict = d.Source.verdictOn(&d.Machine)
		case !before()[d.key()]:
			verdict = change.Verdict{Kind: change.New, Reason: "it was not declared before"}
		case !d.Source.Baseline.IsPlan() || after()[d.key()]:
			verdict = change.Verdict{Kind: change.Kept, Reason: "it stays declared"}
		case after()[d.undecidedKey()]:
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

// of returns the one machine that a declared host points at.
func (found backers) of(d *Declaration) (backer, bool) {
	address := hostaddr.Fold(cmp.Or(d.address, d.Machine.Name))
	keys := []machineKey{{address: address, source: d.Source}}
	if !d.own.IsFromOutput() {
		keys = append(keys, machineKey{name: d.Machine.Name, source: d.Source})
	}
	for _, key := range append(keys, machineKey{address: address}) {
		if list := found[key]; len(list) == 1 && key.name+key.address != "" {
			return list[0], true
		}
	}
	return backer{}, false
}

// declarationKey tells a declared host that has no machine. The name will not do: in a list it passes to the next.
type declarationKey struct{ source, origin, identity string }

type declarationSet map[declarationKey]bool

func (d *Declaration) key() declarationKey {
	key := declarationKey{source: d.Source.Name, origin: d.Machine.Name}
	if d.own.IsFromOutput() {
		key.origin = d.own.TerraformAddress()
	}
	key.identity = cmp.Or(d.Machine.KeyIdentity(), d.address, d.Machine.Name)
	return key
}

// undecidedKey is in the set of a plan that does not know all that the declaration's output or resource will hold.
func (d *Declaration) undecidedKey() declarationKey {
	return declarationKey{d.Source.Name, d.own.TerraformAddress(), rawjson.Unknown}
}

func setOf(inv *Inventory) declarationSet {
	set := declarationSet{}
	for _, d := range inv.Declarations {
		set[d.key()] = true
		if strings.Contains(d.Machine.Name+d.Machine.ID+d.address+d.Machine.Instance.Attributes, rawjson.Unknown) {
			set[d.undecidedKey()] = true
		}
	}
	for _, s := range inv.Sources {
		for _, output := range s.State.Outputs {
			if output.Value == rawjson.Quote(rawjson.Unknown) {
				set[declarationKey{s.Name, "output." + output.Name, rawjson.Unknown}] = true
			}
		}
	}
	return set
}
