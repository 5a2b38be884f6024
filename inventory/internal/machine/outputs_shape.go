package machine

import (
	"bytes"
	"slices"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/inventory/internal/machine/table"
	"tf-inventory/state"
)

// An object in an output can be one machine, a map of names to machines, or parallel lists. This file tells which.

func (r *OutputReader) addressProbes() []probe {
	return slices.Concat(r.plainAddress, r.kind.facts[PublicIP], r.kind.facts[PrivateIP], r.kind.facts[IPv6])
}

// isOneMachine tells an object with an address attribute, even an empty one, from a map of names.
func (r *OutputReader) isOneMachine(object string) bool {
	attributes := rawjson.NewIndex(object)
	return slices.ContainsFunc(r.addressProbes(), func(p probe) bool {
		// An expression can give something for any map, so only text counts.
		if p.program != nil {
			return len(allTexts([]probe{p}, &attributes)) > 0
		}
		raw, found := attributes.Lookup(p.path.attribute)
		return found && !rawjson.IsObject(raw)
	})
}

// zipParallelLists turns {public_ip: [a, b], name: [c, d]}, which splats give, into a list of two objects.
func (r *OutputReader) zipParallelLists(raw string) string {
	count, isParallel := r.countParallel(raw)
	switch {
	case !isParallel:
		return raw
	case count == 0:
		return "[]"
	}
	objects := make([][]byte, count)
	for i := range objects {
		objects[i] = []byte{'{'}
	}
	for key, value := range rawjson.Members(raw) {
		column := slices.Collect(rawjson.Elements(value))
		for i := range objects {
			// A list of another length is left out, since it does not say whose its values are.
			switch len(column) {
			case count:
				objects[i] = rawjson.AppendMember(objects[i], key, column[i])
			case 0:
				objects[i] = rawjson.AppendMember(objects[i], key, value)
			}
		}
	}
	return "[" + string(bytes.Join(objects, []byte("},"))) + "}]"
}

// countParallel returns the length of an object's longest list of addresses or names. The lists are not parallel if
// none holds addresses, or if a name or an address is a single value: that is one machine with several addresses.
func (r *OutputReader) countParallel(object string) (count int, isParallel bool) {
	attributes := rawjson.NewIndex(object)
	for _, p := range slices.Concat(r.addressProbes(), r.kind.facts[Name]) {
		if p.program != nil || p.source != p.path.attribute {
			continue
		}
		value := p.first(&attributes)
		if rawjson.Text(value) != "" {
			return 0, false
		}
		isName := slices.Contains(table.Output.Name, p.source)
		if rawjson.IsArray(value) && (isParallel || !isName) {
			isParallel = true
			count = max(count, len(slices.Collect(rawjson.Elements(value))))
		}
	}
	return count, isParallel
}

// PassedOver returns the keys that Read ignores in an output that could as well be a map of names to machines,
// because one of those names is "host" or the like.
func (r *OutputReader) PassedOver(output state.Output) []string {
	probes := r.addressProbes()
	hasRule := slices.ContainsFunc(probes, func(p probe) bool { return p.program != nil })
	if hasRule || !r.isOneMachine(output.Value) {
		return nil
	}
	var keys []string
	for key, value := range rawjson.Members(output.Value) {
		if slices.ContainsFunc(probes, func(p probe) bool { return p.path.attribute == key }) {
			continue
		}
		for _, entry := range appendFlattened(nil, value) {
			switch r.judgeEntry(key, entry) {
			case isNoMachine:
				return nil
			case mayBeMachine:
				keys = append(keys, key)
			}
		}
	}
	return slices.Compact(keys)
}

// entryVerdict says what a value in an object tells of that object.
type entryVerdict int

const (
	tellsNothing entryVerdict = iota
	mayBeMachine
	isNoMachine
)

func (r *OutputReader) judgeEntry(key, value string) entryVerdict {
	address, _ := anyAddress.usable(rawjson.Text(value))
	// A machine's own name or DNS name has the form of an address too.
	isOwnName := slices.Contains(table.Output.Name, key) || namesAddress(key)
	switch {
	case rawjson.IsEmpty(value) || address == rawjson.Unknown:
		return tellsNothing
	case isIP(address) || r.isOneMachine(value):
		return mayBeMachine
	case looksLikeDNSName(address) && !isOwnName && secret.MayShowAsAddress(key):
		return mayBeMachine
	}
	return isNoMachine
}
