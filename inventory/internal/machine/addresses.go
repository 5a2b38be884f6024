package machine

import (
	"net/netip"
	"slices"
	"strings"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
)

func (m *Machine) readAddresses(attributes *rawjson.Index, joins joinIndex) {
	// The first IPv6 address met on the way serves if the row has no better one.
	var spare, spareOrigin string
	find := func(fact Fact) string {
		var found, origin string
		take := func(text string) bool {
			address, isIPv6 := m.kind.usableAddress(text)
			if isIPv6 && spare == "" {
				spare, spareOrigin = address, origin
			}
			if found == "" && address != "" && isIPv6 == (fact == IPv6) {
				found, m.origins[fact] = address, origin
			}
			return true
		}
		for i := range m.kind.facts[fact] {
			p := &m.kind.facts[fact][i]
			origin = p.source
			eachText(p.read(attributes), take)
		}
		return m.joined(fact, found, attributes, joins, func(j *join, text string) string {
			found, origin = "", j.describe()
			take(text)
			return found
		})
	}
	m.PublicIP, m.PrivateIP = find(PublicIP), find(PrivateIP)
	if m.IPv6 = find(IPv6); m.IPv6 == "" {
		m.IPv6, m.origins[IPv6] = spare, spareOrigin
	}
}

// joined returns the address after the joins have had their say. try returns a value if it is usable.
func (m *Machine) joined(fact Fact, own string, attributes *rawjson.Index, joins joinIndex, try func(*join, string) string) string {
	for i := range m.kind.joins {
		j := &m.kind.joins[i]
		if j.gives != fact || own != "" && !j.wins {
			continue
		}
		values := joins.follow(j, attributes)
		if slices.Contains(values, own) { // of several addresses, the machine's own is the primary one
			return own
		}
		for _, value := range values {
			if address := try(j, value); address != "" {
				return address
			}
		}
	}
	return own
}

// usableAddress strips brackets and a prefix length. It returns "" for what cannot be connected to.
func (k *kind) usableAddress(text string) (address string, isIPv6 bool) {
	text = strings.TrimSpace(text)
	bare := strings.TrimSuffix(strings.TrimPrefix(text, "["), "]")
	if before, length, ok := strings.Cut(bare, "/"); ok && length != "" && strings.Trim(length, "0123456789") == "" {
		bare = before
	}
	ip, err := netip.ParseAddr(bare)
	switch {
	case err != nil && !k.guestReported && text != "true" && text != "false" && hostaddr.IsName(text):
		return text, false
	case err != nil, ip.Zone() != "", ip.IsUnspecified(), ip.IsMulticast(), ip.IsLinkLocalUnicast(), ip.IsLoopback() && k.guestReported:
		return "", false
	}
	return bare, ip.Is6()
}
