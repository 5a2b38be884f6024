package expr

func selectionFilters() []function {
	return []function{
		{name: "map", signature: "value * **", movesItems: true, run: mapFilter, check: func(args constantArguments) {
			args.checkName(args.Library.Filters(), 1)
		}},
		selection("select", true, false),
		selection("reject", false, false),
		selection("selectattr", true, true),
		selection("rejectattr", false, true),
	}
}

// checkName checks the function of t that an argument names, and the constant arguments that follow for it.
func (a constantArguments) checkName(t *table, position int) {
	name, ok := a.string(position)
	if !ok {
		return
	}
	if f := a.Library.resolve(t, name, a.offset); f.check != nil {
		f.check(constantArguments{Library: a.Library, nodes: a.nodes[position:], offset: a.offset})
	}
}

// itemsToSelect returns the items that map or select goes through. Anything false counts as an empty list.
func itemsToSelect(c call) []value {
	if !c.subject().truth() {
		return nil
	}
	return c.subject().elements()
}

func mapFilter(c call) value {
	items := itemsToSelect(c)
	if len(items) == 0 {
		return list(nil)
	}
	if len(c.rest) > 0 {
		f := c.Library.Filters().find(c.rest[0])
		return list(each(items, func(item value) value { return c.apply(f, item, c.rest[1:]) }))
	}
	attribute, ok := c.option("attribute")
	fallback, hasFallback := c.option("default")
	if !ok || len(c.named.keys) > 2 || len(c.named.keys) == 2 && !hasFallback {
		panic(errorf("needs the name of a filter, or attribute= and perhaps default="))
	}
	return list(each(items, attributeGetter(c, attribute, fallback)))
}

// selection makes select or one of its kin. It keeps the items whose test gives keep.
func selection(name string, keep, byAttribute bool) function {
	signature, testPosition := "value * **", 1
	if byAttribute {
		signature, testPosition = "value attribute / * **", 2
	}
	run := func(c call) value {
		pick := itself
		if byAttribute {
			pick = attributeGetter(c, c.arg("attribute"), none)
		}
		var kept []value
		for _, item := range itemsToSelect(c) {
			verdict := pick(item)
			if len(c.rest) > 0 {
				verdict = c.apply(c.Library.Tests().find(c.rest[0]), verdict, c.rest[1:])
			}
			if verdict.truth() == keep {
				kept = append(kept, item)
			}
		}
		return list(kept)
	}
	check := func(args constantArguments) { args.checkName(args.Library.Tests(), testPosition) }
	return function{name: name, signature: signature, movesItems: true, run: run, check: check}
}
