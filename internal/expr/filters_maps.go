package expr

import (
	"slices"
	"strings"
)

func mapFilters() []function {
	return []function{
		onValue("items", func(v value) value { return list(v.entries().pairs()) }),
		{name: "dictsort", signature: `value case_sensitive=false by="key" reverse=false`, run: func(c call) value {
			key := attributeGetter(c, integer(choice(c.arg("by"), "by", "key", "value")), none)
			return list(sortedBy(c.subject().entries().pairs(), sortKey(key, c.arg("case_sensitive")), c.arg("reverse").truth()))
		}},
		{name: "dict2items", signature: `mydict key_name="key" value_name="value"`, movesItems: true, run: dictToItems},
		{name: "items2dict", signature: `mylist key_name="key" value_name="value"`, run: itemsToDict},
		{name: "combine", signature: "first / * **", run: combine},
		{name: "extract", signature: "item container morekeys=null", run: extract},
		{name: "rekey_on_member", signature: `data key duplicates="error"`, run: rekey},
		{name: "subelements", signature: "obj subelements skip_missing=false", run: subelements},
	}
}

func dictToItems(c call) value {
	entries := c.subject().entries()
	items := make([]value, len(entries.keys))
	for i, key := range entries.keys {
		pair := &collection{}
		pair.set(c.arg("key_name"), key)
		pair.set(c.arg("value_name"), entries.items[i])
		items[i] = pair.seal(kindMap)
	}
	return list(items)
}

func itemsToDict(c call) value {
	if !c.subject().isSequence() {
		panic(c.subject().wrongType("a list"))
	}
	result := &collection{}
	for _, pair := range c.subject().items() {
		key, hasKey := item(pair, c.arg("key_name"))
		found, hasValue := item(pair, c.arg("value_name"))
		if !hasKey || !hasValue {
			panic(errorf("an item lacks the key_name or the value_name"))
		}
		result.set(key, found.defined())
	}
	return result.seal(kindMap)
}

// merger has the options of combine.
type merger struct {
	recursive bool
	lists     string
}

func combine(c call) value {
	options := c.options([]string{"recursive", "list_merge"}, none, str("replace"))
	recursive, listMerge := options[0], options[1]
	maps := flatten(nil, tuple(slices.Concat(c.args, c.rest)...), 1, true)
	if len(maps) == 0 {
		return (&collection{}).seal(kindMap)
	}
	// An undefined value counts even where a later map replaces it.
	list(maps).definedThroughout()
	merged := maps[len(maps)-1]
	for _, weaker := range slices.Backward(maps[:len(maps)-1]) {
		choice(listMerge, "list_merge", "replace", "keep", "append", "prepend", "append_rp", "prepend_rp")
		merged = merger{recursive: recursive.truth(), lists: listMerge.str}.merge(weaker, merged)
		c.spend(merged.size())
	}
	return merged
}

func (m merger) merge(weaker, stronger value) value {
	result, overrides := (&collection{}).update(weaker.entries()), stronger.entries()
	if equal(weaker, stronger) {
		return stronger
	}
	for i, key := range overrides.keys {
		next := overrides.items[i]
		switch old, _ := result.get(key); {
		case old.kind == kindMap && next.kind == kindMap && m.recursive:
			next = m.merge(old, next)
		case old.kind == kindList && next.kind == kindList:
			next = m.mergeLists(old, next)
		}
		result.set(key, next)
	}
	return result.seal(kindMap)
}

func (m merger) mergeLists(old, next value) value {
	order, removesPresent := strings.CutSuffix(m.lists, "_rp")
	if removesPresent {
		old = list(slices.DeleteFunc(slices.Clone(old.items()), setOf(next.items()).has))
	}
	switch order {
	case "keep":
		return old
	case "append":
		return add(old, next)
	case "prepend":
		return add(next, old)
	}
	return next
}

func extract(c call) value {
	path := []value{c.subject()}
	if more := c.arg("morekeys"); more.kind == kindList {
		path = append(path, more.items()...)
	} else if more.kind != kindNone {
		path = append(path, more)
	}
	found := c.arg("container")
	for _, key := range path {
		found = c.subscript(found, key, c.missing)
	}
	return found
}

// records returns the values of a map or the items of a list.
func records(v value) []value {
	switch {
	case v.kind == kindMap:
		return v.entries().items
	case v.isSequence():
		return v.items()
	}
	panic(v.wrongType("a list or map"))
}

func rekey(c call) value {
	overwrite := choice(c.arg("duplicates"), "duplicates", "error", "overwrite") == 1
	result := &collection{}
	for _, record := range records(c.subject()) {
		key, ok := record.entries().get(c.arg("key"))
		if !ok {
			panic(errorf("an item lacks the key"))
		}
		if !overwrite && result.find(key) >= 0 {
			panic(errorf("two items have the same value for the key; pass duplicates='overwrite' to keep the last"))
		}
		result.set(key, record)
	}
	return result.seal(kindMap)
}

func subelements(c call) value {
	path := c.arg("subelements")
	if path.kind != kindList {
		path = stringList(strings.Split(path.string(), "."))
	}
	var pairs []value
	for _, record := range records(c.subject()) {
		c.spend(path.size())
		found := record
		for _, key := range path.items() {
			inner, ok := item(found, key)
			if !ok && (found.kind != kindMap || !c.arg("skip_missing").truth()) {
				panic(errorf("an item lacks the subelement"))
			}
			if !ok {
				found = list(nil)
				break
			}
			found = inner
		}
		if found.kind != kindList {
			panic(found.wrongType("a list as the subelement"))
		}
		for _, element := range found.items() {
			pairs = push(pairs, tuple(record, element))
		}
	}
	return list(pairs)
}
