package builtin

import (
	"html"
	"strings"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func htmlFilters() []lang.Function {
	return []lang.Function{
		lang.OnValue("escape e", py.EscapeHTML),
		lang.OnValue("forceescape", func(v py.Value) py.Value { return py.EscapeHTML(py.Str(v.Text())) }),
		lang.OnValue("safe", func(v py.Value) py.Value { return py.MarkSafe(v.Text()) }),
		lang.OnText("striptags", stripTags),
		lang.OnPair("xmlattr", "d autospace=true", xmlAttributes),
	}
}

func stripTags(s string) string {
	for _, brackets := range [...][2]string{{"<!--", "-->"}, {"<", ">"}} {
		var kept strings.Builder
		for {
			before, inside, _ := strings.Cut(s, brackets[0])
			_, after, closed := strings.Cut(inside, brackets[1])
			if !closed {
				break
			}
			kept.WriteString(before)
			s = after
		}
		s = kept.String() + s
	}
	return html.UnescapeString(strings.Join(strings.FieldsFunc(s, py.IsSpace), " "))
}

func xmlAttributes(attributes, leadingSpace py.Value) py.Value {
	var b py.Buffer
	entries := attributes.Entries()
	for i, key := range entries.Keys {
		if entries.Items[i].Kind == py.KindNone {
			continue
		}
		if strings.ContainsAny(key.AsString(), " \t\n\r\f\v/>=") {
			panic(py.Errorf("a key is not a valid attribute name"))
		}
		if b.Len() > 0 || leadingSpace.IsTruthy() {
			b.Add(" ")
		}
		b.Add(py.EscapeHTML(key).Str, `="`, py.EscapeHTML(entries.Items[i]).Str, `"`)
	}
	return py.Str(b.String())
}
