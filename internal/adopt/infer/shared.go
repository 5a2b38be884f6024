package infer

import (
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
)

// term is a part of a value: text as it stands, or an expression that gives it.
type term struct {
	// expr is "" for text that stands as it is.
	expr, text string
	// place is set for a term that reads another resource, and of for one that depends on the machine.
	place *Place
	of    func(*Machine) string
}

// Shared returns an expression for a value that is the same on every machine. fromState says whether the expression
// reads the state, and is not just the value. The expression is "" if the value cannot be written as one.
func (v *StateValues) Shared(variable, json string) (expr string, fromState bool) {
	switch {
	case rawjson.IsArray(json):
		return v.sharedList(variable, json)
	case rawjson.IsObject(json):
		return v.sharedMap(json)
	}
	if place, isFound := v.Best(variable, rawjson.Text(json)); isFound {
		if isListOfOne(variable, place) {
			return place.ofEachInstance() + " | join(',')", true
		}
		return place.Expr() + conversion(place.JSON, json), true
	}
	if size, isFound := v.sizeFor(variable, rawjson.Text(json)); isFound {
		return size + conversion("0", json), true
	}
	if !rawjson.IsString(json) {
		return strings.Replace(json, "null", "none", 1), false
	}
	terms := joinLists(v.cutAtPlaces(variable, []term{{text: rawjson.Unquote(json)}}))
	return concatenation(terms), slices.ContainsFunc(terms, func(t term) bool { return t.expr != "" })
}

// conversion returns the filter that gives a value the type of another with the same text.
func conversion(from, to string) string {
	switch {
	case rawjson.IsString(from) == rawjson.IsString(to):
		return ""
	case rawjson.IsString(to):
		return " | string"
	case to == "true" || to == "false":
		return " | bool"
	case strings.Contains(to, "."):
		return " | float"
	}
	return " | int"
}

func (v *StateValues) sharedMap(json string) (expr string, fromState bool) {
	var items []string
	for key, value := range rawjson.Members(json) {
		item, reads := v.Shared(key, value)
		keyExpr, keyReads := quote(key), v.changing[key]
		if keyReads {
			keyExpr, _ = v.Shared("", rawjson.Quote(key))
		}
		if item == "" || !canQuote(key) || strings.HasPrefix(key, "__ansible_") {
			return "", false
		}
		items = append(items, keyExpr+": "+item)
		fromState = fromState || reads || keyReads
	}
	return "{" + strings.Join(items, ", ") + "}", fromState
}

// cutAtPlaces replaces the addresses and ids in the text terms by the places that have them.
func (v *StateValues) cutAtPlaces(variable string, terms []term) []term {
	var cut []term
	for _, t := range terms {
		if t.expr != "" {
			cut = append(cut, t)
			continue
		}
		for _, p := range cutAtKnown(t.text, func(word string) bool { return v.changing[word] }) {
			next := term{text: p.text}
			if place, isFound := v.Best(variable, p.text); p.isKnown && isFound {
				next.expr, next.place = place.Expr(), &place
			} else if place, isFound := v.Best(variable, strings.ReplaceAll(p.text, "-", ".")); p.isKnown && isFound {
				next.expr = place.Expr() + withDashes
			}
			cut = append(cut, next)
		}
	}
	return cut
}

// concatenation returns the expression that joins terms, or "" if one cannot be written.
func concatenation(terms []term) string {
	if len(terms) == 0 {
		return "''"
	}
	exprs := make([]string, len(terms))
	for i, t := range terms {
		switch {
		case t.expr != "":
			exprs[i] = t.expr
		case canQuote(t.text):
			exprs[i] = quote(t.text)
		default:
			return ""
		}
	}
	return strings.Join(exprs, " ~ ")
}
