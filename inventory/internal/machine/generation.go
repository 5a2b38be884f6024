package machine

import "tf-inventory/internal/rawjson"

// GenerationWillChange reports whether the machine would get another generation with the attributes of a plan. The
// generation is the part of [Machine.KeyIdentity] beside the id, such as a MAC address.
func (m *Machine) GenerationWillChange(planned string) bool {
	index := rawjson.NewIndex(planned)
	now, _ := firstText(m.kind.generation, m.allAttributes(), unlessBlank)
	then, _ := firstText(m.kind.generation, &index, unlessBlank)
	return now != then && (now != "" || then != rawjson.Unknown)
}

// ReplacementWillDiffer reports whether a replacement with the attributes of a plan is sure to get another
// [Machine.KeyIdentity]. It is not on Proxmox, for one, if the code fixes the MAC address.
func (m *Machine) ReplacementWillDiffer(planned string) bool {
	row := m.kind.row
	if row.Types == nil || row.ReusesID || m.KeyIdentity() == "" {
		return false
	}
	return row.Generation == nil || m.GenerationWillChange(planned)
}
