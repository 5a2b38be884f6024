package machine

import (
	"tf-inventory/internal/parallel"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/state"
)

// Find returns the machines of a state, in its order.
func (c *Catalog) Find(s *state.State, includeSensitive secret.Selection) []Machine {
	return c.find(s, includeSensitive, nil)
}

// FindInEach returns the machines of each state. A machine also gets an address that another state attaches to it.
func (c *Catalog) FindInEach(states []*state.State, includeSensitive secret.Selection) [][]Machine {
	var elsewhere *associations
	if len(states) > 1 {
		elsewhere = newAssociations(states)
	}
	machines := make([][]Machine, len(states))
	for i, s := range states {
		machines[i] = c.find(s, includeSensitive, elsewhere)
	}
	return machines
}

func (c *Catalog) find(s *state.State, includeSensitive secret.Selection, elsewhere *associations) []Machine {
	machines := c.list(s, includeSensitive)
	for i := range machines {
		machines[i].elsewhere = elsewhere.indexFor(machines[i].kind)
	}
	_ = parallel.Each(len(machines), func(i int) error {
		m := &machines[i]
		if m.kind.row.Members == nil {
			m.setAttributes(m.Instance.Attributes, Visible(m.Instance, m.includeSensitive))
		}
		m.applyPowerState()
		m.readFacts(&c.logins)
		m.gatherTexts()
		return nil
	})
	dropMovedAddresses(machines)
	replaceSharedAddresses(machines)
	return machines
}

// list returns the machines without their facts.
func (c *Catalog) list(s *state.State, includeSensitive secret.Selection) []Machine {
	kinds, count := make([]*kind, len(s.Resources)), 0
	for i := range s.Resources {
		kinds[i] = c.kindOf(&s.Resources[i])
		if kinds[i] != nil {
			count += len(s.Resources[i].Instances)
		}
	}
	machines := make([]Machine, 0, count)
	joins, owners := joinIndex{}, ownerIndex{}
	for i, k := range kinds {
		if k == nil {
			continue
		}
		joins.add(s, k, includeSensitive)
		r := &s.Resources[i]
		for j := range r.Instances {
			m := Machine{
				Resource: r, Instance: &r.Instances[j], kind: k, joins: joins,
				includeSensitive: includeSensitive.HasInstance(r, r.Instances[j].Index),
			}
			switch {
			case m.Instance.Deposed:
			case k.row.Members != nil:
				machines = appendMembers(machines, m, owners.ownerOf(s, m, includeSensitive))
			default:
				machines = append(machines, m)
			}
		}
	}
	return machines
}

// identity has the address too, because an id can be unique only within one cluster.
type identity struct{ id, privateIP string }

// identity looks at a sensitive id as well. It is compared and never shown.
func (m *Machine) identity() identity {
	if m.unredacted == "" {
		return identity{m.ID, m.PrivateIP}
	}
	id, _ := firstText(m.kind.facts[ID], m.allAttributes(), unlessBlank)
	return identity{id, m.PrivateIP}
}

// SkipRepeats keeps a data source from making a second host of a machine that one of the states has already.
func SkipRepeats(machines []*Machine) {
	var fromData []*Machine
	for _, m := range machines {
		if m.Resource.Data && m.SkipReason == "" {
			fromData = append(fromData, m)
		}
	}
	if len(fromData) == 0 {
		return
	}
	seen := map[identity]*Machine{}
	for _, m := range machines {
		if !m.Resource.Data && m.SkipReason == "" {
			seen[m.identity()] = m
		}
	}
	for _, m := range fromData {
		key := m.identity()
		if key.id == "" || key.id == rawjson.Unknown {
			continue
		}
		if first := seen[key]; first != nil {
			m.SkipReason = "the same machine as " + first.Resource.Address(first.Instance.Index)
		} else {
			seen[key] = m
		}
	}
}
