package expr

import (
	"maps"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"tf-inventory/internal/suggest"
)

// The filters of the ansible.utils collection, with the answers of its version 6.
func ipFilters() []function {
	return []function{
		ipFilter("ipaddr", func(netip.Addr) bool { return true }),
		ipFilter("ipv4", netip.Addr.Is4),
		ipFilter("ipv6", netip.Addr.Is6),
		onValue("ipwrap", func(v value) value {
			if v.isSequence() {
				return list(each(v.items(), wrapIP))
			}
			if ip, ok := parseIP(requireIPText(v)); ok && ip.Addr().Is4() {
				return ip.canonical()
			}
			return wrapIP(v)
		}),
	}
}

// ipQuery answers a question about an address. None says that the question does not apply to it.
type ipQuery func(ipValue) value

func ipFilter(name string, accepts func(netip.Addr) bool) function {
	run := func(v, question value) value {
		query := findIPQuery(question)
		if query == nil {
			panic(errorf("the query is not known"))
		}
		answer := func(item value) value {
			if ip, ok := parseIP(item); ok && accepts(ip.Addr()) {
				return query(ip)
			}
			return boolean(false)
		}
		if v.isSequence() {
			return list(slices.DeleteFunc(each(v.items(), answer), func(item value) bool { return !item.truth() }))
		}
		return answer(requireIPText(v))
	}
	f := onPair(name, `value query=""`, run)
	f.check = func(args constantArguments) {
		if query, ok := args.string(1); ok && findIPQuery(str(query)) == nil {
			panic(syntaxErrorf(args.offset, "unknown %s query %q%s", name, query, suggest.Hint(query, slices.Collect(maps.Keys(ipQueries())))))
		}
	}
	return f
}

func requireIPText(v value) value {
	if v.kind != kindString && !v.isInteger() {
		panic(errorf("needs a string, an integer or a list, not %s", v.describe()))
	}
	return v
}

// findIPQuery reads a name, an index or a range; it returns nil for anything else.
func findIPQuery(question value) ipQuery {
	text := question.text()
	if query := ipQueries()[text]; query != nil {
		return query
	}
	if index, ok := parseDigits(text, 10); ok {
		return func(ip ipValue) value {
			switch address, ok := ip.at(index); {
			case ip.hostBits() == 0:
				return ip.canonical()
			case ok:
				return ip.withPrefix(address)
			}
			return boolean(false)
		}
	}
	if network, ok := parseIP(question); ok {
		return func(ip ipValue) value { return when(ip.within(network.Prefix), ip.given) }
	}
	return nil
}

func when(holds bool, v value) value {
	if holds {
		return v
	}
	return none
}

func addressText(address netip.Addr) value { return str(address.String()) }

var ipQueries = sync.OnceValue(func() map[string]ipQuery {
	queries := map[string]ipQuery{"": ipValue.canonical}
	define := func(names string, query ipQuery) {
		for name := range strings.FieldsSeq(names) {
			queries[name] = query
		}
	}
	define("bool", func(ipValue) value { return boolean(true) })
	define("address ip", func(ip ipValue) value { return when(ip.isHost() || ip.Addr().Is6(), addressText(ip.Addr())) })
	define("host", func(ip ipValue) value { return when(ip.isHost(), str(ip.String())) })
	define("host/prefix address/prefix", func(ip ipValue) value {
		if ip.hostBits() > 1 && (ip.isNetwork() || ip.Addr() == ip.last()) {
			return boolean(false)
		}
		return str(ip.String())
	})
	define("ip/prefix", func(ip ipValue) value { return when(ip.isHost() && ip.hostBits() > 0, str(ip.String())) })
	define("cidr", func(ip ipValue) value { return str(ip.String()) })
	define("net", func(ip ipValue) value { return when(ip.isNetwork(), str(ip.String())) })
	define("subnet network/prefix", func(ip ipValue) value { return ip.withPrefix(ip.network()) })
	define("network network_id", func(ip ipValue) value { return addressText(ip.network()) })
	define("netmask", func(ip ipValue) value { return addressText(ip.netmask()) })
	define("hostmask wildcard", func(ip ipValue) value { return addressText(ip.hostmask()) })
	define("broadcast", func(ip ipValue) value { return when(ip.hostBits() > 1, addressText(ip.last())) })
	define("prefix", func(ip ipValue) value { return integer(ip.Bits()) })
	define("size", ipValue.size)
	define("first_usable", func(ip ipValue) value { first, _ := ip.usable(); return when(ip.hostBits() > 0, addressText(first)) })
	define("last_usable", func(ip ipValue) value { _, last := ip.usable(); return when(ip.hostBits() > 0, addressText(last)) })
	define("range_usable", func(ip ipValue) value {
		first, last := ip.usable()
		return when(ip.hostBits() > 0, str(first.String()+"-"+last.String()))
	})
	define("public", func(ip ipValue) value { return when(ip.isPublic(), ip.given) })
	define("private", func(ip ipValue) value { return when(ip.isPrivate(), ip.given) })
	define("loopback lo", func(ip ipValue) value { return when(ip.Addr().IsLoopback(), ip.given) })
	define("link-local", func(ip ipValue) value { return when(ip.Addr().IsLinkLocalUnicast(), ip.given) })
	define("multicast", func(ip ipValue) value { return when(ip.Addr().IsMulticast(), ip.given) })
	define("unicast", func(ip ipValue) value { return when(!ip.Addr().IsMulticast(), ip.given) })
	define("version", func(ip ipValue) value {
		if ip.Addr().Is4() {
			return integer(4)
		}
		return integer(6)
	})
	define("int", func(ip ipValue) value {
		if ip.hasPrefix {
			return str(numberOf(ip.Addr()).String() + "/" + integer(ip.Bits()).text())
		}
		return bigInteger(numberOf(ip.Addr()))
	})
	define("revdns", func(ip ipValue) value { return str(ip.reverseName()) })
	define("wrap", func(ip ipValue) value { return wrapIP(ip.given) })
	define("ipv4 v4", toIPv4)
	define("ipv6 v6", func(ip ipValue) value {
		if ip.Addr().Is6() {
			return ip.given
		}
		return str(netip.PrefixFrom(netip.AddrFrom16(ip.Addr().As16()), 128-ip.hostBits()).String())
	})
	return queries
})

func toIPv4(ip ipValue) value {
	switch {
	case ip.Addr().Is4():
		return ip.given
	case !slices.ContainsFunc(rangesHoldingIPv4(), ip.within):
		return boolean(false)
	}
	return str(netip.PrefixFrom(netip.AddrFrom4([4]byte(ip.Addr().AsSlice()[12:])), 32-ip.hostBits()).String())
}

func wrapIP(v value) value {
	ip, ok := parseIP(v)
	if !ok {
		return v
	} else if ip.Addr().Is4() {
		return ip.given
	}
	wrapped := "[" + ip.Addr().String() + "]"
	if ip.hasPrefix {
		wrapped += "/" + integer(ip.Bits()).text()
	}
	return str(wrapped)
}
