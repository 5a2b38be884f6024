package builtin

import (
	"slices"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func sequenceMethods() []lang.Function {
	return []lang.Function{
		lang.OnPair("count", "items value /", func(items, wanted py.Value) py.Value {
			return py.Int(len(slices.DeleteFunc(slices.Clone(items.DefinedElements()), func(item py.Value) bool {
				return !py.Equal(item, wanted)
			})))
		}),
		{Name: "index", Signature: "items value start=null stop=null /", Run: func(c lang.Call) py.Value {
			items := c.Subject().Elements()
			first, count := py.SliceRange(len(items), c.Arg("start"), c.Arg("stop"), 1)
			at := slices.IndexFunc(items[first:first+count], func(item py.Value) bool {
				return py.Equal(item, c.Arg("value"))
			})
			if at < 0 {
				panic(py.Errorf("the value is not in the list"))
			}
			return py.Int(first + at)
		}},
	}
}

// mutatingMethods makes the methods that exist only to change their owner. They stay names of methods, as in Ansible.
func mutatingMethods(names ...string) []lang.Function {
	return py.Each(names, func(name string) lang.Function {
		return lang.Function{Name: name, Signature: "owner * **", Run: func(lang.Call) py.Value {
			panic(py.Errorf("a rule cannot change a list or map; use a filter such as sort or combine, or +"))
		}}
	})
}

func listMethods() []lang.Function {
	return append(mutatingMethods("append", "clear", "extend", "insert", "remove", "reverse", "sort"),
		lang.OnValue("copy", py.Itself),
		lang.OnPair("pop", "items index=-1 /", func(items, index py.Value) py.Value {
			found, ok := py.Nth(items.Elements(), index.AsInt())
			if !ok {
				panic(py.Errorf("the index is out of range"))
			}
			return found
		}),
	)
}

func groupProperties() []lang.Function {
	part := func(name string, at int) lang.Function {
		f := lang.Property(name, func(pair py.Value) py.Value { return pair.Elements()[at] })
		f.Only = py.FlavorGroup
		return f
	}
	return []lang.Function{part("grouper", 0), part("list", 1)}
}

func mapMethods() []lang.Function {
	return append(mutatingMethods("clear", "popitem", "update"),
		lang.OnValue("copy", py.Itself),
		lang.MovingItems(lang.OnValue("keys", func(m py.Value) py.Value { return py.List(m.Content().Keys) })),
		lang.MovingItems(lang.OnValue("values", func(m py.Value) py.Value { return py.List(m.Content().Items) })),
		lang.MovingItems(lang.OnValue("items", func(m py.Value) py.Value { return py.List(m.Content().Pairs()) })),
		lang.Function{Name: "get setdefault", Signature: "map / key default=null", MovesItems: true, Run: mapGet},
		lang.Function{Name: "pop", Signature: "map key / *", Run: func(c lang.Call) py.Value {
			if found, ok := py.Entry(c.Subject(), c.Arg("key").RequireHashable()); ok {
				return found
			}
			if len(c.Rest) != 1 {
				panic(py.Errorf("the key is not there"))
			}
			return c.Rest[0]
		}},
		lang.Function{Name: "fromkeys", Signature: "map iterable value=null /", Run: func(c lang.Call) py.Value {
			result := &py.Collection{}
			for _, key := range c.Arg("iterable").DefinedElements() {
				result.Set(key, c.Arg("value"))
			}
			return result.ToValue(py.KindMap)
		}},
	)
}

func mapGet(c lang.Call) py.Value {
	if found, ok := py.Entry(c.Subject(), c.Arg("key").RequireHashable()); ok {
		return found
	}
	return c.Arg("default")
}
