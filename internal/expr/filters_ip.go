package expr

import (
	"maps"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"tf-inventory/internal/suggest"
)

// ipFilters lists the address filters of the ansible.utils collection, with the answers of its version 6.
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
			hint := suggest.Hint(query, QueryNames())
			panic(syntaxErrorf(args.offset, "unknown %s query %q%s", name, query, hint))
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

// when returns v if the condition holds, and otherwise None.
func when(holds bool, v value) value {
	if holds {
		return v
	}
	return none
}

func addressText(address netip.Addr) value { return str(address.String()) }

// queryTable holds the queries by name.
type queryTable map[string]ipQuery

// define adds a query under each of its names, which have spaces between them.
func (t queryTable) define(names string, query ipQuery) {
	for name := range strings.FieldsSeq(names) {
		t[name] = query
	}
}

var ipQueries = sync.OnceValue(func() queryTable {
	queries := queryTable{"": ipValue.canonical}
	defineParts(queries)
	defineKinds(queries)
	defineConversions(queries)
	return queries
})

// QueryNames lists the named queries of ipaddr in order.
func QueryNames() []string {
	names := slices.Sorted(maps.Keys(ipQueries()))
	return names[1:] // The first is the empty query.
}

// defineParts adds the queries for a part of an address or of its network.
func defineParts(queries queryTable) {
	queries.define("address ip", func(ip ipValue) value { return when(ip.isHost() || ip.Addr().Is6(), addressText(ip.Addr())) })
	queries.define("host", func(ip ipValue) value { return when(ip.isHost(), str(ip.String())) })
	queries.define("host/prefix address/prefix", func(ip ipValue) value {
		if ip.hostBits() > 1 && (ip.isNetwork() || ip.Addr() == ip.last()) {
			return boolean(false)
		}
		return str(ip.String())
	})
	queries.define("ip/prefix", func(ip ipValue) value { return when(ip.isHost() && ip.hostBits() > 0, str(ip.String())) })
	queries.define("cidr", func(ip ipValue) value { return str(ip.String()) })
	queries.define("net", func(ip ipValue) value { return when(ip.isNetwork(), str(ip.String())) })
	queries.define("subnet network/prefix", func(ip ipValue) value { return ip.withPrefix(ip.network()) })
	queries.define("network network_id", func(ip ipValue) value { return addressText(ip.network()) })
	queries.define("netmask", func(ip ipValue) value { return addressText(ip.netmask()) })
	queries.define("hostmask wildcard", func(ip ipValue) value { return addressText(ip.hostmask()) })
	queries.define("broadcast", func(ip ipValue) value { return when(ip.hostBits() > 1, addressText(ip.last())) })
	queries.define("prefix", func(ip ipValue) value { return integer(ip.Bits()) })
	queries.define("size", ipValue.size)
	queries.define("first_usable", func(ip ipValue) value { first, _ := ip.usable(); return when(ip.hostBits() > 0, addressText(first)) })
	queries.define("last_usable", func(ip ipValue) value { _, last := ip.usable(); return when(ip.hostBits() > 0, addressText(last)) })
	queries.define("range_usable", func(ip ipValue) value {
		first, last := ip.usable()
		return when(ip.hostBits() > 0, str(first.String()+"-"+last.String()))
	})
}

// defineKinds adds the queries that ask what kind of address it is.
func defineKinds(queries queryTable) {
	queries.define("bool", func(ipValue) value { return boolean(true) })
	queries.define("public", func(ip ipValue) value { return when(ip.isPublic(), ip.given) })
	queries.define("private", func(ip ipValue) value { return when(ip.isPrivate(), ip.given) })
	queries.define("loopback lo", func(ip ipValue) value { return when(ip.Addr().IsLoopback(), ip.given) })
	queries.define("link-local", func(ip ipValue) value { return when(ip.Addr().IsLinkLocalUnicast(), ip.given) })
	queries.define("multicast", func(ip ipValue) value { return when(ip.Addr().IsMulticast(), ip.given) })
	queries.define("unicast", func(ip ipValue) value { return when(!ip.Addr().IsMulticast(), ip.given) })
	queries.define("version", func(ip ipValue) value {
		if ip.Addr().Is4() {
			return integer(4)
		}
		return integer(6)
	})
}

// defineConversions adds the queries that give the address in another form.
func defineConversions(queries queryTable) {
	queries.define("int", func(ip ipValue) value {
		if ip.hasPrefix {
			return str(numberOf(ip.Addr()).String() + "/" + integer(ip.Bits()).text())
		}
		return bigInteger(numberOf(ip.Addr()))
	})
	queries.define("revdns", func(ip ipValue) value { return str(ip.reverseName()) })
	queries.define("wrap", func(ip ipValue) value { return wrapIP(ip.given) })
	queries.define("ipv4 v4", toIPv4)
	queries.define("ipv6 v6", func(ip ipValue) value {
		if ip.Addr().Is6() {
			return ip.given
		}
		return str(netip.PrefixFrom(netip.AddrFrom16(ip.Addr().As16()), 128-ip.hostBits()).String())
	})
}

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
	}
	if ip.Addr().Is4() {
		return ip.given
	}
	wrapped := "[" + ip.Addr().String() + "]"
	if ip.hasPrefix {
		wrapped += "/" + integer(ip.Bits()).text()
	}
	return str(wrapped)
}
