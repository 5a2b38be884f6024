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
	program    *expr.Program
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
