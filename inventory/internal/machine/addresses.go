package machine

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/state"
)

// finding is a value and the path or resource type that gave it.
type finding struct{ text, origin string }

// addressSearch looks for the addresses of one machine.
type addressSearch struct {
	kind       *kind
	attributes *rawjson.Index
	joins      joinIndex
	// spare is the first IPv6 address met on the way. It serves if the row has no better one.
	spare finding
}

func (m *Machine) readAddresses(attributes *rawjson.Index, joins joinIndex) {
	s := addressSearch{kind: m.kind, attributes: attributes, joins: joins}
	public, attached := s.find(PublicIP)
	private, _ := s.find(PrivateIP)
	ipv6, _ := s.find(IPv6)
	ipv6 = cmp.Or(ipv6, s.spare)
	m.PublicIP, m.origins[PublicIP], m.attached = public.text, public.origin, attached
	m.PrivateIP, m.origins[PrivateIP] = private.text, private.origin
	m.IPv6, m.origins[IPv6] = ipv6.text, ipv6.origin
}

// find returns the address after the joins have had their say, and whether a winning join vouches for it.
func (s *addressSearch) find(fact Fact) (found finding, attached bool) {
	own := s.own(fact)
	for i := range s.kind.joins {
		j := &s.kind.joins[i]
		if j.gives != fact || own.text != "" && !j.wins {
			continue
		}
		for _, value := range s.joins.follow(j, s.attributes) {
			address := s.take(fact, value, remoteIPOnly)
			if address.text != "" && address.text == own.text { // of several addresses, the machine's own is the primary one
				return own, true
			}
			found = cmp.Or(found, address)
		}
		if found.text != "" {
			return found, j.wins
		}
	}
	return own, false
}

func (s *addressSearch) own(fact Fact) finding {
	var found, unknown finding
	probes := s.kind.facts[fact]
	for i := 0; i < len(probes) && found.text == ""; i++ {
		p := &probes[i]
		p.eachText(s.attributes, func(text string) {
			// In a plan, the configured address tells more than the report that is still to come.
			if address := s.take(fact, finding{text, p.source}, p.accepts); address.text == state.Unknown && p.accepts != anyAddress {
				unknown = cmp.Or(unknown, address)
			} else {
				found = cmp.Or(found, address)
			}
		})
	}
	return cmp.Or(found, unknown)
}

// take returns the value as an address if it is usable and of the fact's family.
func (s *addressSearch) take(fact Fact, value finding, accepts addressFilter) finding {
	address, isIPv6 := accepts.usable(value.text)
	if isIPv6 {
		s.spare = cmp.Or(s.spare, finding{address, value.origin})
	}
	if address == "" || isIPv6 != (fact == IPv6) {
		return finding{}
	}
	return finding{address, value.origin}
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
	bare := text
	if before, length, ok := strings.Cut(text, "/"); ok && length != "" && strings.Trim(length, "0123456789") == "" {
		bare = before
	}
	bare = strings.TrimSuffix(strings.TrimPrefix(bare, "["), "]")
	ip, err := netip.ParseAddr(bare)
	if ip.Is4In6() {
		ip = ip.Unmap()
		bare = ip.String()
	}
	switch {
	case text == state.Unknown:
		return text, false
	case err != nil:
		// A boolean or a number such as 1e3 has the form of a host name too.
		if f == anyAddress && hostaddr.IsName(text) && rawjson.Validate(text) != nil {
			return text, false
		}
		return "", false
	case ip.Zone() != "", ip.IsUnspecified(), ip.IsMulticast(), ip.IsLinkLocalUnicast(), ip.IsLoopback() && f != anyAddress,
		f == publicRangeOnly && isPrivate(ip), f == privateRangeOnly && !isPrivate(ip):
		return "", false
	}
	return bare, ip.Is6()
}

// isPrivate counts the range of carrier-grade NAT, which clouds and overlay networks use as a private one.
func isPrivate(ip netip.Addr) bool {
	return ip.IsPrivate() || netip.PrefixFrom(netip.AddrFrom4([4]byte{100, 64}), 10).Contains(ip)
}

// innerInterfaces start the names of interfaces that lead to containers and guests inside a machine.
var innerInterfaces = []string{
	"docker", "br-", "podman", "cni", "veth", "flannel", "cali", "cilium", "kube-", "nodelocaldns", "tunl", "vxlan", "weave",
	"virbr", "lxcbr", "lxdbr", "incusbr", "hassio",
}

func isInnerInterface(name string) bool {
	return name == "lo" || slices.ContainsFunc(innerInterfaces, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// dropMovedAddresses takes from a machine the stale public address that is now attached to another one.
func dropMovedAddresses(machines []Machine) {
	attached := map[string]bool{}
	for i := range machines {
		if m := &machines[i]; m.attached && m.PublicIP != state.Unknown {
			attached[m.PublicIP] = true
		}
	}
	for i := 0; len(attached) > 0 && i < len(machines); i++ {
		m := &machines[i]
		if !m.attached && attached[m.PublicIP] && slices.ContainsFunc(m.kind.joins, func(j join) bool { return j.wins }) {
			m.PublicIP, m.origins[PublicIP] = "", ""
		}
	}
}
