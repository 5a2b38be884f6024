package machine

import (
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
	publicIP:  paths{"public_ip", "external_ip", "nat_ip_address", "network_interface.#.nat_ip_address"},
	privateIP: paths{"private_ip", "internal_ip", "network_interface.#.ip_address"},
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

// Read takes one address or object, or a list or map of them.
func (r *OutputReader) Read(output state.Output, includeSensitive bool) []Machine {
	resource := &state.Resource{Type: OutputType, Name: output.Name}
	var machines []Machine
	add := func(value, member, fallbackName string) {
		m := Machine{Resource: resource, Instance: &state.Instance{}, Member: member, kind: r.kind}
		if !rawjson.IsObject(value) {
			value = `{"address":` + value + `}`
		}
		if m.setAttributes(value, value); output.Sensitive && !includeSensitive {
			m.setAttributes(value, "{}")
		}
		m.readFacts(nil, nil)
		r.placeAddress(&m, value)
		if m.Name == "" {
			m.Name, m.origins[Name] = fallbackName, "output_hosts"
		}
		machines = append(machines, m)
	}
	base := cmp.Or(r.name, output.Name)
	switch {
	case rawjson.IsArray(output.Value):
		for value := range rawjson.Elements(output.Value) {
			position := strconv.Itoa(len(machines))
			add(value, position, base+"-"+position)
		}
	case rawjson.IsObject(output.Value) && !r.isOneMachine(output.Value):
		for key, value := range rawjson.Members(output.Value) {
			if r.name == "" {
				add(value, key, key)
			} else {
				add(value, key, r.name+"-"+key)
			}
		}
	default:
		add(output.Value, "", base)
		if r.name != "" {
			machines[0].Name, machines[0].origins[Name] = r.name, "output_hosts"
		}
	}
	return machines
}

// isOneMachine tells an object with an address attribute from a map of names.
func (r *OutputReader) isOneMachine(object string) bool {
	attributes := rawjson.NewIndex(object)
	usable := func(text string) string {
		address, _ := r.kind.usableAddress(text)
		return address
	}
	found, _ := firstText(slices.Concat(r.address, r.kind.facts[PublicIP], r.kind.facts[PrivateIP], r.kind.facts[IPv6]), &attributes, usable)
	return found != ""
}

// placeAddress files a plain address as public or private: by the output's name if that tells, else by its range.
func (r *OutputReader) placeAddress(m *Machine, value string) {
	attributes, isIPv6 := rawjson.NewIndex(value), false
	address, _ := firstText(r.address, &attributes, func(text string) (address string) {
		address, isIPv6 = r.kind.usableAddress(text)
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
	case isIPv6:
		fact, field = IPv6, &m.IPv6
	case named("private", "internal") || ip.IsPrivate() && !named("public", "external"):
		fact, field = PrivateIP, &m.PrivateIP
	}
	if *field == "" {
		*field, m.origins[fact] = address, "the output"
	}
}
