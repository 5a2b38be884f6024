package static

import (
	"strings"

	"tf-inventory/internal/rawjson"
)

// Ansible gives a type to a value in an INI inventory with Python's ast.literal_eval. This file does the same.

// maxLiteralDepth is Python's own limit on nested brackets.
const maxLiteralDepth = 200

// literalJSON returns a literal of one line as JSON. Tuples and sets become lists, and bytes become a string.
// It returns false for text that is no literal, and for a literal that JSON cannot hold, such as a complex number.
func literalJSON(text string) (string, bool) {
	p := literalParser{rest: text}
	items, hasComma, ok := p.items("")
	if !ok || len(items) == 0 {
		return "", false
	}
	return tupleOrItem(items, hasComma), true
}

// A literalParser's methods return a value as JSON, and false if the text does not go on with one.
type literalParser struct {
	rest  string
	depth int
}

// take passes over spaces and a comment, and then over token if that comes next. The token "" is the end of the text.
func (p *literalParser) take(token string) bool {
	p.skipSpace()
	if token == "" {
		return p.rest == ""
	}
	var found bool
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

func (p *literalParser) skipSpace() {
	p.rest = strings.TrimLeft(p.rest, " \t\f")
	if strings.HasPrefix(p.rest, "#") {
		p.rest = ""
	}
}

func (p *literalParser) value() (string, bool) {
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.depth > maxLiteralDepth:
		return "", false
	case p.take("True"):
		return "true", true
	case p.take("False"):
		return "false", true
	case p.take("None"):
		return "null", true
	case p.take("set()"):
		return "[]", true
	case p.take("["):
		items, _, ok := p.items("]")
		return jsonList(items), ok
	case p.take("("):
		items, hasComma, ok := p.items(")")
		return tupleOrItem(items, hasComma), ok
	case p.take("{"):
		return p.dictOrSet()
	case p.take("-"):
		return p.number("-")
	case p.take("+"):
		return p.number("")
	case startsString(p.rest):
		return p.strings()
	}
	return p.number("")
}

// items reads values with commas between them, up to and including the closing token.
func (p *literalParser) items(closing string) (items []string, hasComma, ok bool) {
	for !p.take(closing) {
		item, ok := p.value()
		if !ok {
			return nil, false, false
		}
		items = append(items, item)
		if !p.take(",") {
			return items, hasComma, p.take(closing)
		}
		hasComma = true
	}
	return items, hasComma, true
}

func jsonList(items []string) string { return "[" + strings.Join(items, ",") + "]" }

// tupleOrItem tells `(1,)`, which is a tuple, from `(1)`, which is a number.
func tupleOrItem(items []string, hasComma bool) string {
	if len(items) == 1 && !hasComma {
		return items[0]
	}
	return jsonList(items)
}

// dictOrSet reads what follows `{`. A repeated key keeps its first position and takes its last value.
func (p *literalParser) dictOrSet() (string, bool) {
	var keys []string
	values := map[string]string{}
	isSet := false
	for isClosed := p.take("}"); !isClosed; {
		key, value, ok := p.member()
		if len(keys) == 0 {
			isSet = value == ""
		}
		if !ok || isSet != (value == "") {
			return "", false
		}
		if _, isRepeated := values[key]; !isRepeated {
			keys = append(keys, key)
		}
		values[key] = value

		hasComma := p.take(",")
		isClosed = p.take("}")
		if !hasComma && !isClosed {
			return "", false
		}
	}
	if isSet {
		return jsonList(keys), true
	}
	return jsonObject(keys, values), true
}

// member reads `KEY: VALUE`, or the member of a set, whose value is "". A key is no list or map.
func (p *literalParser) member() (key, value string, ok bool) {
	key, ok = p.value()
	if !ok || rawjson.IsArray(key) || rawjson.IsObject(key) {
		return "", "", false
	}
	if p.take(":") {
		value, ok = p.value()
	}
	return key, value, ok
}

func jsonObject(keys []string, values map[string]string) string {
	members := make([]string, len(keys))
	for i, key := range keys {
		name := key
		if !rawjson.IsString(key) {
			name = rawjson.Quote(key)
		}
		members[i] = name + ":" + values[key]
	}
	return "{" + strings.Join(members, ",") + "}"
}
