package machine

import (
	"strings"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/state"
)

// probe is one compiled entry of paths, or an expression from the config.
type probe struct {
	source     string
	head, rest string
	program    *expr.Program
}

const unknownJSON = `"` + state.Unknown + `"`

func compilePaths(list paths) []probe {
	probes := make([]probe, len(list))
	for i, path := range list {
		probes[i].source = path
		if inner, ok := strings.CutPrefix(path, "{{"); ok {
			probes[i].source = strings.TrimSpace(strings.TrimSuffix(inner, "}}"))
			probes[i].program = mustCompile(probes[i].source)
		} else {
			probes[i].head, probes[i].rest, _ = strings.Cut(path, ".")
		}
	}
	return probes
}

// mustCompile is for the table's own expressions, each of which a test compiles.
func mustCompile(source string) *expr.Program {
	program, err := expr.Compile(source)
	if err != nil {
		panic(err)
	}
	return program
}

// read returns the JSON that the probe finds, or "". A probe that does not fit the attributes just finds nothing.
func (p *probe) read(attributes *rawjson.Index) string {
	if p.program != nil {
		raw, _ := p.program.JSON(attributes)
		return raw
	}
	raw, _ := attributes.Lookup(p.head)
	if p.rest == "" || raw == "" || raw == unknownJSON {
		return raw
	}
	return gjson.Get(raw, p.rest).Raw
}

// eachText calls visit with each non-empty scalar in raw, at any depth of lists, until it returns false.
func eachText(raw string, visit func(string) bool) bool {
	if !rawjson.IsArray(raw) {
		text := rawjson.Text(raw)
		return text == "" || visit(text)
	}
	for element := range rawjson.Elements(raw) {
		if !eachText(element, visit) {
			return false
		}
	}
	return true
}

// firstText returns the first value that clean leaves non-empty, and the probe that found it.
func firstText(probes []probe, attributes *rawjson.Index, clean func(string) string) (found, source string) {
	for i := range probes {
		eachText(probes[i].read(attributes), func(text string) bool {
			found = clean(text)
			return found == ""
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
		eachText(probes[i].read(attributes), func(text string) bool {
			texts = append(texts, text)
			return true
		})
	}
	return texts
}
