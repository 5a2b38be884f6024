package inventory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/declared"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/inventory/internal/naming"
)

// A declared host has the address that its machine had at the apply. Once a cloud has said where that machine is now,
// the declared host must follow it, since the old address may belong to a stranger.

// moves say what became of the machines of one source.
type moves struct {
	// addresses has what stands today for each address and DNS name of the stated machines, or "" if nothing does.
	addresses map[string]string
	// goneNames are the names that only machines which are gone had.
	goneNames map[string]bool
}

// findMoves compares each refreshed state with the stated one.
func (b *Builder) findMoves(in *input) map[*source]moves {
	all := map[*source]moves{}
	public := map[string]string{}
	for _, s := range in.sources {
		if s.Stated == nil {
			continue
		}
		stated := b.catalog.Find(s.Stated, true)
		all[s] = compareMachines(stated, b.catalog.Find(s.State, true))
		for _, m := range stated {
			if m.PublicIP != "" {
				public[m.PublicIP] = all[s].addresses[m.PublicIP]
			}
		}
	}
	// A declaration may have taken its address from another state. Only a public one means the same machine there.
	for _, own := range all {
		for before, now := range public {
			if _, isOwn := own.addresses[before]; !isOwn {
				own.addresses[before] = now
			}
		}
	}
	return all
}

func compareMachines(stated, present []machine.Machine) moves {
	type identity struct{ address, member, id string }
	identify := func(m *machine.Machine) identity {
		return identity{m.Resource.Address(m.Instance.Index), m.Member, m.ID}
	}
	result := moves{addresses: map[string]string{}, goneNames: map[string]bool{}}
	today := map[identity]*machine.Machine{}
	for i := range present {
		today[identify(&present[i])] = &present[i]
	}
	for i := range stated {
		then, now := &stated[i], today[identify(&stated[i])]
		result.goneNames[naming.Clean(then.Name)] = true
		for _, address := range addressesOf(then) {
			result.add(address, successorOf(address, then, now))
		}
	}
	for i := range present {
		delete(result.goneNames, naming.Clean(present[i].Name))
	}
	return result
}

// add lets an address that several machines had stay if one still has it. If they went apart, nothing stands for it.
func (v moves) add(before, now string) {
	other, isShared := v.addresses[before]
	switch {
	case !isShared, now == before:
		v.addresses[before] = now
	case other != before && other != now:
		v.addresses[before] = ""
	}
}

func addressesOf(m *machine.Machine) []string {
	addresses := append([]string{m.PublicIP, m.PrivateIP, m.IPv6}, m.DNSNames()...)
	return slices.DeleteFunc(addresses, func(address string) bool { return address == "" })
}

// successorOf returns a machine's present address of the same kind, or else its best one. now is nil if it is gone.
func successorOf(address string, then, now *machine.Machine) string {
	switch {
	case now == nil:
		return ""
	case slices.Contains(addressesOf(now), address):
		return address
	case address == then.PrivateIP && now.PrivateIP != "":
		return now.PrivateIP
	case address == then.IPv6 && now.IPv6 != "":
		return now.IPv6
	}
	return chooseAddress(now, "auto")
}

// isGone reports whether a declared host, as the state has it, points at a machine that is gone.
func (v moves) isGone(d *declaredHost) bool {
	now, isKnown := v.addresses[cmp.Or(d.address, d.Machine.Name)]
	if isKnown {
		return now == ""
	}
	return d.address == "" && v.goneNames[naming.Clean(d.Machine.Name)]
}

func goneDeclaration(d *declaredHost) Finding {
	return problem("gone", d.Origin,
		fmt.Sprintf("%s (%s) is left out, because the cloud no longer has its machine", d.Machine.Name, d.Origin),
		"run terraform apply")
}

// follow returns a host of an Ansible provider at the present address of its machine.
func (v moves) follow(d *declaredHost) *declaredHost {
	// With no ansible_host, Ansible connects to the name.
	before := cmp.Or(d.address, d.Machine.Name)
	now := v.addresses[before]
	if now == "" || now == before {
		return d
	}
	host := *d.Host
	host.Vars = slices.DeleteFunc(slices.Clone(host.Vars), func(v declared.Var) bool { return v.Name == hostVar })
	host.Vars = append(host.Vars, declared.Var{Name: hostVar, JSON: rawjson.Quote(now)})
	return &declaredHost{Host: &host, source: d.source, address: now}
}

// applyTo returns an output's value with the present addresses in it.
func (v moves) applyTo(raw string) string {
	var parts []string
	switch {
	case rawjson.IsObject(raw):
		for key, member := range rawjson.Members(raw) {
			parts = append(parts, rawjson.Quote(key)+":"+v.applyTo(member))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case rawjson.IsArray(raw):
		for element := range rawjson.Elements(raw) {
			parts = append(parts, v.applyTo(element))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	// An output may give an address with the length of its prefix.
	address, _, _ := strings.Cut(rawjson.Unquote(raw), "/")
	if now := v.addresses[address]; now != "" && now != address {
		return rawjson.Quote(now)
	}
	return raw
}
