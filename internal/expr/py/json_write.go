package py

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/rawjson"
)

// JSONWriter has the options of Python's json.dumps.
type JSONWriter struct {
	Buffer
	ItemSeparator, KeySeparator, Indent string
	Multiline, SortKeys, ASCIIOnly      bool
	// isResult asks for strict JSON, in which data keeps its own spelling.
	isResult bool
}

// WriteValue writes v as it stands at a depth of nesting, which is 0 for a whole document.
func (w *JSONWriter) WriteValue(v Value, depth int) {
	switch v.Kind {
	case KindString:
		w.quote(v.Str)
	case KindUnknown:
		w.quote(rawjson.Unknown)
	case KindTime:
		w.quote(IsoFormat(v, "T", "auto"))
	case KindList, KindTuple, KindMap:
		text, isText := v.JSONText()
		if w.isResult && isText {
			w.Add(gjson.Get(text, "@ugly").Raw)
		} else {
			w.container(v, depth)
		}
	default:
		w.Add(w.literal(v))
	}
}

func (w *JSONWriter) literal(v Value) string {
	switch v.Kind {
	case KindNone:
		return "null"
	case KindBool:
		return strconv.FormatBool(v.Num != 0)
	case KindInt:
		return v.Text()
	case KindFloat:
		if f := v.AsFloat(); !math.IsNaN(f) && !math.IsInf(f, 0) {
			return v.Text()
		} else if w.isResult {
			panic(Errorf("the result is not a finite number"))
		}
		return strings.NewReplacer("nan", "NaN", "inf", "Infinity").Replace(v.Text())
	}
	panic(v.WrongType("a value that JSON can hold"))
}

func (w *JSONWriter) container(v Value, depth int) {
	CheckDepth(depth)
	content, opening, closing := v.Content(), "[", "]"
	if v.Kind == KindMap {
		opening, closing = "{", "}"
		if w.SortKeys {
			content = SortedByKey(content)
		}
		if w.isResult {
			content = w.withTextKeys(content)
		}
	}
	w.Add(opening)
	for i, item := range content.Items {
		if i > 0 {
			w.Add(w.ItemSeparator)
		}
		w.newline(depth + 1)
		if v.Kind == KindMap {
			w.quote(w.keyText(content.Keys[i]))
			w.Add(w.KeySeparator)
		}
		w.WriteValue(item, depth+1)
	}
	if len(content.Items) > 0 {
		w.newline(depth)
	}
	w.Add(closing)
}

func (w *JSONWriter) keyText(key Value) string {
	if key.Kind == KindString {
		return key.Str
	}
	return w.literal(key)
}

// withTextKeys keeps the last of the keys that JSON spells alike, such as 1 and '1'.
func (w *JSONWriter) withTextKeys(entries *Collection) *Collection {
	respelled := &Collection{}
	for i, key := range entries.Keys {
		respelled.Set(Str(w.keyText(key)), entries.Items[i])
	}
	return respelled
}

func (w *JSONWriter) newline(depth int) {
	if w.Multiline {
		w.Add("\n", Repeat(w.Indent, depth))
	}
}

func (w *JSONWriter) quote(s string) {
	w.WriteByte('"')
	written := 0
	for i, r := range s {
		if r >= ' ' && r != '"' && r != '\\' && r != utf8.RuneError && (r <= '~' || !w.ASCIIOnly) {
			continue
		}
		w.Add(s[written:i])
		_, width := utf8.DecodeRuneInString(s[i:])
		written = i + width
		if at := strings.IndexRune("\"\\\b\f\n\r\t", r); at >= 0 {
			w.Add(`\`, `"\bfnrt`[at:at+1])
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			w.Add(`\u`, strconv.FormatUint(0x10000|uint64(unit), 16)[1:])
		}
	}
	w.Add(s[written:], `"`)
}

// CompactJSON writes a finished result as compact, strict JSON, in which data keeps its own spelling.
func CompactJSON(v Value) string {
	w := JSONWriter{ItemSeparator: ",", KeySeparator: ":", isResult: true}
	w.Grow(len(v.Str) + 2)
	w.WriteValue(v, 0)
	return w.String()
}
