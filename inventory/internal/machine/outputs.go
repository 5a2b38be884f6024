package machine

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/machine/table"
	"tf-inventory/state"
)

// OutputType is the type of the machines that come from outputs.
const OutputType = "output"

// OutputReader makes machines of one output.
type OutputReader struct {
	name string
	kind *kind
	// plainAddress finds an address that does not say whether it is public.
	plainAddress []probe
}

// NewOutputReader returns a reader that calls its machines name, unless they have names of their own.
func NewOutputReader(output, name string, rules []FactRule) (*OutputReader, error) {
	r := &OutputReader{name: name, kind: compileRow(&table.Output), plainAddress: compilePaths(table.OutputAddress)}
	return r, r.kind.amend("output_hosts."+output, rules)
}

// outputEntry is the part of an output that stands for one machine.
type outputEntry struct {
	// value is an address or an object.
	value string
	// key is the map's key that the value is under, if any. member also has the position in a list.
	key, member string
	// name serves if the value has none. With isNameFixed it outranks the value's own.
	name        string
	isNameFixed bool
}

// Read takes one address or object, or a list or map of them. Lists may be nested in either.
func (r *OutputReader) Read(output state.Output, includeSensitive bool) []Machine {
	resource := &state.Resource{Type: OutputType, Name: output.Name}
	var machines []Machine
	for _, entry := range r.entries(output) {
		if output.Sensitive {
			machines = append(machines, r.sensitiveMachine(resource, entry, includeSensitive))
		} else {
			machines = append(machines, r.machine(resource, entry, true))
		}
	}
	return machines
}

func (r *OutputReader) entries(output state.Output) []outputEntry {
	value := r.zipParallelLists(output.Value)
	if !rawjson.IsObject(value) || r.isOneMachine(value) {
		whole := outputEntry{value: value, name: cmp.Or(r.name, output.Name), isNameFixed: r.name != ""}
		return whole.spread()
	}
	var entries []outputEntry
	for key, member := range rawjson.Members(value) {
		entry := outputEntry{value: member, key: key, member: key, name: dashed(r.name, key)}
		entries = append(entries, entry.spread()...)
	}
	return entries
}

// spread makes a numbered entry of each element of a list.
func (e outputEntry) spread() []outputEntry {
	if !rawjson.IsArray(e.value) {
		return []outputEntry{e}
	}
	var entries []outputEntry
	for i, element := range appendFlattened(nil, e.value) {
		number := strconv.Itoa(i)
		entries = append(entries, outputEntry{
			value: element, key: e.key, member: dashed(e.member, number), name: dashed(e.name, number),
		})
	}
	return entries
}

func dashed(stem, last string) string {
	if stem == "" {
		return last
	}
	return stem + "-" + last
}

func appendFlattened(values []string, raw string) []string {
	if !rawjson.IsArray(raw) {
		return append(values, raw)
	}
	for element := range rawjson.Elements(raw) {
		values = appendFlattened(values, element)
	}
	return values
}

// machine makes the machine of one entry. Unless isVisible, it has only a name and addresses.
func (r *OutputReader) machine(resource *state.Resource, entry outputEntry, isVisible bool) Machine {
	m := Machine{Resource: resource, Instance: &state.Instance{}, Member: entry.member, kind: r.kind}
	attributes := entry.value
	if !rawjson.IsObject(attributes) {
		attributes = `{"address":` + attributes + `}`
	}
	if isVisible {
		m.setAttributes(attributes, attributes)
	} else {
		m.setAttributes(attributes, "{}")
	}
	m.readFacts(&loginCache{})
	r.placePlainAddress(&m)
	m.OutputAddress, _ = anyAddress.usable(rawjson.Text(rawjson.Get(attributes, "ansible_host")))
	if m.Name == "" || entry.isNameFixed {
		m.Name, m.nameOrigin = entry.name, "output_hosts"
	}
	return m
}

// placePlainAddress files a plain address as public or private: by the output's name if that tells, else by its range.
func (r *OutputReader) placePlainAddress(m *Machine) {
	address, _ := firstText(r.plainAddress, m.allAttributes(), func(text string) string {
		address, _ := anyAddress.usable(text)
		return address
	})
	isNamed := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(m.Resource.Name, word) })
	}
	ip, _ := netip.ParseAddr(address)
	fact := PublicIP
	switch {
	case address == "" || address == m.PublicIP || address == m.PrivateIP:
		return
	case !ip.IsValid() && m.PublicIP+m.PrivateIP != "": // the name may resolve only inside the cloud
		return
	case ip.Is6():
		fact = IPv6
	case isNamed("private", "internal") || isPrivate(ip) && !isNamed("public", "external"):
		fact = PrivateIP
	}
	if *m.address(fact) == "" {
		m.setAddress(fact, sourcedValue{text: address, origin: "the output"})
	}
}
