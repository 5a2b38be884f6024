package expr

func generalFilters() []function {
	return []function{
		{name: "default d", signature: `value default_value="" boolean=false`, seesUndefined: true, run: defaultFilter},
		{name: "mandatory", signature: "a msg=null", seesUndefined: true, run: mandatory},
		{name: "ternary", signature: "value true_val false_val none_val=null", seesUndefined: true, run: ternary},
		{name: "type_debug", signature: "obj", seesUndefined: true, run: func(c call) value { return str(c.subject().typeName()) }},
		{name: "bool", signature: "value", run: toBool},
		{name: "string", signature: "value", run: func(c call) value {
			if c.subject().kind == kindString {
				return c.subject()
			}
			return str(c.subject().text())
		}},
		{name: "length count", signature: "obj /", run: func(c call) value { return integer(c.subject().length()) }},
		{name: "attr", signature: "obj name", run: func(c call) value {
			if found, ok := c.attribute(c.subject(), c.arg("name").string()); ok {
				return found
			}
			return undefined(c.missing)
		}},
	}
}

func defaultFilter(c call) value {
	if subject := c.subject(); !subject.isAbsent() && (!c.arg("boolean").truth() || subject.truth()) {
		return subject
	}
	return c.arg("default_value")
}

func mandatory(c call) value {
	if subject := c.subject(); subject.isAbsent() {
		// The message argument is left out: it may be built from data.
		panic(errorf("%v", subject.reason()))
	}
	return c.subject()
}

func ternary(c call) value {
	switch {
	case c.subject().kind == kindNone && c.arg("none_val").kind != kindNone:
		return c.arg("none_val")
	case c.subject().truth():
		return c.arg("true_val")
	}
	return c.arg("false_val")
}

func toBool(c call) value {
	subject := c.subject()
	if subject.kind != kindString {
		return boolean(equal(subject.definedThroughout(), integer(1)))
	}
	word := lower(subject.str)
	return boolean(word == "yes" || word == "on" || word == "true" || word == "1")
}
