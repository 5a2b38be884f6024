package live

import (
	"cmp"
	"strings"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

// Covers reports whether a cloud is asked about a host's machine.
func (c *Clouds) Covers(h *inventory.Host) bool { return c.cloudOf(h.Facts().Type) != nil }

// CoversAny reports whether a cloud is asked about anything in the sources.
func (c *Clouds) CoversAny(sources []inventory.Source) bool {
	return len(c.objectsOf(sources, sources)) > 0
}

// IsOnlyInTheCloud reports whether a host is a member of a group whose state never lists members.
func IsOnlyInTheCloud(h *inventory.Host) bool {
	kind := h.Facts().Type
	return kind == scalingGroupType || kind == nodeGroupType
}

// Uncovered names the machines that stay as the state has them, although the clouds were asked.
func (c *Clouds) Uncovered(inv *inventory.Inventory) finding.List {
	// A declared host at the address of a machine follows that machine.
	isRefreshed := map[string]bool{}
	for _, h := range inv.Hosts {
		if facts := h.Facts(); c.Covers(h) {
			isRefreshed[facts.PublicIP], isRefreshed[facts.PrivateIP] = true, true
		}
	}
	delete(isRefreshed, "")
	var names []string
	for _, h := range inv.Hosts {
		kind := h.Facts().Type
		follows := (kind == "output" || strings.HasPrefix(kind, "ansible_")) && isRefreshed[h.Address()]
		if kind != "" && !c.Covers(h) && !follows {
			names = append(names, h.Name)
		}
	}
	return adviceAbout(names, finding.NotLive,
		"these stay as the state has them, since `live` knows only the machines of Yandex Cloud and AWS EC2",
		"terraform apply -refresh-only renews them")
}

// Advise is for an inventory without `live`. It names what will not stay as the states have it.
func (c *Clouds) Advise(inv *inventory.Inventory, sources []inventory.Source) finding.List {
	isReserved := reservedAddresses(sources)
	var fleeting []string
	for _, h := range inv.Hosts {
		facts := h.Facts()
		if facts.PublicIP != "" && facts.PublicIP == h.Address() && !isReserved[facts.PublicIP] &&
			isInterruptible(facts) {
			fleeting = append(fleeting, h.Name)
		}
	}
	return adviceAbout(fleeting, finding.AddressWillChange, "the cloud may stop these at any time, and then gives "+
		"their public address to someone else", askTheCloud)
}

const askTheCloud = "set `live: true` to ask the cloud"

// WarnOfScaling names the groups whose hosts are the members of the last apply, although they scale by themselves.
func WarnOfScaling(inv *inventory.Inventory) finding.List {
	var groups []string
	isSeen := map[*state.Instance]bool{}
	for _, h := range inv.Hosts {
		m := h.Machine
		if m == nil || m.Resource.Type != groupType || isSeen[m.Instance] || m.Source.LiveGroups[m.TerraformAddress()] {
			continue
		}
		isSeen[m.Instance] = true
		rawjson.Follow(m.Instance.Attributes, []string{"scale_policy", "#", "auto_scale", "#"},
			func(_ string, isMissing bool) {
				if !isMissing {
					groups = append(groups, m.TerraformAddress())
				}
			})
	}
	return adviceAbout(groups, finding.MembersWillChange,
		"these groups scale by themselves, so the members that came since the last apply are no hosts", askTheCloud)
}

func isInterruptible(machine inventory.Facts) bool {
	isPreemptible := false
	rawjson.Follow(cmp.Or(machine.Attributes, "{}"), []string{"scheduling_policy", "#", "preemptible"},
		func(raw string, _ bool) { isPreemptible = raw == "true" })
	isSpot := machine.Type == spotRequestType || rawjson.Get(machine.Attributes, "instance_lifecycle") == `"spot"`
	return isPreemptible || isSpot
}

func adviceAbout(names []string, code finding.Code, fault, remedy string) finding.List {
	if len(names) == 0 {
		return nil
	}
	return finding.List{finding.New(code, names[0], fault+": "+finding.FirstFew(names, 5), remedy)}
}
