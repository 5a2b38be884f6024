package py

import "html"

// MarkSafe makes a string that needs no escaping in HTML.
func MarkSafe(s string) Value { return Value{Kind: KindString, Flavor: FlavorMarkup, Str: s} }

// EscapeHTML escapes the text of v, unless it is marked as safe already.
func EscapeHTML(v Value) Value {
	if v.Flavor == FlavorMarkup {
		return v
	}
	return MarkSafe(html.EscapeString(v.Text()))
}
