package expr

import "slices"

func sequenceMethods() []function {
	return []function{
		onPair("count", "items value /", func(items, wanted value) value {
			return integer(len(slices.DeleteFunc(slices.Clone(items.items()), func(item value) bool { return !equal(item, wanted) })))
		}),
		{name: "index", signature: "items value start=null stop=null /", run: func(c call) value {
			items := c.subject().elements()
			first, count := span(len(items), c.arg("start"), c.arg("stop"), 1)
			at := slices.IndexFunc(items[first:first+count], func(item value) bool { return equal(item, c.arg("value")) })
			if at < 0 {
				panic(errorf("the value is not in the list"))
			}
			return integer(first + at)
		}},
	}
}

// changing makes the methods that exist only to change their owner. They stay names of methods, as in Ansible.
func changing(names ...string) []function {
	return each(names, func(name string) function {
		return function{name: name, signature: "owner * **", run: func(call) value {
			panic(errorf("a rule cannot change a list or map; use a filter such as sort or combine, or +"))
		}}
	})
}

func listMethods() []function {
	return append(changing("append", "clear", "extend", "insert", "remove", "reverse", "sort"),
		onValue("copy", itself),
		onPair("pop", "items index=-1 /", func(items, index value) value {
			found, ok := nth(items.elements(), index.int())
			if !ok {
				panic(errorf("the index is out of range"))
			}
			return found
		}),
	)
}

func groupProperties() []function {
	part := func(name string, at int) function {
		f := property(name, func(pair value) value { return pair.elements()[at] })
		f.only = group
		return f
	}
	return []function{part("grouper", 0), part("list", 1)}
}

func mapMethods() []function {
	return append(changing("clear", "popitem", "update"),
		onValue("copy", itself),
		movingItems(onValue("keys", func(m value) value { return list(m.open().keys) })),
		movingItems(onValue("values", func(m value) value { return list(m.open().items) })),
		movingItems(onValue("items", func(m value) value { return list(m.open().pairs()) })),
		function{name: "get setdefault", signature: "map / key default=null", movesItems: true, run: func(c call) value {
			if found, ok := entry(c.subject(), c.arg("key").hashable()); ok {
				return found
			}
			return c.arg("default")
		}},
		function{name: "pop", signature: "map key / *", run: func(c call) value {
			if found, ok := entry(c.subject(), c.arg("key").hashable()); ok {
				return found
			}
			if len(c.rest) != 1 {
				panic(errorf("the key is not there"))
			}
			return c.rest[0]
		}},
		function{name: "fromkeys", signature: "map iterable value=null /", run: func(c call) value {
			result := &collection{}
			for _, key := range c.arg("iterable").items() {
				result.set(key, c.arg("value"))
			}
			return result.seal(kindMap)
		}},
	)
}
