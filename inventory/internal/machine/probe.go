package machine

import (
	"strings"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/machine/table"
)

// probe is one compiled entry of table.Paths, or an expression from the config.
// It has a program, a path, or a fixed value with or without a path as its condition.
type probe struct {
	// source is what --explain shows.
	source  string
	program *expr.Program
	path    path
	fixed   string
	// title names a user's expression in messages.
	title   string
	accepts addressFilter
}

// unknownJSON is a value that a plan does not know yet.
var unknownJSON = `"` + rawjson.Unknown + `"`

func compilePaths(paths table.Paths) []probe {
	probes := make([]probe, len(paths))
	for i, text := range paths {
		probes[i] = compileProbe(text)
	}
	return probes
}

func compileProbe(text string) probe {
	switch {
	case strings.HasPrefix(text, "{{"):
		source := strings.TrimSpace(text[2 : len(text)-2])
		return probe{source: source, program: mustCompile(source)}
	case strings.HasPrefix(text, `"`):
		fixed, condition, _ := strings.Cut(text, " if ")
		return probe{source: text, fixed: fixed, path: compilePath(condition)}
	}
	return probe{source: withoutConditions(text), path: compilePath(text)}
}

// mustCompile is for the table's own expressions, each of which a test compiles.
func mustCompile(source string) *expr.Program {
	program, err := expr.Compile(source)
	if err != nil {
		panic(err)
	}
	return program
}

// each visits the JSON values that the probe finds. A probe that does not fit the attributes just finds nothing.
func (p *probe) each(attributes *rawjson.Index, visit func(raw string)) {
	switch {
	case p.program != nil:
		if raw, err := p.program.JSON(attributes); err == nil {
			visit(raw)
		}
	case p.fixed == "":
		p.path.each(attributes, visit)
	case p.path.attribute == "" || p.path.holds(attributes):
		visit(p.fixed)
	}
}

// first returns the first JSON value that the probe finds, or "".
func (p *probe) first(attributes *rawjson.Index) (found string) {
	p.each(attributes, func(raw string) {
		if found == "" {
			found = raw
		}
	})
	return found
}

// eachText visits the texts in what the probe finds.
func (p *probe) eachText(attributes *rawjson.Index, visit func(text string)) {
	p.each(attributes, func(raw string) { eachText(raw, visit) })
}

// eachText calls visit with each non-empty scalar in raw, at any depth of lists.
func eachText(raw string, visit func(string)) {
	if text := rawjson.Text(raw); text != "" {
		visit(text)
	}
	for element := range rawjson.Elements(raw) {
		eachText(element, visit)
	}
}

// firstText returns the first value that clean leaves non-empty, and the probe that found it.
func firstText(probes []probe, attributes *rawjson.Index, clean func(string) string) (found, source string) {
	for i := range probes {
		probes[i].eachText(attributes, func(text string) {
			if found == "" {
				found = clean(text)
			}
		})
		if found != "" {
			return found, probes[i].source
		}
	}
	return "", ""
}

func allTexts(probes []probe, attributes *rawjson.Index) []string {
	var texts []string
	for i := range probes {
		probes[i].eachText(attributes, func(text string) { texts = append(texts, text) })
	}
	return texts
}
