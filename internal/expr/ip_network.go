package expr

import (
	"math/big"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// ipValue is an address with the length of its network's prefix.
type ipValue struct {
	netip.Prefix
	// given is the input, or its usual spelling if that was a number.
	given     value
	hasPrefix bool
}

// parseIP reads an address, a number, or either with /length or /netmask.
func parseIP(v value) (ip ipValue, ok bool) {
	if v.kind != kindString && v.kind != kindInt || !v.truth() {
		return ip, false
	}
	host, mask, hasPrefix := strings.Cut(v.text(), "/")
	address, err := netip.ParseAddr(host)
	number := numberOrWord(host)
	if number.isInteger() {
		if address, ok = addressOf(number.big(), 32); !ok {
			address, _ = addressOf(number.big(), 128)
		}
	} else if err != nil || address.Zone() != "" {
		return ip, false
	}
	length := address.BitLen()
	if hasPrefix {
		length = prefixLength(mask, address.BitLen())
	}
	ip = ipValue{netip.PrefixFrom(address, length), v, hasPrefix}
	if number.isInteger() {
		if ip.given = str(address.String()); hasPrefix {
			ip.given = str(ip.String())
		}
	}
	return ip, ip.IsValid()
}

// prefixLength reads a length, a netmask or a host mask; it returns -1 for anything else.
func prefixLength(mask string, bits int) int {
	if length, err := strconv.ParseUint(mask, 10, 8); err == nil {
		return int(length)
	}
	address, err := netip.ParseAddr(mask)
	if err != nil || address.BitLen() != bits {
		return -1
	}
	digits := numberOf(address).Text(2)
	digits = padding(digits, bits, "0") + digits
	switch {
	case !strings.Contains(digits, "01"):
		return strings.Count(digits, "1")
	case !strings.Contains(digits, "10"):
		return strings.Count(digits, "0")
	}
	return -1
}

func numberOf(address netip.Addr) *big.Int { return new(big.Int).SetBytes(address.AsSlice()) }

func addressOf(number *big.Int, bits int) (netip.Addr, bool) {
	if number.Sign() < 0 || number.BitLen() > bits {
		return netip.Addr{}, false
	}
	return netip.AddrFromSlice(number.FillBytes(make([]byte, bits/8)))
}

func (ip ipValue) hostBits() int { return ip.Addr().BitLen() - ip.Bits() }

func (ip ipValue) size() value { return power(integer(2), integer(ip.hostBits())) }

func (ip ipValue) network() netip.Addr { return ip.Masked().Addr() }

// isNetwork reports whether this names a range, not a host in one.
func (ip ipValue) isNetwork() bool { return ip.hostBits() > 0 && ip.Addr() == ip.network() }

// isHost is the opposite of isNetwork, except that both ends of a point-to-point link are hosts.
func (ip ipValue) isHost() bool { return !ip.isNetwork() || ip.hostBits() == 1 }

// at returns the address with an index in the network, counted from its end if negative.
func (ip ipValue) at(index value) (netip.Addr, bool) {
	if index.big().Sign() < 0 {
		index = add(index, ip.size())
	}
	address, _ := addressOf(new(big.Int).Add(numberOf(ip.network()), index.big()), ip.Addr().BitLen())
	return address, ip.Contains(address)
}

func (ip ipValue) last() netip.Addr {
	address, _ := ip.at(integer(-1))
	return address
}

// usable returns the ends of the range without its network and broadcast addresses.
func (ip ipValue) usable() (first, last netip.Addr) {
	if ip.hostBits() <= 1 {
		return ip.network(), ip.last()
	}
	return ip.network().Next(), ip.last().Prev()
}

func (ip ipValue) withPrefix(address netip.Addr) value {
	return str(netip.PrefixFrom(address, ip.Bits()).String())
}

func (ip ipValue) hostmask() netip.Addr {
	mask, _ := addressOf(subtract(ip.size(), integer(1)).big(), ip.Addr().BitLen())
	return mask
}

func (ip ipValue) netmask() netip.Addr {
	bits := ip.Addr().BitLen()
	mask, _ := addressOf(subtract(power(integer(2), integer(bits)), ip.size()).big(), bits)
	return mask
}

func (ip ipValue) within(other netip.Prefix) bool {
	return other.Bits() <= ip.Bits() && other.Contains(ip.Addr())
}

func (ip ipValue) withinAny(ranges ...string) bool {
	return slices.ContainsFunc(ranges, func(cidr string) bool { return ip.within(netip.MustParsePrefix(cidr)) })
}

func (ip ipValue) isPrivate() bool {
	return ip.Addr().IsPrivate() || ip.Addr().IsLinkLocalUnicast() || ip.withinAny("100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "fec0::/10")
}

func (ip ipValue) isPublic() bool {
	return ip.Addr().IsGlobalUnicast() && !ip.isPrivate() && !ip.withinAny("0.0.0.0/8", "240.0.0.0/4")
}

func (ip ipValue) reverseName() string {
	var labels []string
	for _, b := range slices.Backward(ip.Addr().AsSlice()) {
		if ip.Addr().Is4() {
			labels = append(labels, strconv.Itoa(int(b)))
		} else {
			labels = append(labels, hexDigits[b&15:][:1], hexDigits[b>>4:][:1])
		}
	}
	if ip.Addr().Is4() {
		return strings.Join(labels, ".") + ".in-addr.arpa."
	}
	return strings.Join(labels, ".") + ".ip6.arpa."
}
