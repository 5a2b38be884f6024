package inventory

import (
	"strconv"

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

	// DNSNames and Attributes are not in `tf`. Attributes is the JSON object that rules see.
	DNSNames   []string
	Attributes string
}

// Facts returns the facts of the host's machine. They are zero for a host that no state has.
func (h *Host) Facts() Facts {
	if h.machine == nil {
		return Facts{}
	}
	m := h.machine.foundMachine
	labels := make(map[string]string, len(m.Labels))
	for _, label := range m.Labels {
		labels[label.Key] = label.Value
	}
	return Facts{
		Address: m.terraformAddress(), Type: m.Resource.Type, Module: m.Resource.Module.String(),
		Resource: m.Resource.Name, Index: m.Instance.Index, HCLName: m.hclName(),
		ID: m.ID, Name: m.Name, Zone: m.Zone,
		PublicIP: m.PublicIP, PrivateIP: m.PrivateIP, IPv6: m.IPv6, FQDN: m.FQDN, OS: m.OS,
		Labels: labels, Tags: m.Tags, Status: m.Status, User: m.User, Tainted: m.Instance.Tainted,
		Source: m.source.Name, Workspace: m.source.Workspace,
		DNSNames: m.DNSNames(), Attributes: m.Attributes.Raw(),
	}
}

// Fact returns a plain member of the host's `tf` variable as text, or "" if it is null.
// [Host.Facts] has them all, with their types.
func (h *Host) Fact(name string) string {
	tf, _ := findVar(h.Vars, tfVar)
	return rawjson.Text(rawjson.Get(tf.JSON, name))
}

// factsJSON writes the `tf` variable.
func (b *Builder) factsJSON(m *foundMachine) string {
	out := make([]byte, 0, 1024)
	out = append(out, '{')
	out = appendText(out, "address", m.terraformAddress())
	out = appendText(out, "type", m.Resource.Type)
	out = appendText(out, "module", m.Resource.Module.String())
	out = appendText(out, "resource", m.Resource.Name)
	out = rawjson.AppendMember(out, "index", m.Instance.Index.JSON())
	out = appendText(out, "hcl_name", m.hclName())
	out = appendText(out, "id", m.ID)
	out = appendText(out, "name", m.Name)
	out = appendText(out, "zone", m.Zone)
	out = appendText(out, "public_ip", m.PublicIP)
	out = appendText(out, "private_ip", m.PrivateIP)
	out = appendText(out, "ipv6", m.IPv6)
	out = appendText(out, "fqdn", m.FQDN)
	out = appendText(out, "os", m.OS)
	out = appendLabels(rawjson.AppendKey(out, "labels"), m)
	out = rawjson.AppendStrings(rawjson.AppendKey(out, "tags"), m.Tags)
	out = appendText(out, "status", m.Status)
	out = strconv.AppendBool(rawjson.AppendKey(out, "tainted"), m.Instance.Tainted)
	out = appendText(out, "user", m.User)
	out = appendText(out, "source", m.source.Name)
	out = appendText(out, "workspace", m.source.Workspace)
	if b.config.AllAttributes || len(b.config.Attributes) > 0 {
		attributes := m.AppendAttributes(nil, b.config.Attributes, b.config.AllAttributes)
		out = rawjson.AppendMember(out, "attributes", string(attributes))
	}
	return string(append(out, '}'))
}

// appendText adds a member whose value is text, or null if that is empty.
func appendText(out []byte, name, text string) []byte {
	out = rawjson.AppendKey(out, name)
	if text == "" {
		return append(out, "null"...)
	}
	return rawjson.AppendString(out, text)
}

func appendLabels(out []byte, m *foundMachine) []byte {
	if len(m.Labels) == 1 && m.Labels[0].Key == state.Unknown {
		return rawjson.AppendString(out, state.Unknown)
	}
	out = append(out, '{')
	for _, label := range m.Labels {
		out = rawjson.AppendKey(out, label.Key)
		out = rawjson.AppendString(out, label.Value)
	}
	return append(out, '}')
}
