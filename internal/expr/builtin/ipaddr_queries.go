package builtin

import (
	"maps"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"tf-inventory/internal/expr/py"
)

// ipQuery is a query of the ipaddr filter. It returns None for an address that the query does not apply to.
type ipQuery func(ipValue) py.Value

// findIPQuery reads a name, an index or a range; it returns nil for anything else.
func findIPQuery(question py.Value) ipQuery {
	text := question.Text()
	if query := ipQueries()[text]; query != nil {
		return query
	}
	if index, ok := py.ParseDigits(text, 10); ok {
		return func(ip ipValue) py.Value {
			switch address, ok := ip.at(index); {
			case ip.hostBits() == 0:
				return ip.canonical()
			case ok:
				return ip.withPrefix(address)
			}
			return py.Bool(false)
		}
	}
	if network, ok := parseIP(question); ok {
		return func(ip ipValue) py.Value { return valueIf(ip.within(network.Prefix), ip.given) }
	}
	return nil
}

// valueIf returns v if the condition holds, and otherwise None.
func valueIf(holds bool, v py.Value) py.Value {
	if holds {
		return v
	}
	return py.None
}

func addressText(address netip.Addr) py.Value { return py.Str(address.String()) }

// ipQueryTable holds the queries by name.
type ipQueryTable map[string]ipQuery

// define adds a query under each of its names, which have spaces between them.
func (t ipQueryTable) define(names string, query ipQuery) {
	for name := range strings.FieldsSeq(names) {
		t[name] = query
	}
}

var ipQueries = sync.OnceValue(func() ipQueryTable {
	queries := ipQueryTable{"": ipValue.canonical}
	defineParts(queries)
	defineKinds(queries)
	defineConversions(queries)
	return queries
})

// IPQueryNames lists the named queries of ipaddr in order.
func IPQueryNames() []string {
	names := slices.Sorted(maps.Keys(ipQueries()))
	return names[1:] // The first is the empty query.
}

// defineParts adds the queries for a part of an address or of its network.
func defineParts(queries ipQueryTable) {
	queries.define("address ip", func(ip ipValue) py.Value {
		return valueIf(ip.isHost() || ip.Addr().Is6(), addressText(ip.Addr()))
	})
	queries.define("host", func(ip ipValue) py.Value { return valueIf(ip.isHost(), py.Str(ip.String())) })
	queries.define("host/prefix address/prefix", func(ip ipValue) py.Value {
		if ip.hostBits() > 1 && (ip.isNetwork() || ip.Addr() == ip.last()) {
			return py.Bool(false)
		}
		return py.Str(ip.String())
	})
	queries.define("ip/prefix", func(ip ipValue) py.Value {
		return valueIf(ip.isHost() && ip.hostBits() > 0, py.Str(ip.String()))
	})
	queries.define("cidr", func(ip ipValue) py.Value { return py.Str(ip.String()) })
	queries.define("net", func(ip ipValue) py.Value { return valueIf(ip.isNetwork(), py.Str(ip.String())) })
	queries.define("subnet network/prefix", func(ip ipValue) py.Value { return ip.withPrefix(ip.network()) })
	queries.define("network network_id", func(ip ipValue) py.Value { return addressText(ip.network()) })
	queries.define("netmask", func(ip ipValue) py.Value { return addressText(ip.netmask()) })
	queries.define("hostmask wildcard", func(ip ipValue) py.Value { return addressText(ip.hostmask()) })
	queries.define("broadcast", func(ip ipValue) py.Value { return valueIf(ip.hostBits() > 1, addressText(ip.last())) })
	queries.define("prefix", func(ip ipValue) py.Value { return py.Int(ip.Bits()) })
	queries.define("size", ipValue.size)
	queries.define("first_usable", func(ip ipValue) py.Value {
		first, _ := ip.usable()
		return valueIf(ip.hostBits() > 0, addressText(first))
	})
	queries.define("last_usable", func(ip ipValue) py.Value {
		_, last := ip.usable()
		return valueIf(ip.hostBits() > 0, addressText(last))
	})
	queries.define("range_usable", func(ip ipValue) py.Value {
		first, last := ip.usable()
		return valueIf(ip.hostBits() > 0, py.Str(first.String()+"-"+last.String()))
	})
}

// defineKinds adds the queries that ask what kind of address it is.
func defineKinds(queries ipQueryTable) {
	queries.define("bool", func(ipValue) py.Value { return py.Bool(true) })
	queries.define("public", func(ip ipValue) py.Value { return valueIf(ip.isPublic(), ip.given) })
	queries.define("private", func(ip ipValue) py.Value { return valueIf(ip.isPrivate(), ip.given) })
	queries.define("loopback lo", func(ip ipValue) py.Value { return valueIf(ip.Addr().IsLoopback(), ip.given) })
	queries.define("link-local", func(ip ipValue) py.Value { return valueIf(ip.Addr().IsLinkLocalUnicast(), ip.given) })
	queries.define("multicast", func(ip ipValue) py.Value { return valueIf(ip.Addr().IsMulticast(), ip.given) })
	queries.define("unicast", func(ip ipValue) py.Value { return valueIf(!ip.Addr().IsMulticast(), ip.given) })
	queries.define("version", func(ip ipValue) py.Value {
		if ip.Addr().Is4() {
			return py.Int(4)
		}
		return py.Int(6)
	})
}

// defineConversions adds the queries that give the address in another form.
func defineConversions(queries ipQueryTable) {
	queries.define("int", func(ip ipValue) py.Value {
		if ip.hasPrefix {
			return py.Str(numberOf(ip.Addr()).String() + "/" + py.Int(ip.Bits()).Text())
		}
		return py.BigInt(numberOf(ip.Addr()))
	})
	queries.define("revdns", func(ip ipValue) py.Value { return py.Str(ip.reverseName()) })
	queries.define("wrap", func(ip ipValue) py.Value { return wrapIP(ip.given) })
	queries.define("ipv4 v4", toIPv4)
	queries.define("ipv6 v6", func(ip ipValue) py.Value {
		if ip.Addr().Is6() {
			return ip.given
		}
		return py.Str(netip.PrefixFrom(netip.AddrFrom16(ip.Addr().As16()), 128-ip.hostBits()).String())
	})
}

func toIPv4(ip ipValue) py.Value {
	switch {
	case ip.Addr().Is4():
		return ip.given
	case !slices.ContainsFunc(rangesHoldingIPv4(), ip.within):
		return py.Bool(false)
	}
	return py.Str(netip.PrefixFrom(netip.AddrFrom4([4]byte(ip.Addr().AsSlice()[12:])), 32-ip.hostBits()).String())
}

func wrapIP(v py.Value) py.Value {
	ip, ok := parseIP(v)
	if !ok {
		return v
	}
	if ip.Addr().Is4() {
		return ip.given
	}
	wrapped := "[" + ip.Addr().String() + "]"
	if ip.hasPrefix {
		wrapped += "/" + py.Int(ip.Bits()).Text()
	}
	return py.Str(wrapped)
}
