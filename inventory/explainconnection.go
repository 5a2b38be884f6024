package inventory

// explainConnection says how Ansible connects to a host, and where each setting comes from.
func (inv *Inventory) explainConnection(h *Host) []Cause {
	if h.Jump == nil {
		return nil
	}
	return []Cause{{Subject: "bastion", Value: h.Jump.Destination(), Because: h.Jump.Host}}
}
