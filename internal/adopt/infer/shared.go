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
		return place.Expr() + conversion(place.JSON, json), true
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

func (v *StateValues) sharedList(variable, json string) (expr string, fromState bool) {
	var items []string
	var places []*Place
	for element := range rawjson.Elements(json) {
		item, reads := v.Shared(variable, element)
		items = append(items, item)
		fromState = fromState || reads
		place, _ := v.Best(variable, rawjson.Text(element))
		places = append(places, &place)
	}
	switch {
	case slices.Contains(items, ""):
		return "", false
	case isWholeResource(places):
		return places[0].ofEachInstance() + " | list", true
	}
	return "[" + strings.Join(items, ", ") + "]", fromState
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

// joinLists makes one term of the values of all of a resource's instances, so that the list grows with the resource.
func joinLists(terms []term) []term {
	for start := 0; start < len(terms); start++ {
		first := terms[start].place
		if first == nil || first.Resource == nil || first.position > 0 {
			continue
		}
		end := start + 2*len(first.Resource.Instances) - 1
		if end > len(terms) || end == start+1 {
			continue
		}
		var places []*Place
		separator := terms[start+1].text
		isEven := canQuote(separator)
		for i, t := range terms[start:end] {
			if i%2 == 0 {
				places = append(places, t.place)
			} else {
				isEven = isEven && t.expr == "" && t.text == separator
			}
		}
		if isEven && isWholeResource(places) {
			joined := term{expr: first.ofEachInstance() + " | join(" + quote(separator) + ")"}
			terms = slices.Replace(terms, start, end, joined)
		}
	}
	return terms
}

// isWholeResource reports whether the places are one attribute of each instance of a resource, in order.
func isWholeResource(places []*Place) bool {
	if len(places) == 0 || slices.Contains(places, nil) || places[0].Resource == nil {
		return false
	}
	first := places[0]
	for i, place := range places {
		isAlike := place.Resource == first.Resource && place.Suffix == "" && slices.Equal(place.Path, first.Path)
		if !isAlike || place.position != i {
			return false
		}
	}
	return len(places) == len(first.Resource.Instances) && first.index.Text() != ""
}

func (p Place) ofEachInstance() string {
	instances := p.all
	if rawjson.IsString(p.index.JSON()) {
		instances += ".values()"
	}
	keys := make([]string, len(p.Path))
	for i, step := range p.Path {
		keys[i] = step.Key
	}
	return instances + " | map(attribute=" + quote(strings.Join(keys, ".")) + ")"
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
