package expr

// globalFunctions lists the functions that are called by name alone.
func globalFunctions() []function {
	return []function{
		{name: "range", signature: "a b=null step=1 /", run: makeRange},
		{name: "dict", signature: "pairs=[] / **", run: makeDict},
		{name: "undef", signature: "hint=null", run: func(c call) value { return undefined(c.missing) }},
	}
}

func makeRange(c call) value {
	start, stop, step := c.arg("a"), c.arg("b"), c.arg("step")
	if stop.kind == kindNone {
		// A single argument is the stop.
		start, stop = integer(0), start
	}
	spelling := "range(" + start.text() + ", " + stop.text()
	if step.int() != 1 {
		spelling += ", " + step.text()
	}
	length := rangeLength(start, stop, step).int()
	checkItems(length)
	items := make([]value, 0, length)
	for next := positive(start); len(items) < length; next = add(next, step) {
		items = append(items, next)
	}
	result := (&collection{items: items}).seal(kindRange)
	result.str = spelling + ")"
	return result
}

func rangeLength(start, stop, step value) value {
	for _, bound := range [...]value{start, stop, step} {
		if !bound.isInteger() {
			panic(bound.wrongType("an integer"))
		}
	}
	if !step.truth() {
		panic(errorf("the step cannot be zero"))
	}
	if length := negate(floorDivide(subtract(start, stop), step)); length.int() > 0 {
		return length
	}
	return integer(0)
}

func makeDict(c call) value {
	result := &collection{}
	source := c.arg("pairs")
	if source.kind == kindMap {
		result.update(source.entries())
	} else {
		for _, pair := range source.items() {
			result.set(splitPair(pair))
		}
	}
	if c.named != nil {
		result.update(c.named)
	}
	return result.seal(kindMap)
}

func splitPair(pair value) (key, item value) {
	parts := pair.items()
	if len(parts) != 2 {
		panic(errorf("needs pairs of a key and a value"))
	}
	return parts[0], parts[1]
}
