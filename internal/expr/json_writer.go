package expr

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/marker"
)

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
	case kindUnknown:
		w.quote(marker.Unknown)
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
		if w.isResult {
			content = w.withTextKeys(content)
		}
	}
	w.add(opening)
	for i, item := range content.items {
		if i > 0 {
			w.add(w.itemSeparator)
		}
		w.newline(depth + 1)
		if v.kind == kindMap {
			w.quote(w.keyText(content.keys[i]))
			w.add(w.keySeparator)
		}
		w.write(item, depth+1)
	}
	if len(content.items) > 0 {
		w.newline(depth)
	}
	w.add(closing)
}

func (w *jsonWriter) keyText(key value) string {
	if key.kind == kindString {
		return key.str
	}
	return w.literal(key)
}

// withTextKeys keeps the last of the keys that JSON spells alike, such as 1 and '1'.
func (w *jsonWriter) withTextKeys(entries *collection) *collection {
	respelled := &collection{}
	for i, key := range entries.keys {
		respelled.set(str(w.keyText(key)), entries.items[i])
	}
	return respelled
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
