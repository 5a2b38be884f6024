package expr

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// fromJSON reads valid JSON. A list or map stays text until something looks inside.
func fromJSON(raw string) value {
	if raw == "" {
		return none
	}
	switch raw[0] {
	case '{':
		if raw == Hidden {
			return undefined(errHidden)
		}
		return value{kind: kindMap, str: raw}
	case '[':
		return value{kind: kindList, str: raw}
	case ' ', '\t', '\r', '\n':
		return fromJSON(strings.TrimSpace(raw))
	}
	return fromResult(gjson.Parse(raw))
}

func fromResult(result gjson.Result) value {
	switch result.Type {
	case gjson.String:
		return str(result.Str)
	case gjson.True, gjson.False:
		return boolean(result.Type == gjson.True)
	case gjson.JSON:
		return fromJSON(result.Raw)
	case gjson.Number:
		if strings.ContainsAny(result.Raw, ".eE") {
			return float(result.Num)
		}
		n, _ := parseDigits(result.Raw, 10)
		return n
	}
	return none
}

// parseDigits reads an integer that has an optional sign and no prefix or underscores.
func parseDigits(digits string, base int) (value, bool) {
	if n, err := strconv.ParseInt(digits, base, 64); err == nil {
		return integer(n), true
	}
	if len(digits) > maxIntBits {
		return none, false
	}
	n, ok := new(big.Int).SetString(digits, base)
	if !ok {
		return none, false
	}
	return bigInteger(n), true
}

func isEmptyJSON(container string) bool {
	inside := strings.TrimLeft(container[1:], " \t\r\n")
	return inside == "" || inside[0] == ']' || inside[0] == '}'
}

// decodeLevel decodes the outermost level of a raw list or map.
func decodeLevel(v value) *collection {
	c := &collection{size: len(v.str), depth: 1}
	gjson.Result{Type: gjson.JSON, Raw: v.str}.ForEach(func(key, item gjson.Result) bool {
		if v.kind == kindMap {
			c.set(str(key.Str), fromResult(item))
		} else {
			c.items = append(c.items, fromResult(item))
		}
		return true
	})
	return c
}

// rawEntry finds a key in the JSON of a map.
func rawEntry(raw, key string) (value, bool) {
	var found gjson.Result
	if isPlainKey(key) {
		found = gjson.Get(raw, key)
	} else {
		gjson.Parse(raw).ForEach(func(name, item gjson.Result) bool {
			if name.Str == key {
				found = item
			}
			return name.Str != key
		})
	}
	return fromResult(found), found.Exists()
}

// isPlainKey reports whether gjson's path syntax reads key as itself.
func isPlainKey(key string) bool {
	for _, c := range []byte(key) {
		if !isASCIILetter(c) && !isDigit(c) && c != '_' && c != '-' {
			return false
		}
	}
	return key != ""
}

// finished returns what Ansible keeps of a result: omit is dropped from lists and maps,
// and anything that a variable cannot hold is a failure.
func finished(v value) value {
	switch v.kind {
	case kindUndefined, kindBlank:
		panic(v.reason())
	case kindMethod:
		name := v.ref.(*boundMethod).function.name
		panic(errorf("the result is the method %s; call it with %s(), or write ['%s'] for a key of that name", name, name, name))
	case kindRange:
		panic(errorf("the result is a range; add `| list`"))
	case kindDuration:
		panic(errorf("the result is a duration; use its .days or .total_seconds()"))
	case kindList, kindTuple, kindMap:
		if v.isRaw() {
			if strings.Contains(v.str, Hidden) {
				panic(errHidden)
			}
			return v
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

func resultJSON(v value) string {
	w := jsonWriter{itemSeparator: ",", keySeparator: ":", isResult: true}
	w.Grow(len(v.str) + 2)
	w.write(finished(v), 0)
	return w.String()
}

// jsonWriter has the options of Python's json.dumps.
type jsonWriter struct {
	buffer
	itemSeparator, keySeparator, indent string
	multiline, sortKeys, asciiOnly      bool
	// isResult asks for strict JSON, in which data keeps its own spelling.
	isResult bool
}

func (w *jsonWriter) write(v value, depth int) {
	switch v.kind {
	case kindString:
		w.quote(v.str)
	case kindTime:
		w.quote(isoFormat(v, "T", "auto"))
	case kindList, kindTuple, kindMap:
		if w.isResult && v.isRaw() {
			w.add(gjson.Get(v.str, "@ugly").Raw)
		} else {
			w.container(v, depth)
		}
	default:
		w.add(w.literal(v))
	}
}

func (w *jsonWriter) literal(v value) string {
	switch v.kind {
	case kindNone:
		return "null"
	case kindBool:
		return strconv.FormatBool(v.num != 0)
	case kindInt:
		return v.text()
	case kindFloat:
		if f := v.float(); !math.IsNaN(f) && !math.IsInf(f, 0) {
			return v.text()
		} else if w.isResult {
			panic(errorf("the result is not a finite number"))
		}
		return strings.NewReplacer("nan", "NaN", "inf", "Infinity").Replace(v.text())
	}
	panic(v.wrongType("a value that JSON can hold"))
}

func (w *jsonWriter) container(v value, depth int) {
	checkDepth(depth)
	content, opening, closing := v.open(), "[", "]"
	if v.kind == kindMap {
		opening, closing = "{", "}"
		if w.sortKeys {
			content = sortedByKey(content)
		}
	}
	w.add(opening)
	for i, item := range content.items {
		if i > 0 {
			w.add(w.itemSeparator)
		}
		w.newline(depth + 1)
		if v.kind == kindMap {
			if key := content.keys[i]; key.kind == kindString {
				w.quote(key.str)
			} else {
				w.quote(w.literal(key))
			}
			w.add(w.keySeparator)
		}
		w.write(item, depth+1)
	}
	if len(content.items) > 0 {
		w.newline(depth)
	}
	w.add(closing)
}

func (w *jsonWriter) newline(depth int) {
	if w.multiline {
		w.add("\n", repeat(w.indent, depth))
	}
}

func (w *jsonWriter) quote(s string) {
	w.WriteByte('"')
	written := 0
	for i, r := range s {
		if r >= ' ' && r != '"' && r != '\\' && r != utf8.RuneError && (r <= '~' || !w.asciiOnly) {
			continue
		}
		w.add(s[written:i])
		_, width := utf8.DecodeRuneInString(s[i:])
		written = i + width
		if at := strings.IndexRune("\"\\\b\f\n\r\t", r); at >= 0 {
			w.add(`\`, `"\bfnrt`[at:at+1])
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			w.add(`\u`, strconv.FormatUint(0x10000|uint64(unit), 16)[1:])
		}
	}
	w.add(s[written:], `"`)
}
