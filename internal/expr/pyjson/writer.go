// Package pyjson writes values as Python's json.dumps does. Begin with [Writer]; [Compact] writes a rule's result.
package pyjson

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/expr/py"
	"tf-inventory/internal/rawjson"
)

// Writer has the options of Python's json.dumps.
type Writer struct {
	py.Buffer
	ItemSeparator, KeySeparator, Indent string
	Multiline, SortKeys, ASCIIOnly      bool
	// isResult asks for strict JSON, in which data keeps its own spelling.
	isResult bool
}

// WriteValue writes v as it stands at a depth of nesting, which is 0 for a whole document.
func (w *Writer) WriteValue(v py.Value, depth int) {
	switch v.Kind {
	case py.KindString:
		w.quote(v.Str)
	case py.KindUnknown:
		w.quote(rawjson.Unknown)
	case py.KindTime:
		w.quote(py.IsoFormat(v, "T", "auto"))
	case py.KindList, py.KindTuple, py.KindMap:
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

func (w *Writer) literal(v py.Value) string {
	switch v.Kind {
	case py.KindNone:
		return "null"
	case py.KindBool:
		return strconv.FormatBool(v.Num != 0)
	case py.KindInt:
		return v.Text()
	case py.KindFloat:
		if f := v.AsFloat(); !math.IsNaN(f) && !math.IsInf(f, 0) {
			return v.Text()
		} else if w.isResult {
			panic(py.Errorf("the result is not a finite number"))
		}
		return strings.NewReplacer("nan", "NaN", "inf", "Infinity").Replace(v.Text())
	}
	panic(v.WrongType("a value that JSON can hold"))
}

func (w *Writer) container(v py.Value, depth int) {
	py.CheckDepth(depth)
	content, opening, closing := v.Content(), "[", "]"
	if v.Kind == py.KindMap {
		opening, closing = "{", "}"
		if w.SortKeys {
			content = py.SortedByKey(content)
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
		if v.Kind == py.KindMap {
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

func (w *Writer) keyText(key py.Value) string {
	if key.Kind == py.KindString {
		return key.Str
	}
	return w.literal(key)
}

// withTextKeys keeps the last of the keys that JSON spells alike, such as 1 and '1'.
func (w *Writer) withTextKeys(entries *py.Collection) *py.Collection {
	respelled := &py.Collection{}
	for i, key := range entries.Keys {
		respelled.Set(py.Str(w.keyText(key)), entries.Items[i])
	}
	return respelled
}

func (w *Writer) newline(depth int) {
	if w.Multiline {
		w.Add("\n", py.Repeat(w.Indent, depth))
	}
}

func (w *Writer) quote(s string) {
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

// Compact writes a finished result as compact, strict JSON, in which data keeps its own spelling.
func Compact(v py.Value) string {
	w := Writer{ItemSeparator: ",", KeySeparator: ":", isResult: true}
	w.Grow(len(v.Str) + 2)
	w.WriteValue(v, 0)
	return w.String()
}
