package machine

import (
	"bytes"
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/state"
)

// OutputType is the type of the machines that come from outputs.
const OutputType = "output"

// outputRow has the attribute names that people give the objects in an output.
var outputRow = row{
	name:      paths{"name", "hostname", "inventory_hostname"},
	zone:      paths{"zone"},
	publicIP:  paths{"public_ip", "public_ip_address", "external_ip", "external_ip_address", "nat_ip_address", "network_interface.#.nat_ip_address"},
	privateIP: paths{"private_ip", "private_ip_address", "internal_ip", "internal_ip_address", "network_interface.#.ip_address"},
	ipv6:      paths{"ipv6", "ipv6_address"},
	labels:    paths{"labels", "tags"},
	tags:      paths{"tags"},
	status:    paths{"status"},
	user:      paths{"user", "ansible_user"},
}

// plainAddress holds an address that does not say whether it is public.
var plainAddress = paths{"ansible_host", "address", "ip", "ip_address", "ipv4", "ipv4_address", "host", "fqdn"}

// OutputReader makes machines of one output.
type OutputReader struct {
	name    string
	kind    *kind
	address []probe
}

// NewOutputReader returns a reader that calls its machines name, unless they have names of their own.
func NewOutputReader(output, name string, rules []FactRule) (*OutputReader, error) {
	r := &OutputReader{name: name, kind: compileRow(&outputRow), address: compilePaths(plainAddress)}
	return r, r.kind.amend("output_hosts."+output, rules)
}

// Read takes one address or object, or a list or map of them. Lists may be nested in either.
func (r *OutputReader) Read(output state.Output, includeSensitive bool) []Machine {
	resource := &state.Resource{Type: OutputType, Name: output.Name}
	var machines []Machine
	add := func(value, member, fallbackName string) {
		m := Machine{Resource: resource, Instance: &state.Instance{}, Member: member, kind: r.kind}
		isSecret := output.Sensitive && !includeSensitive
		if !rawjson.IsObject(value) {
			if isSecret && !isSurelyAddress(rawjson.Text(value)) {
				value = "null"
			}
			value = `{"address":` + value + `}`
		}
		if m.setAttributes(value, value); isSecret {
			m.setAttributes(value, "{}")
		}
		m.readFacts(nil, nil)
		r.placeAddress(&m, value)
		m.Address, _ = anyAddress.usable(rawjson.Text(rawjson.Get(value, "ansible_host")))
		if m.Name == "" {
			m.Name, m.origins[Name] = fallbackName, "output_hosts"
		}
		machines = append(machines, m)
	}
	addEach := func(value, member, name string) {
		if !rawjson.IsArray(value) {
			add(value, member, name)
			return
		}
		for i, element := range appendFlattened(nil, value) {
			add(element, dashed(member, strconv.Itoa(i)), dashed(name, strconv.Itoa(i)))
		}
	}
	output.Value = r.zipParallelLists(output.Value)
	if rawjson.IsObject(output.Value) && !r.isOneMachine(output.Value) {
		for key, value := range rawjson.Members(output.Value) {
			addEach(value, key, dashed(r.name, key))
		}
		return machines
	}
	addEach(output.Value, "", cmp.Or(r.name, output.Name))
	if r.name != "" && !rawjson.IsArray(output.Value) {
		machines[0].Name, machines[0].origins[Name] = r.name, "output_hosts"
	}
	return machines
}

// isSurelyAddress tells an address from a password, which can have the form of a host name too.
func isSurelyAddress(text string) bool {
	address, isIPv6 := anyAddress.usable(text)
	return isIPv6 || address == state.Unknown || strings.Contains(address, ".") && address == strings.ToLower(address)
}

// zipParallelLists turns {public_ip: [a, b], name: [c, d]}, which splats give, into a list of two objects.
// With a single name or address, the object is one machine that has several addresses.
func (r *OutputReader) zipParallelLists(raw string) string {
	attributes, count := rawjson.NewIndex(raw), -1
	for _, p := range slices.Concat(r.addressProbes(), r.kind.facts[Name]) {
		if p.rest != "" || p.program != nil {
			continue
		}
		switch value := p.read(&attributes); {
		case rawjson.Text(value) != "":
			return raw
		case rawjson.IsArray(value) && (count >= 0 || !slices.Contains(outputRow.name, p.head)):
			count = max(count, len(slices.Collect(rawjson.Elements(value))))
		}
	}
	switch count {
	case -1:
		return raw
	case 0:
		return "[]"
	}
	objects := make([][]byte, count)
	for i := range objects {
		objects[i] = []byte{'{'}
	}
	for key, value := range rawjson.Members(raw) {
		column := slices.Collect(rawjson.Elements(value))
		for i := range objects {
			if len(column) == count {
				objects[i] = rawjson.AppendMember(objects[i], key, column[i])
			} else if len(column) == 0 { // a shorter list does not say whose its values are
				objects[i] = rawjson.AppendMember(objects[i], key, value)
			}
		}
	}
	return "[" + string(bytes.Join(objects, []byte("},"))) + "}]"
}

func (r *OutputReader) addressProbes() []probe {
	return slices.Concat(r.address, r.kind.facts[PublicIP], r.kind.facts[PrivateIP], r.kind.facts[IPv6])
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

// isOneMachine tells an object with an address attribute, even an empty one, from a map of names.
func (r *OutputReader) isOneMachine(object string) bool {
	attributes := rawjson.NewIndex(object)
	return slices.ContainsFunc(r.addressProbes(), func(p probe) bool {
		if p.program != nil { // an expression can give something for any map
			return len(allTexts([]probe{p}, &attributes)) > 0
		}
		raw := p.read(&attributes)
		return raw != "" && !rawjson.IsObject(raw)
	})
}

// PassedOver returns the keys that Read ignores in an output that could as well be a map of names to addresses.
func (r *OutputReader) PassedOver(output state.Output) []string {
	probes := r.addressProbes()
	if !r.isOneMachine(output.Value) || slices.ContainsFunc(probes, func(p probe) bool { return p.program != nil }) {
		return nil
	}
	var keys []string
	for key, value := range rawjson.Members(output.Value) {
		if _, err := netip.ParseAddr(rawjson.Text(value)); err != nil {
			return nil
		}
		if !slices.ContainsFunc(probes, func(p probe) bool { return p.head == key }) {
			keys = append(keys, key)
		}
	}
	return keys
}

// placeAddress files a plain address as public or private: by the output's name if that tells, else by its range.
func (r *OutputReader) placeAddress(m *Machine, value string) {
	attributes, isIPv6 := rawjson.NewIndex(value), false
	address, _ := firstText(r.address, &attributes, func(text string) (address string) {
		address, isIPv6 = anyAddress.usable(text)
		return address
	})
	named := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(m.Resource.Name, word) })
	}
	ip, _ := netip.ParseAddr(address)
	fact, field := PublicIP, &m.PublicIP
	switch {
	case address == "" || address == m.PublicIP || address == m.PrivateIP:
		return
	case !ip.IsValid() && m.PublicIP+m.PrivateIP != "": // the name may resolve only inside the cloud
		return
	case isIPv6:
		fact, field = IPv6, &m.IPv6
	case named("private", "internal") || isPrivate(ip) && !named("public", "external"):
		fact, field = PrivateIP, &m.PrivateIP
	}
	if *field == "" {
		*field, m.origins[fact] = address, "the output"
	}
}
