package expr

func selectionFilters() []function {
	return []function{
		{name: "map", signature: "value * **", movesItems: true, run: mapFilter, check: func(args constantArguments) {
			checkName(&tables().filters, args, 1)
		}},
		selection("select", true, false),
		selection("reject", false, false),
		selection("selectattr", true, true),
		selection("rejectattr", false, true),
	}
}

// checkName checks a function that an argument names, and the constant arguments that follow for it.
func checkName(t *table, args constantArguments, position int) {
	name, ok := args.string(position)
	if !ok {
		return
	}
	if f := resolve(t, name, args.offset); f.check != nil {
		f.check(constantArguments{args.nodes[position:], args.offset})
	}
}

// candidates returns the items that map or select goes through. Anything false counts as an empty list.
func (c call) candidates() []value {
	if !c.subject().truth() {
		return nil
	}
	return c.subject().elements()
}

func mapFilter(c call) value {
	items := c.candidates()
	if len(items) == 0 {
		return list(nil)
	}
	if len(c.rest) > 0 {
		f := tables().filters.find(c.rest[0])
		return list(each(items, func(item value) value { return c.apply(f, item, c.rest[1:]) }))
	}
	attribute, ok := c.option("attribute")
	fallback, hasFallback := c.option("default")
	if !ok || len(c.named.keys) > 2 || len(c.named.keys) == 2 && !hasFallback {
		panic(errorf("needs the name of a filter, or attribute= and perhaps default="))
	}
	return list(each(items, c.picker(attribute, fallback)))
}

func selection(name string, keep, byAttribute bool) function {
	signature, testPosition := "value * **", 1
	if byAttribute {
		signature, testPosition = "value attribute / * **", 2
	}
	run := func(c call) value {
		pick := itself
		if byAttribute {
			pick = c.picker(c.args[1], none)
		}
		var kept []value
		for _, item := range c.candidates() {
			verdict := pick(item)
			if len(c.rest) > 0 {
				verdict = c.apply(tables().tests.find(c.rest[0]), verdict, c.rest[1:])
			}
			if verdict.truth() == keep {
				kept = append(kept, item)
			}
		}
		return list(kept)
	}
	check := func(args constantArguments) { checkName(&tables().tests, args, testPosition) }
	return function{name: name, signature: signature, movesItems: true, run: run, check: check}
}
