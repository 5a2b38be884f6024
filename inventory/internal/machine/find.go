package machine

import (
	"tf-inventory/internal/expr"
	"tf-inventory/internal/parallel"
	"tf-inventory/internal/rawjson"
	"tf-inventory/state"
)

// Machine is one machine with its facts. An unknown fact is empty.
type Machine struct {
	Resource *state.Resource
	Instance *state.Instance
	// Member names a machine within its group.
	Member string
	// Attributes are what rules see.
	Attributes rawjson.Index
	// SkipReason says why this is no machine after all, such as being a template.
	SkipReason string
	// Address is the ansible_host that an object in an output has, if any.
	Address string

	ID, Name, Zone            string
	PublicIP, PrivateIP, IPv6 string
	Status, User              string
	// FQDN is the machine's own DNS name, as the provider gives it.
	FQDN string
	// OS is "linux", "windows" or "".
	OS string
	// Advice says what is amiss, and on the next line what to do. It is worded to follow the host's name.
	Advice string
	Labels []Label
	Tags   []string
	// HiddenLabels counts the labels and tags that are left out because they are sensitive.
	HiddenLabels int

	kind *kind
	// origins has the path or join that gave Name, PublicIP, PrivateIP and IPv6.
	origins [IPv6 + 1]string
	// attached is set when a winning join gave or confirmed PublicIP.
	attached bool
	// exempt is the unredacted text that the name and the addresses come from, if it differs from Attributes.
	exempt string
}

// Label is one entry of a machine's labels.
type Label struct{ Key, Value string }

// Origin says where the name or an address was found.
func (m *Machine) Origin(fact Fact) string { return m.origins[fact] }

// NameLabel returns the key of the label that holds the machine's name, or "".
func (m *Machine) NameLabel() string {
	if m.kind == nil {
		return ""
	}
	return m.kind.nameLabel
}

// CanBePublic reports whether the machine's type tells public addresses from private ones.
func (m *Machine) CanBePublic() bool {
	return m.kind != nil && (len(m.kind.facts[PublicIP]) > 0 || m.kind.hasJoin(PublicIP))
}

// Revealed returns the machine as include_sensitive would give it, or nil if nothing of it is hidden.
func (m *Machine) Revealed() *Machine {
	whole := m.exempt
	if m.kind == nil && m.Instance != nil && m.Instance.Attributes != m.Attributes.Raw() {
		whole = m.Instance.Attributes
	}
	if whole == "" {
		return nil
	}
	revealed := *m
	revealed.Attributes, revealed.exempt, revealed.HiddenLabels = rawjson.NewIndex(whole), "", 0
	if m.kind != nil {
		revealed.readVisibleFacts(&loginCache{})
	}
	return &revealed
}

// DNSNames returns every DNS name that the state gives for the machine, its FQDN first.
func (m *Machine) DNSNames() []string {
	if m.FQDN == "" {
		return nil
	}
	return []string{m.FQDN}
}

// Visible returns the attributes that rules may see.
func Visible(instance *state.Instance, includeSensitive bool) string {
	if includeSensitive {
		return instance.Attributes
	}
	return instance.Redacted(expr.Hidden)
}

// Find returns the machines of a state, in its order.
func (c *Catalog) Find(s *state.State, includeSensitive bool) []Machine {
	kinds, count := make([]*kind, len(s.Resources)), 0
	for i := range s.Resources {
		if kinds[i] = c.kindOf(&s.Resources[i]); kinds[i] != nil {
			count += len(s.Resources[i].Instances)
		}
	}
	machines := make([]Machine, 0, count)
	joins := joinIndex{}
	for i, k := range kinds {
		if k == nil {
			continue
		}
		joins.add(s, k)
		r := &s.Resources[i]
		for j := range r.Instances {
			switch m := (Machine{Resource: r, Instance: &r.Instances[j], kind: k}); {
			case m.Instance.Deposed:
			case k.members != nil:
				machines = k.members.appendEach(machines, m, includeSensitive)
			default:
				machines = append(machines, m)
			}
		}
	}
	_ = parallel.Each(len(machines), func(i int) error {
		m := &machines[i]
		if m.kind.members == nil {
			m.setAttributes(m.Instance.Attributes, Visible(m.Instance, includeSensitive))
		}
		m.readFacts(joins, &c.logins)
		return nil
	})
	dropMovedAddresses(machines)
	return machines
}

func (m *Machine) setAttributes(all, visible string) {
	if m.Attributes = rawjson.NewIndex(visible); all != visible {
		m.exempt = all
	}
}

// identity has the address too, because an id can be unique only within one cluster.
type identity struct{ id, privateIP string }

// identity looks at a sensitive id as well; it is compared and never shown.
func (m *Machine) identity() identity {
	id := m.ID
	if m.exempt != "" {
		whole := rawjson.NewIndex(m.exempt)
		id, _ = firstText(m.kind.facts[ID], &whole, unlessBlank)
	}
	return identity{id, m.PrivateIP}
}

// SkipRepeats keeps a data source from making a second host of a machine that one of the states has already.
func SkipRepeats(machines []*Machine) {
	seen := map[identity]*Machine{}
	var fromData []*Machine
	for _, m := range machines {
		if m.Resource.Data && m.SkipReason == "" {
			fromData = append(fromData, m)
		}
	}
	for i := 0; len(fromData) > 0 && i < len(machines); i++ {
		if m := machines[i]; !m.Resource.Data && m.SkipReason == "" {
			seen[m.identity()] = m
		}
	}
	for _, m := range fromData {
		switch key := m.identity(); {
		case key.id == "" || key.id == state.Unknown:
		case seen[key] != nil:
			m.SkipReason = "the same machine as " + seen[key].Resource.Address(seen[key].Instance.Index)
		default:
			seen[key] = m
		}
	}
}
