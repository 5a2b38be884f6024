package infer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/suggest"
)

// This file is for values that speak of all instances of a resource, and so must grow and shrink with it.

// A listItem is an element of a list. If it has one value of the state, that is at place, between prefix and suffix.
type listItem struct {
	expr, prefix, suffix string
	place                *Place
}

// sharedList adds up the lists of whole resources, and the elements between them.
func (v *StateValues) sharedList(variable, json string) (expr string, fromState bool) {
	var items []listItem
	for element := range rawjson.Elements(json) {
		expr, reads := v.Shared(strings.TrimSuffix(variable, "s"), element) // One of master_ips is no list.
		if expr == "" {
			return "", false
		}
		item := v.listItemOf(variable, element)
		item.expr = expr
		items, fromState = append(items, item), fromState || reads
	}
	var parts, singles []string
	flush := func() {
		parts, singles = append(parts, "["+strings.Join(singles, ", ")+"]"), nil
	}
	for len(items) > 0 {
		whole, length := wholeResourceIn(items)
		if length == 0 {
			singles, items = append(singles, items[0].expr), items[1:]
			continue
		}
		if len(singles) > 0 {
			flush()
		}
		parts, items = append(parts, whole), items[length:]
	}
	if len(singles) > 0 || len(parts) == 0 {
		flush()
	}
	return strings.Join(parts, " + "), fromState
}

func (v *StateValues) listItemOf(variable, json string) listItem {
	if place, isFound := v.Best(variable, rawjson.Text(json)); isFound && conversion(place.JSON, json) == "" {
		return listItem{place: &place}
	}
	var item listItem
	for _, t := range v.cutAtPlaces(variable, []term{{text: rawjson.Text(json)}}) {
		switch {
		case t.expr == "" && item.place == nil:
			item.prefix += t.text
		case t.expr == "":
			item.suffix += t.text
		case item.place == nil && t.place != nil && rawjson.IsString(json):
			item.place = t.place
		default:
			return listItem{}
		}
	}
	return item
}

// wholeResourceIn returns the expression for the first items, if those are alike and one for each instance.
func wholeResourceIn(items []listItem) (expr string, length int) {
	first := items[0]
	if first.place == nil || first.place.Resource == nil || first.place.position > 0 {
		return "", 0
	}
	items = items[:min(len(items), len(first.place.Resource.Instances))]
	areAlike := lo.EveryBy(items, func(i listItem) bool { return i.prefix == first.prefix && i.suffix == first.suffix })
	if !areAlike || !isWholeResource(lo.Map(items, func(i listItem, _ int) *Place { return i.place })) {
		return "", 0
	}
	expr = first.place.ofEachInstance()
	if first.prefix != "" {
		expr += " | map('regex_replace', '^', " + quote(first.prefix) + ")"
	}
	if first.suffix != "" {
		expr += " | map('regex_replace', '$', " + quote(first.suffix) + ")"
	}
	return expr + " | list", len(items)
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
		isEven := canQuote(separator) && isSeparator(separator, textAt(terms, start-1), textAt(terms, end))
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

func textAt(terms []term, i int) string {
	if i < 0 || i >= len(terms) {
		return ""
	}
	return terms[i].text
}

// isSeparator reports whether the text between two values would also stand before a third. Its words must then be
// those around the list too: a=http://A:80,b=http://B:80 has the b only once.
func isSeparator(between, before, after string) bool {
	wordsOf := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return r < 0x80 && !isAlphanumeric(byte(r)) })
	}
	return lo.Every(wordsOf(before+" "+after), wordsOf(between))
}

// isListOfOne is for a variable such as master_ips, while the resource has one machine.
func isListOfOne(variable string, place Place) bool {
	last, _ := lo.Last(suggest.Words(variable))
	isPlural := slices.Contains([]string{"ips", "addresses", "hosts", "nodes", "servers", "seeds"}, last)
	return isPlural && place.isMachine && isWholeResource([]*Place{&place})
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

// eachAttribute is in every expression that reads all instances of a resource.
const eachAttribute = " | map(attribute="

func (p Place) ofEachInstance() string {
	instances := p.all
	if rawjson.IsString(p.index.JSON()) {
		instances += ".values()"
	}
	keys := make([]string, len(p.Path))
	for i, step := range p.Path {
		keys[i] = step.Key
	}
	return instances + eachAttribute + quote(strings.Join(keys, ".")) + ")"
}

// sizeFor returns the expression for a variable such as worker_count, if the resource `worker` has that many machines.
func (v *StateValues) sizeFor(variable, text string) (string, bool) {
	words := suggest.Words(variable)
	if len(words) != 2 || !lo.Some(words, []string{"count", "num"}) {
		return "", false
	}
	found := lo.Filter(v.repeated, func(p Place, _ int) bool { return areRelated(variable, p.Resource.Name) })
	if len(found) != 1 || text != strconv.Itoa(len(found[0].Resource.Instances)) {
		return "", false
	}
	return found[0].all + " | length", true
}

// Enumerated returns the last machine of each series whose machines a value names one by one, so that its expression
// will lack the next one. nameOf gives a machine's name as a host.
func (c *Conditions) Enumerated(json, expr string, nameOf func(*Machine) string) []*Machine {
	if c.mentionedAs == nil {
		c.mentionedAs = map[string]*Machine{}
		for _, m := range c.machines {
			for _, word := range append([]string{nameOf(m), m.Name, m.ID, m.FQDN}, m.Addresses...) {
				c.mentionedAs[word] = m
			}
		}
	}
	var mentioned []*Machine
	rawjson.Leaves(json, func(path []rawjson.Step, leaf string) {
		for _, text := range append(lo.Map(path, keyOfStep), rawjson.Text(leaf)) {
			for _, p := range cutAtKnown(text, func(word string) bool { return c.mentionedAs[word] != nil }) {
				if p.isKnown {
					mentioned = append(mentioned, c.mentionedAs[p.text])
				}
			}
		}
	})
	var lasts []*Machine
	for _, peers := range lo.PartitionBy(lo.Uniq(mentioned), func(m *Machine) *series { return c.seriesOf[m] }) {
		s := c.seriesOf[peers[0]]
		if s == nil || len(peers) == 1 || !slices.Contains(peers, s.last()) {
			continue
		}
		if !strings.Contains(strings.ReplaceAll(expr, ".values()", ""), member(s.last().Resource)+eachAttribute) {
			lasts = append(lasts, s.last())
		}
	}
	return lasts
}

func keyOfStep(step rawjson.Step, _ int) string { return lo.Ternary(step.IsPosition, "", step.Key) }
