package adopt

import (
	"cmp"
	"slices"

	"tf-inventory/internal/adopt/infer"
	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
)

const addressVar = "ansible_host"

// addressKind is a value of `connect`.
type addressKind struct {
	name string
	of   func(*infer.Machine) string
}

// chooseAddresses gives each machine the address that it has in the old inventory: by `connect` if that is enough,
// and else by a rule. behind has the machines that go through the bastion.
func (a *adoption) chooseAddresses(vars *variables, behind map[*infer.Machine]bool) {
	wanted := map[*infer.Machine]string{}
	for _, m := range a.fleet.kept {
		h := a.fleet.hostOf[m]
		vars.ofHost[h] = without(vars.ofHost[h], addressVar)
		if a.losesAddressOfGroup(h) {
			continue
		}
		own, isSet := ansible.Find(a.old.EffectiveVars(h), addressVar)
		if !isSet {
			own.JSON = rawjson.Quote(addressOf(h))
		}
		// An inventory often has no address for a machine that is stopped, and a name alone says nothing then.
		hasNone := !isSet && h.Address == "" && a.fleet.built[m].Address() == ""
		if !hasNone && !rawjson.IsEmpty(own.JSON) {
			wanted[m] = a.withPresentAddresses(own.JSON)
		}
	}
	for _, kind := range a.addressKinds(behind) {
		misses := func(m *infer.Machine) bool { return wanted[m] != "" && wanted[m] != rawjson.Quote(kind.of(m)) }
		if !slices.ContainsFunc(a.fleet.kept, misses) {
			a.draft.connect = cmp.Or(a.Connect, kind.name)
			a.inferred("addresses", "connect: "+a.draft.connect)
			return
		}
	}
	for m, json := range wanted {
		h := a.fleet.hostOf[m]
		vars.ofHost[h] = slices.Insert(vars.ofHost[h], 0, ansible.Variable{Name: addressVar, JSON: json})
	}
}

// takeAddressesFromHostVars lets an address in host_vars/ say which machine a host is. The config gives the same
// address, so that it follows the state once the line is removed.
func (a *adoption) takeAddressesFromHostVars() {
	for _, h := range a.old.Hosts() {
		if v, place := a.old.Layers(h, a.varsDirs...).Strongest(addressVar); place >= 0 && !v.IsTemplate() {
			h.Address = cmp.Or(h.Address, v.Text())
		}
	}
}

// losesAddressOfGroup reports whether group_vars/ gives a machine its address, as with "{{ inventory_hostname }}.lan".
func (a *adoption) losesAddressOfGroup(h *static.Host) bool {
	layers := a.old.Layers(h, a.varsDirs...)
	v, place := layers.Strongest(addressVar)
	if place < 0 || !layers[place].IsFile || layers[place].Scope == ansible.OneHost {
		return false
	}
	if !a.isReported[v.Origin] {
		a.isReported[v.Origin] = true
		a.warnOfLoss(v.Origin+" sets "+addressVar+", which each machine's own address now outranks",
			"if the playbooks need that value, set it under `compose`")
	}
	return true
}

func (a *adoption) addressKinds(behind map[*infer.Machine]bool) []addressKind {
	auto := addressKind{"auto", func(m *infer.Machine) string {
		if behind[m] && m.PrivateIP != "" {
			return m.PrivateIP
		}
		return a.fleet.built[m].Address()
	}}
	// `connect: private` would also reach the bastion at its private address.
	if len(behind) > 0 {
		return []addressKind{auto}
	}
	private := addressKind{"private", func(m *infer.Machine) string { return m.PrivateIP }}
	ipv6 := addressKind{"ipv6", func(m *infer.Machine) string { return m.IPv6 }}
	public := addressKind{"public", func(m *infer.Machine) string { return m.PublicIP }}
	// Private goes first: a machine that gains a public address must not move to it.
	return []addressKind{private, auto, public, ipv6}
}

// splitLogins makes ansible_user of the user in a host such as ubuntu@203.0.113.5.
func (a *adoption) splitLogins() {
	isInConfig := a.settings.Get(ansible.User).IsSet()
	formerNames := a.old.SplitLogins(func(h *static.Host) bool {
		_, isInInventory := ansible.User.VariableIn(a.old.EffectiveVars(h))
		return isInConfig || isInInventory || a.isInFiles(h, ansible.User.Variables...)
	})
	var renamed []string
	for _, h := range a.old.Hosts() {
		if formerNames[h] != "" {
			renamed = append(renamed, formerNames[h]+" is now "+h.Name)
		}
	}
	if len(renamed) > 0 {
		a.warnOfLoss("a host's name cannot have an @: "+finding.FirstFew(renamed, 6),
			"use the new names in playbooks and in host_vars/")
	}
}
