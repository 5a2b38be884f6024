package builtin

import (
	"math/big"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"

	"tf-inventory/internal/expr/py"
)

// ipValue is an address with the length of its network's prefix.
type ipValue struct {
	netip.Prefix
	// given is the input, or the address and its prefix if that was a number.
	given     py.Value
	hasPrefix bool
}

// parseIP reads an address, a number, or either with /length or /netmask.
func parseIP(v py.Value) (ip ipValue, ok bool) {
	if v.Kind != py.KindString && v.Kind != py.KindInt || !v.IsTruthy() {
		return ip, false
	}
	host, mask, hasPrefix := strings.Cut(v.Text(), "/")
	address, err := netip.ParseAddr(host)
	number := py.NumberOrWord(host)
	if number.IsInteger() {
		address, ok = addressOf(number.AsBigInt(), 32)
		if !ok {
			address, _ = addressOf(number.AsBigInt(), 128)
		}
	} else if err != nil || address.Zone() != "" {
		return ip, false
	}
	length := address.BitLen()
	if hasPrefix {
		length = prefixLength(mask, address.BitLen())
	}
	ip = ipValue{netip.PrefixFrom(address, length), v, hasPrefix}
	if number.IsInteger() {
		ip.given = py.Str(ip.String())
	}
	return ip, ip.IsValid()
}

func (ip ipValue) canonical() py.Value {
	if ip.hasPrefix {
		return py.Str(ip.String())
	}
	return py.Str(ip.Addr().String())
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
	digits = py.Padding(digits, bits, "0") + digits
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

func (ip ipValue) size() py.Value { return py.Power(py.Int(2), py.Int(ip.hostBits())) }

func (ip ipValue) network() netip.Addr { return ip.Masked().Addr() }

// isNetwork reports whether this names a range, not a host in one.
func (ip ipValue) isNetwork() bool { return ip.hostBits() > 0 && ip.Addr() == ip.network() }

// isHost is the opposite of isNetwork, except that both ends of a point-to-point link are hosts.
func (ip ipValue) isHost() bool { return !ip.isNetwork() || ip.hostBits() == 1 }

// at returns the address with an index in the network, counted from its end if negative.
func (ip ipValue) at(index py.Value) (netip.Addr, bool) {
	if index.AsBigInt().Sign() < 0 {
		index = py.Add(index, ip.size())
	}
	address, _ := addressOf(new(big.Int).Add(numberOf(ip.network()), index.AsBigInt()), ip.Addr().BitLen())
	return address, ip.Contains(address)
}

func (ip ipValue) last() netip.Addr {
	address, _ := ip.at(py.Int(-1))
	return address
}

// usable returns the ends of the range without its network and broadcast addresses.
func (ip ipValue) usable() (first, last netip.Addr) {
	if !ip.hasPrefix {
		panic(py.Errorf("needs a network, not a single address"))
	} else if ip.hostBits() <= 1 {
		return ip.network(), ip.last()
	}
	return ip.network().Next(), ip.last().Prev()
}

func (ip ipValue) withPrefix(address netip.Addr) py.Value {
	return py.Str(netip.PrefixFrom(address, ip.Bits()).String())
}

func (ip ipValue) hostmask() netip.Addr {
	mask, _ := addressOf(py.Subtract(ip.size(), py.Int(1)).AsBigInt(), ip.Addr().BitLen())
	return mask
}

func (ip ipValue) netmask() netip.Addr {
	bits := ip.Addr().BitLen()
	mask, _ := addressOf(py.Subtract(py.Power(py.Int(2), py.Int(bits)), ip.size()).AsBigInt(), bits)
	return mask
}

func (ip ipValue) within(other netip.Prefix) bool {
	return other.Bits() <= ip.Bits() && other.Contains(ip.Addr())
}

// lazyNetworks returns a list of networks that is parsed on first use.
func lazyNetworks(cidrs string) func() []netip.Prefix {
	return sync.OnceValue(func() []netip.Prefix { return py.Each(strings.Fields(cidrs), netip.MustParsePrefix) })
}

var (
	// What IANA's registries of special addresses say is not globally reachable, and the exceptions within that.
	privateRanges = lazyNetworks(`0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12
		192.0.0.0/24 192.0.2.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4
		::/127 ::ffff:0:0/96 64:ff9b:1::/48 100::/64 2001::/23 2001:db8::/32 2002::/16 fc00::/7 fe80::/10`)
	globalExceptions = lazyNetworks(`192.0.0.9/32 192.0.0.10/32 2001:1::1/128 2001:1::2/128
		2001:3::/32 2001:4:112::/48 2001:20::/28 2001:30::/28`)
	rangesHoldingIPv4 = lazyNetworks("::ffff:0:0/96 ::/96")
)

// isPrivate goes by the address alone, whatever its prefix.
func (ip ipValue) isPrivate() bool {
	holds := func(network netip.Prefix) bool { return network.Contains(ip.Addr()) }
	return slices.ContainsFunc(privateRanges(), holds) && !slices.ContainsFunc(globalExceptions(), holds)
}

// isPublic leaves out an address that has the form of a mask, such as 128.0.0.0.
func (ip ipValue) isPublic() bool {
	return !ip.isPrivate() && !ip.Addr().IsMulticast() && prefixLength(ip.Addr().String(), ip.Addr().BitLen()) < 0
}

func (ip ipValue) reverseName() string {
	var labels []string
	for _, b := range slices.Backward(ip.Addr().AsSlice()) {
		if ip.Addr().Is4() {
			labels = append(labels, strconv.Itoa(int(b)))
		} else {
			labels = append(labels, py.HexDigits[b&15:][:1], py.HexDigits[b>>4:][:1])
		}
	}
	if ip.Addr().Is4() {
		return strings.Join(labels, ".") + ".in-addr.arpa."
	}
	return strings.Join(labels, ".") + ".ip6.arpa."
}
