package builtin

import (
	"net/netip"
	"slices"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
	"tf-inventory/internal/suggest"
)

// ipFilters lists the address filters of the ansible.utils collection, with the answers of its version 6.
func ipFilters() []lang.Function {
	return []lang.Function{
		ipFilter("ipaddr", func(netip.Addr) bool { return true }),
		ipFilter("ipv4", netip.Addr.Is4),
		ipFilter("ipv6", netip.Addr.Is6),
		lang.OnValue("ipwrap", func(v py.Value) py.Value {
			if v.IsSequence() {
				return py.List(py.Each(v.DefinedElements(), wrapIP))
			}
			if ip, ok := parseIP(requireIPText(v)); ok && ip.Addr().Is4() {
				return ip.canonical()
			}
			return wrapIP(v)
		}),
	}
}

func ipFilter(name string, accepts func(netip.Addr) bool) lang.Function {
	run := func(v, question py.Value) py.Value {
		query := findIPQuery(question)
		if query == nil {
			panic(py.Errorf("the query is not known"))
		}
		answer := func(item py.Value) py.Value {
			if ip, ok := parseIP(item); ok && accepts(ip.Addr()) {
				return query(ip)
			}
			return py.Bool(false)
		}
		if v.IsSequence() {
			return py.List(slices.DeleteFunc(py.Each(v.DefinedElements(), answer), func(item py.Value) bool {
				return !item.IsTruthy()
			}))
		}
		return answer(requireIPText(v))
	}
	f := lang.OnPair(name, `value query=""`, run)
	f.Check = func(args lang.ConstantArguments) {
		if query, ok := args.StringAt(1); ok && findIPQuery(py.Str(query)) == nil {
			hint := suggest.Hint(query, IPQueryNames())
			panic(lang.SyntaxErrorf(args.Offset, "unknown %s query %q%s", name, query, hint))
		}
	}
	return f
}

func requireIPText(v py.Value) py.Value {
	if v.Kind != py.KindString && !v.IsInteger() {
		panic(py.Errorf("needs a string, an integer or a list, not %s", v.Describe()))
	}
	return v
}
