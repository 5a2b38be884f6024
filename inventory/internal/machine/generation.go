package machine

import (
	"strings"

	"tf-inventory/internal/rawjson"
)

// AllAttributes returns the JSON of the attributes with their sensitive values. Compare it, and never show it.
func (m *Machine) AllAttributes() string { return m.allAttributes().Raw() }

// IdentityWillChange reports whether [Machine.KeyIdentity] may be another with the attributes of a plan.
func (m *Machine) IdentityWillChange(planned string) bool {
	return m.willChange(m.kind.generation, planned) || m.idIsName() && m.willChange(m.kind.facts[Name], planned)
}

// ReplacementWillDiffer reports whether a replacement with the attributes of a plan is sure to get another
// [Machine.KeyIdentity]. It is not on Proxmox, for one, if the code fixes the MAC address.
func (m *Machine) ReplacementWillDiffer(planned string) bool {
	switch row := m.kind.row; {
	case row.ReusesID || m.KeyIdentity() == "":
		return false
	case row.Generation != nil:
		return m.willChange(m.kind.generation, planned)
	}
	return !m.idIsName() && m.willChange(m.kind.facts[ID], planned)
}

// willChange is false for a value that the machine lacks and the plan does not know, since it may stay absent.
func (m *Machine) willChange(probes []probe, planned string) bool {
	index := rawjson.NewIndex(planned)
	now, _ := firstText(probes, m.allAttributes(), unlessBlank)
	then, _ := firstText(probes, &index, unlessBlank)
	return !strings.EqualFold(now, then) && (now != "" || then != rawjson.Unknown)
}

// idIsName reports whether the id ends in the machine's name, and so passes to the next machine of that name.
func (m *Machine) idIsName() bool { return m.ID[strings.LastIndexAny(m.ID, "/:")+1:] == m.Name }
