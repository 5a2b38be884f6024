package inventory

import (
	"cmp"
	"strconv"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/machine"
	"tf-inventory/state"
)

// candidate is a machine on its way to being a host. One with a SkipReason does not become one.
type candidate struct {
	*machine.Machine
	host   Host
	source int
	tf     string
	// declared are the ansible_host resources and outputs that speak of this host.
	declared []*declaredHost
	// preference counts the ways of naming that have been tried.
	preference int
	// wanted is the first name that the host had; it differs from the final one after a clash.
	wanted    string
	fixedName bool
	// filteredOut is set when include or exclude gave the SkipReason.
	filteredOut bool
	// ownAddress is set when a rule or a declaration gave ansible_host, not connect.
	ownAddress, badAddress bool
}

// Lookup gives expressions what the host is before its rules run.
func (c *candidate) Lookup(name string) (string, bool) {
	if name == tfVar {
		return c.tf, true
	}
	if v, ok := findVar(c.host.Vars, name); ok {
		return v.JSON, true
	}
	return c.Attributes.Lookup(name)
}

func (c *candidate) address() string {
	if c.Resource.Type == machine.OutputType {
		return "output." + c.Resource.Name
	}
	return c.Resource.Address(c.Instance.Index)
}

// title names the machine in a message, even among the members of a group.
func (c *candidate) title() string {
	if c.Member != "" {
		return c.address() + " (" + c.Member + ")"
	}
	return c.address()
}

func (c *candidate) hclName() string {
	var buffer [8]string
	parts := buffer[:0]
	add := func(more ...string) {
		for _, part := range more {
			if part != "" {
				parts = append(parts, part)
			}
		}
	}
	for _, call := range c.Resource.Module {
		add(call.Name, call.Index.Text())
	}
	add(c.Resource.Name, c.Instance.Index.Text(), c.Member)
	return strings.Join(parts, "-")
}

func connectAddress(m *machine.Machine, mode string) string {
	switch mode {
	case "public":
		return m.PublicIP
	case "private":
		return m.PrivateIP
	case "ipv6":
		return m.IPv6
	}
	return cmp.Or(m.PublicIP, m.PrivateIP, m.IPv6)
}

// describe writes the `tf` variable and the variables that a host starts with.
func (b *build) describe(c *candidate) {
	var buffer [1024]byte
	out := append(buffer[:0], '{')
	source := &b.sources[c.source]
	out = appendFact(out, "address", c.address())
	out = appendFact(out, "type", c.Resource.Type)
	out = appendFact(out, "module", c.Resource.Module.String())
	out = appendFact(out, "resource", c.Resource.Name)
	out = rawjson.AppendMember(out, "index", c.Instance.Index.JSON())
	out = appendFact(out, "hcl_name", c.hclName())
	out = appendFact(out, "id", c.ID)
	out = appendFact(out, "name", c.Name)
	out = appendFact(out, "zone", c.Zone)
	out = appendFact(out, "public_ip", c.PublicIP)
	out = appendFact(out, "private_ip", c.PrivateIP)
	out = appendFact(out, "ipv6", c.IPv6)
	out = appendLabels(append(out, `,"labels":`...), c.Labels)
	out = rawjson.AppendStrings(append(out, `,"tags":`...), c.Tags)
	out = appendFact(out, "status", c.Status)
	out = strconv.AppendBool(append(out, `,"tainted":`...), c.Instance.Tainted)
	out = appendFact(out, "user", c.User)
	out = appendFact(out, "source", source.Name)
	out = appendFact(out, "workspace", source.Workspace)
	if b.config.AllAttributes || len(b.config.Attributes) > 0 {
		out = append(append(out, `,"attributes":`...), c.AppendAttributes(nil, b.config.Attributes, b.config.AllAttributes)...)
	}
	c.tf = string(append(out, '}'))
	b.resetVars(c)
}

func appendLabels(out []byte, labels []machine.Label) []byte {
	if len(labels) == 1 && labels[0].Key == state.Unknown {
		return rawjson.AppendString(out, state.Unknown)
	}
	out = append(out, '{')
	for _, label := range labels {
		out = rawjson.AppendString(rawjson.AppendKey(out, label.Key), label.Value)
	}
	return append(out, '}')
}

func appendFact(out []byte, name, text string) []byte {
	out = append(append(append(rawjson.AppendComma(out), '"'), name...), '"', ':')
	if text == "" {
		return append(out, "null"...)
	}
	return rawjson.AppendString(out, text)
}

// resetVars sets the variables that precede the rules: connect's address, then what declarations add.
func (b *build) resetVars(c *candidate) {
	vars := make([]Var, 0, 2+len(b.config.Rules.Compose))
	if address := connectAddress(c.Machine, b.config.Connect); address != "" {
		vars = append(vars, Var{Name: hostVar, JSON: rawjson.Quote(address)})
	}
	for _, d := range c.declared {
		for _, v := range d.vars {
			switch err := acceptComposed(v.Name, v.JSON); {
			case err != nil:
				c.badAddress = c.badAddress || !rawjson.IsEmpty(v.JSON)
			case v.Name != tfVar:
				vars, c.ownAddress = setVar(vars, v.Var), c.ownAddress || v.Name == hostVar
			}
		}
	}
	c.host.Vars = vars
}
