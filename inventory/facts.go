package inventory

import (
	"slices"
	"strconv"
	"sync"

	"tf-inventory/internal/rawjson"
	"tf-inventory/state"
)

// Facts are what is known of a machine on every cloud: the members of its `tf` variable. An unknown one is empty.
type Facts struct {
	// Address is the resource instance's address in Terraform. Type, Module, Resource and Index are its parts.
	Address, Type, Module, Resource string
	Index                           state.Index
	// HCLName joins the names and keys that the machine has in the Terraform code.
	HCLName                   string
	ID, Name, Zone            string
	PublicIP, PrivateIP, IPv6 string
	FQDN, OS                  string
	Labels                    map[string]string
	Tags                      []string
	Status, User              string
	Tainted                   bool
	Source, Workspace         string

	// Addresses and Attributes are not in `tf`. Addresses has the IP addresses and DNS names, folded for comparing.
	Addresses []string
	// Attributes is the JSON object that rules see.
	Attributes string
}

// Facts returns the facts of the host's machine. They are zero for a host that no state has.
func (h *Host) Facts() Facts {
	if h.Machine == nil {
		return Facts{}
	}
	m := h.Machine
	labels := make(map[string]string, len(m.Labels))
	for _, label := range m.Labels {
		labels[label.Key] = label.Value
	}
	return Facts{
		Address: m.TerraformAddress(), Type: m.Resource.Type, Module: m.Resource.Module.String(),
		Resource: m.Resource.Name, Index: m.Instance.Index, HCLName: m.HCLName(),
		ID: m.ID, Name: m.Name, Zone: m.Zone,
		PublicIP: m.PublicIP, PrivateIP: m.PrivateIP, IPv6: m.IPv6, FQDN: m.FQDN, OS: m.OS,
		Labels: labels, Tags: m.Tags, Status: m.Status, User: m.User, Tainted: m.Instance.Tainted,
		Source: m.Source.Name, Workspace: m.Source.Workspace,
		Addresses: m.Addresses(), Attributes: m.Attributes.Raw(),
	}
}

// factMember is a member of `tf`. Either text or json gives its value.
type factMember struct {
	name string
	// text returns "" for null.
	text func(m *Machine) string
	json func(out []byte, m *Machine) []byte
}

var factMembers = []factMember{
	{name: "address", text: (*Machine).TerraformAddress},
	{name: "type", text: func(m *Machine) string { return m.Resource.Type }},
	{name: "module", text: func(m *Machine) string { return m.Resource.Module.String() }},
	{name: "resource", text: func(m *Machine) string { return m.Resource.Name }},
	{name: "index", json: func(out []byte, m *Machine) []byte { return append(out, m.Instance.Index.JSON()...) }},
	{name: "hcl_name", text: (*Machine).HCLName},
	{name: "id", text: func(m *Machine) string { return m.ID }},
	{name: "name", text: func(m *Machine) string { return m.Name }},
	{name: "zone", text: func(m *Machine) string { return m.Zone }},
	{name: "public_ip", text: func(m *Machine) string { return m.PublicIP }},
	{name: "private_ip", text: func(m *Machine) string { return m.PrivateIP }},
	{name: "ipv6", text: func(m *Machine) string { return m.IPv6 }},
	{name: "fqdn", text: func(m *Machine) string { return m.FQDN }},
	{name: "os", text: func(m *Machine) string { return m.OS }},
	{name: "labels", json: appendLabels},
	{name: "tags", json: func(out []byte, m *Machine) []byte { return rawjson.AppendStrings(out, m.Tags) }},
	{name: "status", text: func(m *Machine) string { return m.Status }},
	{name: "tainted", json: func(out []byte, m *Machine) []byte {
		return strconv.AppendBool(out, m.Instance.Tainted)
	}},
	{name: "created", text: func(m *Machine) string { return m.Created }},
	{name: "change", text: func(m *Machine) string { return string(m.Change.Kind) }},
	{name: "user", text: func(m *Machine) string { return m.User }},
	{name: "source", text: func(m *Machine) string { return m.Source.Name }},
	{name: "workspace", text: func(m *Machine) string { return m.Source.Workspace }},
}

// attributesMember is in `tf` only if the config asks for attributes.
const attributesMember = "attributes"

// FactNames lists the members of `tf`.
func FactNames() []string {
	var names []string
	for _, member := range factMembers {
		names = append(names, member.name)
	}
	return append(names, attributesMember)
}

// factBuffers spare each machine a buffer of its own, which would be a tenth of a large run's memory.
var factBuffers = sync.Pool{New: func() any { return new([]byte) }}

// factsJSON writes the `tf` variable with some of its members, or with all if the list is nil.
func factsJSON(m *Machine, config *Config, only []string) string {
	isWanted := func(name string) bool { return only == nil || slices.Contains(only, name) }
	buffer := factBuffers.Get().(*[]byte)
	defer factBuffers.Put(buffer)
	out := append((*buffer)[:0], '{')
	for _, member := range factMembers {
		if isWanted(member.name) {
			out = rawjson.AppendPlainKey(out, member.name)
			out = member.appendValue(out, m)
		}
	}
	if isWanted(attributesMember) && (config.AllAttributes || len(config.Attributes) > 0) {
		out = rawjson.AppendKey(out, attributesMember)
		out = m.AppendAttributes(out, config.Attributes, config.AllAttributes)
	}
	*buffer = append(out, '}')
	return string(*buffer)
}

func (f factMember) appendValue(out []byte, m *Machine) []byte {
	if f.json != nil {
		return f.json(out, m)
	}
	if text := f.text(m); text != "" {
		return rawjson.AppendString(out, text)
	}
	return append(out, "null"...)
}

func appendLabels(out []byte, m *Machine) []byte {
	if len(m.Labels) == 1 && m.Labels[0].Key == rawjson.Unknown {
		return rawjson.AppendString(out, rawjson.Unknown)
	}
	out = append(out, '{')
	for _, label := range m.Labels {
		out = rawjson.AppendKey(out, label.Key)
		out = rawjson.AppendString(out, label.Value)
	}
	return append(out, '}')
}
