package builtin

import (
	"slices"
	"strings"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func mapFilters() []lang.Function {
	return []lang.Function{
		lang.OnValue("items", func(v py.Value) py.Value { return py.List(v.Entries().Pairs()) }),
		{Name: "dictsort", Signature: `value case_sensitive=false by="key" reverse=false`, Run: dictSort},
		{Name: "dict2items", Signature: `mydict key_name="key" value_name="value"`, MovesItems: true, Run: dictToItems},
		{Name: "items2dict", Signature: `mylist key_name="key" value_name="value"`, Run: itemsToDict},
		{Name: "combine", Signature: "first / * **", Run: combine},
		{Name: "extract", Signature: "item container morekeys=null", Run: extract},
		{Name: "rekey_on_member", Signature: `data key duplicates="error"`, Run: rekey},
		{Name: "subelements", Signature: "obj subelements skip_missing=false", Run: subelements},
	}
}

func dictSort(c lang.Call) py.Value {
	positionInPair := py.IndexOfWord(c.Arg("by"), "by", "key", "value")
	pairs := c.Subject().Entries().Pairs()
	key := sortKey(attributeGetter(c, py.Int(positionInPair), py.None), c.Arg("case_sensitive"))
	return py.List(py.SortedBy(pairs, key, c.Arg("reverse").IsTruthy()))
}

func dictToItems(c lang.Call) py.Value {
	entries := c.Subject().Entries()
	items := make([]py.Value, len(entries.Keys))
	for i, key := range entries.Keys {
		pair := &py.Collection{}
		pair.Set(c.Arg("key_name"), key)
		pair.Set(c.Arg("value_name"), entries.Items[i])
		items[i] = pair.ToValue(py.KindMap)
	}
	return py.List(items)
}

func itemsToDict(c lang.Call) py.Value {
	if !c.Subject().IsSequence() {
		panic(c.Subject().WrongType("a list"))
	}
	result := &py.Collection{}
	for _, pair := range c.Subject().DefinedElements() {
		key, hasKey := py.Item(pair, c.Arg("key_name"))
		found, hasValue := py.Item(pair, c.Arg("value_name"))
		if !hasKey || !hasValue {
			panic(py.Errorf("an item lacks the key_name or the value_name"))
		}
		result.Set(key, found.RequireDefined())
	}
	return result.ToValue(py.KindMap)
}

// merger has the options of combine.
type merger struct {
	recursive bool
	lists     string
}

func combine(c lang.Call) py.Value {
	options := c.Options([]string{"recursive", "list_merge"}, py.None, py.Str("replace"))
	recursive, listMerge := options[0], options[1]
	maps := flatten(nil, py.Tuple(slices.Concat(c.Args, c.Rest)...), 1, true)
	if len(maps) == 0 {
		return (&py.Collection{}).ToValue(py.KindMap)
	}
	// An undefined value counts even where a later map replaces it.
	py.List(maps).RequireAllDefined()
	merged := maps[len(maps)-1]
	for _, weaker := range slices.Backward(maps[:len(maps)-1]) {
		py.IndexOfWord(listMerge, "list_merge", "replace", "keep", "append", "prepend", "append_rp", "prepend_rp")
		merged = merger{recursive: recursive.IsTruthy(), lists: listMerge.Str}.merge(weaker, merged)
		c.Spend(merged.Size())
	}
	return merged
}

func (m merger) merge(weaker, stronger py.Value) py.Value {
	result, overrides := (&py.Collection{}).Update(weaker.Entries()), stronger.Entries()
	if py.Equal(weaker, stronger) {
		return stronger
	}
	for i, key := range overrides.Keys {
		next := overrides.Items[i]
		switch old, _ := result.Get(key); {
		case old.Kind == py.KindMap && next.Kind == py.KindMap && m.recursive:
			next = m.merge(old, next)
		case old.Kind == py.KindList && next.Kind == py.KindList:
			next = m.mergeLists(old, next)
		}
		result.Set(key, next)
	}
	return result.ToValue(py.KindMap)
}

func (m merger) mergeLists(old, next py.Value) py.Value {
	order, removesPresent := strings.CutSuffix(m.lists, "_rp")
	if removesPresent {
		old = py.List(slices.DeleteFunc(slices.Clone(old.DefinedElements()), setOf(next.DefinedElements()).has))
	}
	switch order {
	case "keep":
		return old
	case "append":
		return py.Add(old, next)
	case "prepend":
		return py.Add(next, old)
	}
	return next
}

func extract(c lang.Call) py.Value {
	path := []py.Value{c.Subject()}
	if more := c.Arg("morekeys"); more.Kind == py.KindList {
		path = append(path, more.DefinedElements()...)
	} else if more.Kind != py.KindNone {
		path = append(path, more)
	}
	found := c.Arg("container")
	for _, key := range path {
		found = c.Subscript(found, key, c.Missing)
	}
	return found
}

// records returns the values of a map or the items of a list.
func records(v py.Value) []py.Value {
	switch {
	case v.Kind == py.KindMap:
		return v.Entries().Items
	case v.IsSequence():
		return v.DefinedElements()
	}
	panic(v.WrongType("a list or map"))
}

func rekey(c lang.Call) py.Value {
	overwrite := py.IndexOfWord(c.Arg("duplicates"), "duplicates", "error", "overwrite") == 1
	result := &py.Collection{}
	for _, record := range records(c.Subject()) {
		key, ok := record.Entries().Get(c.Arg("key"))
		if !ok {
			panic(py.Errorf("an item lacks the key"))
		}
		if !overwrite && result.Find(key) >= 0 {
			panic(py.Errorf("two items have the same value for the key; pass duplicates='overwrite' to keep the last"))
		}
		result.Set(key, record)
	}
	return result.ToValue(py.KindMap)
}

func subelements(c lang.Call) py.Value {
	path := c.Arg("subelements")
	if path.Kind != py.KindList {
		path = py.StringList(strings.Split(path.AsString(), "."))
	}
	var pairs []py.Value
	for _, record := range records(c.Subject()) {
		c.Spend(path.Size())
		found := record
		for _, key := range path.DefinedElements() {
			inner, ok := py.Item(found, key)
			if !ok && (found.Kind != py.KindMap || !c.Arg("skip_missing").IsTruthy()) {
				panic(py.Errorf("an item lacks the subelement"))
			}
			if !ok {
				found = py.List(nil)
				break
			}
			found = inner
		}
		if found.Kind != py.KindList {
			panic(found.WrongType("a list as the subelement"))
		}
		for _, element := range found.DefinedElements() {
			pairs = py.Append(pairs, py.Tuple(record, element))
		}
	}
	return py.List(pairs)
}
