package machine

import (
	"slices"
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
	// steps are the parts of rest, and isPlain says that it needs none of gjson's queries.
	steps   []string
	isPlain bool
	program *expr.Program
	// title names a user's expression in messages.
	title string
	// interfaceNames finds the list that is parallel to the probe's own.
	interfaceNames *probe
	accepts        addressFilter
}

const unknownJSON = `"` + state.Unknown + `"`

func compilePaths(list paths) []probe {
	probes := make([]probe, len(list))
	for i, path := range list {
		probes[i].source = path
		if inner, ok := strings.CutPrefix(path, "{{"); ok {
			probes[i].source = strings.TrimSpace(strings.TrimSuffix(inner, "}}"))
			probes[i].program = mustCompile(probes[i].source)
			continue
		}
		path, names, byInterface := strings.Cut(path, " by ")
		probes[i].head, probes[i].rest, _ = strings.Cut(path, ".")
		probes[i].steps, probes[i].isPlain = strings.Split(path, ".")[1:], !byInterface && !strings.ContainsAny(path, `(|@*?\`)
		if byInterface {
			probes[i].source, probes[i].interfaceNames = path, &compilePaths(paths{names})[0]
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
	if p.rest != "" && raw != unknownJSON {
		raw = getPath(raw, p.rest)
	}
	if p.interfaceNames != nil && rawjson.IsArray(raw) {
		return withoutInnerInterfaces(raw, p.interfaceNames.read(attributes))
	}
	return raw
}

// each visits what read would give, in pieces. A plain path builds no list on the way, which saves much of the time
// that a large state takes.
func (p *probe) each(attributes *rawjson.Index, visit func(raw string)) {
	if !p.isPlain {
		visit(p.read(attributes))
		return
	}
	raw, _ := attributes.Lookup(p.head)
	rawjson.Follow(raw, p.steps, func(raw string, early bool) {
		if !early || raw == unknownJSON {
			visit(raw)
		}
	})
}

// eachText visits the texts in what the probe finds.
func (p *probe) eachText(attributes *rawjson.Index, visit func(text string)) {
	p.each(attributes, func(raw string) { eachText(raw, visit) })
}

// getPath keeps gjson from looking for JSON inside a string.
func getPath(raw, path string) string {
	if !rawjson.IsObject(raw) && !rawjson.IsArray(raw) {
		return ""
	}
	return gjson.Get(raw, path).Raw
}

func withoutInnerInterfaces(addressList, nameList string) string {
	names, position := slices.Collect(rawjson.Elements(nameList)), 0
	out := []byte{'['}
	for addresses := range rawjson.Elements(addressList) {
		if position >= len(names) || !isInnerInterface(rawjson.Text(names[position])) {
			out = append(rawjson.AppendComma(out), addresses...)
		}
		position++
	}
	return string(append(out, ']'))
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
