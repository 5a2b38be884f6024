package expr

// finished returns what Ansible keeps of a result: omit is dropped from lists and maps,
// and anything that a variable cannot hold is a failure.
func finished(v value) value {
	switch v.kind {
	case kindUndefined, kindBlank:
		panic(v.reason())
	case kindMethod:
		name := v.ref.(*boundMethod).function.name
		panic(errorf(
			"the result is the method %[1]s; call it with %[1]s(), or write ['%[1]s'] for a key of that name", name))
	case kindRange:
		panic(errorf("the result is a range; add `| list`"))
	case kindDuration:
		panic(errorf("the result is a duration; use its .days or .total_seconds()"))
	case kindList, kindTuple, kindMap:
		if v.isRaw() {
			return v.definedThroughout()
		}
		from, kept := v.open(), &collection{}
		for i, item := range from.items {
			switch {
			case item.kind == kindOmit:
			case v.kind == kindMap:
				kept.set(finished(from.keys[i]), finished(item))
			default:
				kept.items = append(kept.items, finished(item))
			}
		}
		if v.kind == kindMap {
			return kept.seal(kindMap)
		}
		return kept.seal(kindList)
	}
	return v
}

// resultJSON writes a finished result as compact, strict JSON, in which data keeps its own spelling.
func resultJSON(v value) string {
	w := jsonWriter{itemSeparator: ",", keySeparator: ":", isResult: true}
	w.Grow(len(v.str) + 2)
	w.write(v, 0)
	return w.String()
}
