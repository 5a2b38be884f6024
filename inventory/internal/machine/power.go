package machine

import (
	"maps"
	"slices"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/machine/table"
)

// applyPowerState brings a machine's attributes in line with a resource that has stopped or started it. They show
// that only after the next refresh, and the cloud has by then given its public address to someone else.
// It changes the attributes and not just the facts, since rules read those too.
func (m *Machine) applyPowerState() {
	power := m.kind.row.Power
	if power == nil {
		return
	}
	all := m.allAttributes()
	joined := m.joined(Status, all)
	own, _ := all.Lookup(power.Status)
	if len(joined) == 0 || joined[0].text == rawjson.Text(own) || joined[0].text == rawjson.Unknown {
		return
	}
	status := joined[0].text
	whole, visible := withPowerState(all.Raw(), power, status), withPowerState(m.Attributes.Raw(), power, status)
	if shown, _ := m.Attributes.Lookup(power.Status); shown != own || joined[0].sensitive {
		delete(visible, power.Status)
	}
	m.unredacted = ""
	m.setAttributes(objectOf(whole), objectOf(visible))
	if status == "running" && rawjson.Text(own) == "stopped" {
		m.Advice = "was started after the state last saw it, so a new public address would not be in the state\n" +
			"run `terraform apply -refresh-only`, or set `live: true`"
	}
}

func withPowerState(attributes string, power *table.Power, status string) map[string]string {
	members := maps.Collect(rawjson.Members(attributes))
	members[power.Status] = rawjson.Quote(status)
	for name := range members {
		if status == "stopped" && slices.Contains(power.Released, name) {
			members[name] = `""`
		}
	}
	return members
}
