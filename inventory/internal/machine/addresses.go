package machine

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/machine/table"
)

// addressSearch looks for the addresses of one machine.
type addressSearch struct {
	machine    *Machine
	attributes *rawjson.Index
	// spareIPv6 is the first IPv6 address met on the way. It serves if the row has no better one.
	spareIPv6 sourcedValue
}

func (m *Machine) readAddresses(attributes *rawjson.Index) {
	s := addressSearch{machine: m, attributes: attributes}
	public, attached := s.reported(PublicIP)
	m.setAddress(PublicIP, public)
	m.attached = attached
	if m.PublicIP == "" && !m.kind.isAmended(PublicIP) {
		m.Advice = cmp.Or(m.Advice, m.adviseOnEmptyJoin(attributes))
	} else {
		m.Advice = ""
	}

	private, _ := s.reported(PrivateIP)
	// In a plan, the static address tells more than the report that is still to come.
	if private.text == "" || private.text == rawjson.Unknown {
		private = cmp.Or(firstKnown(s.static(PrivateIP)), private)
	}
	m.setAddress(PrivateIP, private)

	ipv6, _ := s.reported(IPv6)
	ipv6 = cmp.Or(ipv6, s.spareIPv6)
	if ipv6.text == "" {
		ipv6 = firstKnown(s.static(IPv6))
	}
	m.setAddress(IPv6, ipv6)
}

// address returns the field that holds PublicIP, PrivateIP or IPv6.
func (m *Machine) address(fact Fact) *string {
	switch fact {
	case PublicIP:
		return &m.PublicIP
	case PrivateIP:
		return &m.PrivateIP
	}
	return &m.IPv6
}

func (m *Machine) setAddress(fact Fact, address sourcedValue) {
	*m.address(fact) = address.text
	m.addressOrigins[fact-PublicIP] = address.origin
}

// reported returns the address in the machine's attributes, or the one that another resource gives it.
// attached is true when a join that wins gave or confirmed the address.
func (s *addressSearch) reported(fact Fact) (found sourcedValue, attached bool) {
	k := s.machine.kind
	own := s.firstOf(k.facts[fact], fact)
	if k.isAmended(fact) {
		return own, false
	}
	for i := range k.joins {
		join := &k.joins[i]
		if join.Gives != fact || own.text != "" && !join.Wins {
			continue
		}
		values := s.machine.joins.follow(join, s.attributes)
		if len(values) == 0 && s.machine.elsewhere[join] != nil {
			values = s.machine.elsewhere.follow(join, s.attributes)
		}
		for _, value := range values {
			address := s.take(fact, value, remoteIPOnly)
			// Of several attached addresses, the one that the machine shows is the primary one.
			if address.text != "" && address.text == own.text {
				return own, true
			}
			found = cmp.Or(found, address)
		}
		if found.text != "" {
			return found, join.Wins
		}
	}
	return own, false
}

// firstOf returns the first address that the probes find. Where a guest reports it, a known one beats an unknown one.
func (s *addressSearch) firstOf(probes []probe, fact Fact) sourcedValue {
	var found, unknown sourcedValue
	for i := 0; i < len(probes) && found.text == ""; i++ {
		p := &probes[i]
		p.eachText(s.attributes, func(text string) {
			address := s.take(fact, sourcedValue{text: text, origin: p.source}, p.accepts)
			if address.text == rawjson.Unknown && p.accepts != anyAddress {
				unknown = cmp.Or(unknown, address)
			} else {
				found = cmp.Or(found, address)
			}
		})
	}
	return cmp.Or(found, unknown)
}

// take returns the value as an address if it is usable and of the fact's family.
func (s *addressSearch) take(fact Fact, value sourcedValue, accepts addressFilter) sourcedValue {
	address, isIPv6 := accepts.usable(value.text)
	usable := sourcedValue{text: address, origin: value.origin}
	if isIPv6 {
		s.spareIPv6 = cmp.Or(s.spareIPv6, usable)
	}
	if address == "" || isIPv6 != (fact == IPv6) {
		return sourcedValue{}
	}
	return usable
}

// addressFilter says which addresses a probe may give.
type addressFilter int

const (
	anyAddress   addressFilter = iota // host names and loopback too
	remoteIPOnly                      // no loopback, and no word such as "dhcp"
	publicRangeOnly
	privateRangeOnly
)

// usable strips brackets and a prefix length. It returns "" for what cannot be connected to.
func (f addressFilter) usable(text string) (address string, isIPv6 bool) {
	text = strings.TrimSpace(text)
	if text == rawjson.Unknown {
		return text, false
	}
	bare := text
	if before, length, _ := strings.Cut(text, "/"); length != "" && strings.Trim(length, "0123456789") == "" {
		bare = before
	}
	bare = strings.TrimSuffix(strings.TrimPrefix(bare, "["), "]")
	ip, err := netip.ParseAddr(bare)
	if ip.Is4In6() {
		ip = ip.Unmap()
		bare = ip.String()
	}
	switch {
	case err == nil && f.allows(ip):
		return bare, ip.Is6()
	case err != nil && f == anyAddress && hostName(text) != "":
		return text, false
	}
	return "", false
}

func (f addressFilter) allows(ip netip.Addr) bool {
	switch {
	case ip.Zone() != "", ip.IsUnspecified(), ip.IsMulticast(), ip.IsLinkLocalUnicast():
		return false
	case ip.IsLoopback():
		return f == anyAddress
	case f == publicRangeOnly:
		return !isPrivate(ip)
	case f == privateRangeOnly:
		return isPrivate(ip)
	}
	return true
}

// isPrivate counts the range of carrier-grade NAT, which clouds and overlay networks use as a private one.
func isPrivate(ip netip.Addr) bool {
	return ip.IsPrivate() || netip.PrefixFrom(netip.AddrFrom4([4]byte{100, 64}), 10).Contains(ip)
}

// dropMovedAddresses takes from a machine the stale public address that is now attached to another one.
func dropMovedAddresses(machines []Machine) {
	wins := func(j table.Join) bool { return j.Wins }
	// showing has the machines that show each address, and have none attached.
	showing := map[string][]*Machine{}
	for i := range machines {
		m := &machines[i]
		isKnown := m.PublicIP != "" && m.PublicIP != rawjson.Unknown
		if isKnown && !m.attached && !m.kind.isAmended(PublicIP) && slices.ContainsFunc(m.kind.joins, wins) {
			showing[m.PublicIP] = append(showing[m.PublicIP], m)
		}
	}
	for i := range machines {
		if !machines[i].attached {
			continue
		}
		for _, stale := range showing[machines[i].PublicIP] {
			stale.setAddress(PublicIP, sourcedValue{})
		}
		delete(showing, machines[i].PublicIP)
	}
}
