package infer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/rawjson"
)

// templates returns the formulas that put the value together from facts and text, such as 'etcd' ~ (tf.index + 1).
func (p *problem) templates(m *Machine, varies bool) []formula {
	value := p.Values[m]
	// A lone machine shows no pattern, but a name or a number of its own must differ on the next machine.
	isName := p.IsName || p.Variable == "name" || strings.Contains(p.Variable, "hostname")
	counts := varies || p.isAlone && (isName || areRelated(p.Variable, "id index number member node fqdn"))
	if number, err := strconv.Atoi(value); err == nil && counts {
		return lo.Map(p.numberTerms(m, number, 1, varies), func(t term, _ int) formula {
			return formula{expr: t.expr, of: t.of}
		})
	}
	if !rawjson.IsString(value) {
		return nil
	}
	ownFacts := [][]formula{identities}
	if varies || p.IsName {
		ownFacts = append(ownFacts, slices.Concat(identities, traits))
	}
	var variants [][]term
	for _, facts := range ownFacts {
		terms := p.values.cutAtPlaces(p.Variable, cutAtFacts(m, rawjson.Unquote(value), facts))
		if counts {
			variants = append(variants, p.withNumbers(m, terms, varies)...)
		}
		variants = append(variants, terms)
	}
	var found []formula
	for _, terms := range variants {
		readsMachine := slices.ContainsFunc(terms, func(t term) bool { return t.of != nil })
		if expr := concatenation(terms); expr != "" && readsMachine {
			found = append(found, formula{expr: expr, of: func(m *Machine) string { return textOf(terms, m) }})
		}
	}
	return found
}

func textOf(terms []term, m *Machine) string {
	var text strings.Builder
	for _, t := range terms {
		if t.of != nil {
			t.text = t.of(m)
		}
		text.WriteString(t.text)
	}
	return rawjson.Quote(text.String())
}

// cutAtFacts finds a machine's facts in a text.
func cutAtFacts(m *Machine, text string, facts []formula) []term {
	byText := map[string]formula{}
	for _, fact := range slices.Backward(facts) {
		if value := fact.of(m); rawjson.IsString(value) {
			byText[rawjson.Unquote(value)] = fact
		}
	}
	var terms []term
	for _, p := range cutAtKnown(text, func(word string) bool { return byText[word].of != nil }) {
		next := term{text: p.text}
		if fact := byText[p.text]; p.isKnown {
			next.expr = fact.expr
			next.of = func(m *Machine) string { return rawjson.Text(fact.of(m)) }
		}
		terms = append(terms, next)
	}
	return terms
}

// maxNumbers is how many of a text's numbers are tried as the machine's index.
const maxNumbers = 4

// withNumbers returns variants of some terms, in each of which one number of the text is the machine's index.
// The last number goes first.
func (p *problem) withNumbers(m *Machine, terms []term, varies bool) [][]term {
	const digits = "0123456789"
	var variants [][]term
	for i, t := range slices.Backward(terms) {
		end := strings.LastIndexAny(t.text, digits) + 1
		for t.expr == "" && end > 0 && len(variants) < maxNumbers {
			start := len(strings.TrimRight(t.text[:end], digits))
			number, _ := strconv.Atoi(t.text[start:end])
			width := 1
			if t.text[start] == '0' {
				width = end - start
			}
			for _, numbered := range p.numberTerms(m, number, width, varies) {
				around := []term{{text: t.text[:start]}, numbered, {text: t.text[end:]}}
				around = slices.DeleteFunc(around, func(t term) bool { return t.expr+t.text == "" })
				variants = append(variants, slices.Concat(terms[:i], around, terms[i+1:]))
			}
			end = strings.LastIndexAny(t.text[:start], digits) + 1
		}
	}
	return variants
}

// numberInName is the expression for the number at the end of a machine's name.
const numberInName = "(tf.name | regex_search('[0-9]+$') | int)"

// A counter numbers the machines of a series.
type counter struct {
	expr string
	of   func(*Machine) (int, bool)
}

// countersFor returns the index of a machine's count and that of its module's, or else the end of its name.
func (p *problem) countersFor(m *Machine) []counter {
	counters := lo.Filter([]counter{{"tf.index", (*Machine).count}, {moduleCountExpr, (*Machine).moduleCount}},
		func(c counter, _ int) bool { _, isCounted := c.of(m); return isCounted })
	if len(counters) > 0 || p.seriesOf[m] == nil || m.IsGenerated() || !p.lastingNames {
		return counters
	}
	return []counter{{numberInName, func(m *Machine) (int, bool) {
		number, err := strconv.Atoi(m.Name[len(strings.TrimRight(m.Name, "0123456789")):])
		return number, err == nil
	}}}
}

// numberTerms give a number as the machine's own plus an offset. Without several machines to show it, only counting
// from 0 or from 1 is believable. A name may start that count anew, as worker1 does after three masters.
func (p *problem) numberTerms(m *Machine, number, width int, varies bool) (terms []term) {
	for _, c := range p.countersFor(m) {
		own, isCounted := c.of(m)
		offset := number - own
		if isCounted && (varies || offset == 0 || offset == 1 || p.IsName && number <= 1) {
			terms = append(terms, c.term(offset, width))
		}
	}
	return terms
}

func (c counter) term(offset, width int) term {
	expr := c.expr
	if offset > 0 {
		expr = fmt.Sprintf("(%s + %d)", expr, offset)
	} else if offset < 0 {
		expr = fmt.Sprintf("(%s - %d)", expr, -offset)
	}
	if width > 1 {
		expr = fmt.Sprintf("('%%0%dd' %% %s)", width, expr)
	}
	return term{expr: expr, of: func(m *Machine) string {
		if own, isCounted := c.of(m); isCounted {
			return fmt.Sprintf("%0*d", width, own+offset)
		}
		return ""
	}}
}

// series returns the formula for numbers that go up or down by a step, such as 100, 90, 80. It takes three to show.
func (p *problem) series(machines []*Machine) (formula, bool) {
	if len(machines) < 3 {
		return formula{}, false
	}
	start, startErr := strconv.Atoi(p.Values[machines[0]])
	second, secondErr := strconv.Atoi(p.Values[machines[1]])
	step := second - start
	expr := fmt.Sprintf("%d + %d * tf.index", start, step)
	if step < 0 {
		expr = fmt.Sprintf("%d - %d * tf.index", start, -step)
	}
	return formula{expr: expr, of: func(m *Machine) string {
		index, err := strconv.Atoi(m.Index.JSON())
		if err != nil {
			return ""
		}
		return strconv.Itoa(start + step*index)
	}}, startErr == nil && secondErr == nil
}
