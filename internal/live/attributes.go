package live

import (
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/rawjson"
)

// attributes maps names to JSON values.
type attributes map[string]string

var quote = rawjson.Quote

// over lays the attributes over those of a JSON object, whose order stays.
func (a attributes) over(object string) string {
	isWritten := make(map[string]bool, len(a))
	out := []byte{'{'}
	for name, value := range rawjson.Members(object) {
		if newer, isSet := a[name]; isSet {
			value = newer
			isWritten[name] = true
		}
		out = rawjson.AppendMember(out, name, value)
	}
	for _, name := range slices.Sorted(maps.Keys(a)) {
		if !isWritten[name] {
			out = rawjson.AppendMember(out, name, a[name])
		}
	}
	return string(append(out, '}'))
}

func (a attributes) json() string { return a.over("{}") }

func textMap(texts map[string]string) string {
	return attributes(lo.MapValues(texts, func(text, _ string) string { return quote(text) })).json()
}

func textList(texts []string) string { return string(rawjson.AppendStrings(nil, texts)) }

func list(values ...string) string { return "[" + strings.Join(values, ",") + "]" }
