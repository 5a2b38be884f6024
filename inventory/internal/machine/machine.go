package machine

import (
	"tf-inventory/internal/rawjson"
	"tf-inventory/state"
)

// Machine is one machine with its facts. A fact that the state does not give is empty.
type Machine struct {
	Resource *state.Resource
	Instance *state.Instance
	// Member names a machine within its group.
	Member string
	// Attributes are what rules see.
	Attributes rawjson.Index
	// SkipReason says why this is no machine after all, such as being a template.
	SkipReason string
	// Advice says what is amiss, and on the next line what to do. It is worded to follow the host's name.
	Advice string
	// OutputAddress is the ansible_host that an object in an output has, if any.
	OutputAddress string
	// HiddenAddress is set when a sensitive output's value may be a host name, but is not used since it may as well be
	// a password. Advice then says so.
	HiddenAddress bool

	ID, Name, Zone            string
	PublicIP, PrivateIP, IPv6 string
	Status, User              string
	// FQDN is the machine's own DNS name, as the provider gives it.
	FQDN string
	// OS is "linux", "windows" or "".
	OS string
	// Created is the time of creation in UTC, as 2006-01-02T15:04:05Z. Such texts sort as their times do.
	Created string
	Labels  []Label
	Tags    []string
	// HiddenLabels counts the labels and tags that are left out because they are sensitive.
	HiddenLabels int
	// HidesZone and HidesStatus are set if that fact is left out because it is sensitive.
	HidesZone, HidesStatus bool
	// UnknownLabels are left out because the state does not have their values.
	UnknownLabels []UnknownLabel

	// kind is nil for a Machine that another package made.
	kind  *kind
	joins joinIndex
	// elsewhere has the joins that reach into the other states.
	elsewhere joinIndex
	// nameOrigin and addressOrigins have the path or join that gave Name, and PublicIP, PrivateIP and IPv6.
	nameOrigin     string
	addressOrigins [IPv6 - PublicIP + 1]string
	// attached is set when PublicIP comes from a resource that outranks the machine's own, such as an Elastic IP.
	attached bool

	// includeSensitive is set if include_sensitive names the machine, and isRevealed on the result of Revealed.
	includeSensitive, isRevealed bool
	// hidesJoinedValue is set when a fact is left out because another resource marks it sensitive.
	hidesJoinedValue bool
	// unredacted is the attributes with their sensitive values, if it has any that Attributes lack.
	unredacted string
	// reveal makes the machine of a sensitive output again, with nothing hidden.
	reveal func() Machine
}

// Label is one entry of a machine's labels.
type Label struct{ Key, Value string }

// Origin says where the name or an address was found.
func (m *Machine) Origin(fact Fact) string {
	if fact == Name {
		return m.nameOrigin
	}
	return m.addressOrigins[fact-PublicIP]
}

// NameLabel returns the key of the label that holds the machine's name, or "".
func (m *Machine) NameLabel() string {
	if m.kind == nil {
		return ""
	}
	return m.kind.row.NameLabel
}

// CanBePublic reports whether the machine's type tells public addresses from private ones.
func (m *Machine) CanBePublic() bool {
	return m.kind != nil && (len(m.kind.facts[PublicIP]) > 0 || m.kind.hasJoin(PublicIP))
}

// Visible returns the attributes of any resource that may be shown, or that rules may see. Without includeSensitive
// they lack what Terraform marks sensitive, and the unmarked copies of it, such as AWS's tags_all.
func Visible(instance *state.Instance, includeSensitive bool) string {
	if includeSensitive {
		return instance.Attributes
	}
	return instance.Redacted(rawjson.Sensitive)
}

// Revealed returns the machine as include_sensitive would give it, or nil if nothing of it is hidden.
func (m *Machine) Revealed() *Machine {
	switch {
	case m.reveal != nil:
		revealed := m.reveal()
		return &revealed
	case m.kind == nil && m.Instance != nil && m.Instance.Attributes != m.Attributes.Raw():
		revealed := *m
		revealed.Attributes = rawjson.NewIndex(m.Instance.Attributes)
		return &revealed
	case m.unredacted == "" && !m.hidesJoinedValue:
		return nil
	}
	revealed := *m
	revealed.Attributes = *m.allAttributes()
	revealed.isRevealed = true
	revealed.unredacted, revealed.hidesJoinedValue, revealed.HiddenLabels = "", false, 0
	revealed.readVisibleFacts(&loginCache{})
	return &revealed
}

func (m *Machine) setAttributes(all, visible string) {
	if visible == m.Instance.Attributes {
		m.Attributes = m.Instance.AttributeIndex()
	} else {
		m.Attributes = rawjson.NewIndex(visible)
	}
	if all != visible {
		m.unredacted = all
	}
}

// allAttributes has the sensitive values too. Only names, addresses and public keys may be shown of it.
func (m *Machine) allAttributes() *rawjson.Index {
	if m.unredacted == "" {
		return &m.Attributes
	}
	all := rawjson.NewIndex(m.unredacted)
	return &all
}

// gatherTexts copies the facts next to each other. They lie scattered over the state, which can be far larger than
// the processor's cache, so each later stage would wait for the memory at every one of them.
func (m *Machine) gatherTexts() {
	texts := append(make([]*string, 0, 32),
		&m.ID, &m.Name, &m.Zone, &m.PublicIP, &m.PrivateIP, &m.IPv6, &m.Status, &m.FQDN, &m.Created)
	for i := range m.Labels {
		texts = append(texts, &m.Labels[i].Key, &m.Labels[i].Value)
	}
	for i := range m.Tags {
		texts = append(texts, &m.Tags[i])
	}
	buffer := make([]byte, 0, 512)
	for _, text := range texts {
		buffer = append(buffer, *text...)
	}
	gathered := string(buffer)
	for _, text := range texts {
		*text, gathered = gathered[:len(*text)], gathered[len(*text):]
	}
}
