package inventory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/declared"
)

// A declared host has the address that its machine had at the apply. Once a cloud has said where that machine is now,
// the declared host must follow it, since the old address may belong to a stranger.

// moves say what became of the machines of one source.
type moves struct {
	// addresses has what stands today for each address and DNS name that the state has, or "" if nothing does.
	addresses map[string]string
	// goneNames are the names that only machines which are gone had.
	goneNames map[string]bool
}

// findMoves indexes each source's moves.
func findMoves(inv *Inventory) map[*Source]moves {
	all := map[*Source]moves{}
	public := map[string]string{}
	for _, s := range inv.Sources {
		all[s] = indexMoves(s.Moves)
		for _, move := range s.Moves {
			if address := move.Before.PublicIP; address != "" {
				public[address] = all[s].addresses[address]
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

func indexMoves(list []Move) moves {
	result := moves{addresses: map[string]string{}, goneNames: map[string]bool{}}
	for _, move := range list {
		result.goneNames[ansible.CleanHostName(move.Name)] = true
		for _, address := range addressesOf(move.Before) {
			result.add(address, successorOf(address, move))
		}
	}
	for _, move := range list {
		if !move.IsGone {
			delete(result.goneNames, ansible.CleanHostName(move.Name))
		}
	}
	return result
}

// add notes what replaces an address. Two machines may have had the same address: it stays if one of them still has
// it, and nothing replaces it if they now have different ones.
func (v moves) add(before, now string) {
	other, isShared := v.addresses[before]
	switch {
	case !isShared, now == before:
		v.addresses[before] = now
	case other != before && other != now:
		v.addresses[before] = ""
	}
}

func addressesOf(a Addresses) []string {
	addresses := append([]string{a.PublicIP, a.PrivateIP, a.IPv6}, a.DNSNames...)
	return slices.DeleteFunc(addresses, func(address string) bool { return address == "" })
}

// successorOf returns a machine's present address of the same kind, or else its best one, or "" if it is gone.
func successorOf(address string, move Move) string {
	then, now := move.Before, move.After
	switch {
	case slices.Contains(addressesOf(now), address):
		return address
	case address == then.PrivateIP && now.PrivateIP != "":
		return now.PrivateIP
	case address == then.IPv6 && now.IPv6 != "":
		return now.IPv6
	}
	return cmp.Or(now.PublicIP, now.PrivateIP, now.IPv6)
}

// isGone reports whether a declared host, as the state has it, points at a machine that is gone.
func (v moves) isGone(d *Declaration) bool {
	now, isKnown := v.addresses[cmp.Or(d.address, d.Machine.Name)]
	if isKnown {
		return now == ""
	}
	return d.address == "" && v.goneNames[ansible.CleanHostName(d.Machine.Name)]
}

func goneDeclaration(d *Declaration) finding.Finding {
	return finding.New(finding.Gone, d.Origin,
		fmt.Sprintf("%s (%s) is left out, because the cloud no longer has its machine", d.Machine.Name, d.Origin),
		"run terraform apply")
}

// follow returns a host of an Ansible provider at the present address of its machine.
func (v moves) follow(d *Declaration) *Declaration {
	// With no ansible_host, Ansible connects to the name.
	before := cmp.Or(d.address, d.Machine.Name)
	now := v.addresses[before]
	if now == "" || now == before {
		return d
	}
	host := *d.Host
	host.Vars = slices.DeleteFunc(slices.Clone(host.Vars), func(v declared.Var) bool { return v.Name == HostVar })
	host.Vars = append(host.Vars, declared.Var{Name: HostVar, JSON: rawjson.Quote(now)})
	return &Declaration{Host: &host, Source: d.Source, address: now}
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
