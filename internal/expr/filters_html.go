package expr

import (
	"html"
	"strings"
)

func htmlFilters() []function {
	return []function{
		onValue("escape e", escapeHTML),
		onValue("forceescape", func(v value) value { return escapeHTML(str(v.text())) }),
		onValue("safe", func(v value) value { return markSafe(v.text()) }),
		onText("striptags", stripTags),
		onPair("xmlattr", "d autospace=true", xmlAttributes),
	}
}

// markSafe makes a string that needs no escaping in HTML.
func markSafe(s string) value { return value{kind: kindString, flavor: markup, str: s} }

// escapeHTML escapes the text of v, unless it is marked as safe already.
func escapeHTML(v value) value {
	if v.flavor == markup {
		return v
	}
	return markSafe(html.EscapeString(v.text()))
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
	return html.UnescapeString(strings.Join(strings.FieldsFunc(s, isSpace), " "))
}

func xmlAttributes(attributes, leadingSpace value) value {
	var b buffer
	entries := attributes.entries()
	for i, key := range entries.keys {
		if entries.items[i].kind == kindNone {
			continue
		}
		if strings.ContainsAny(key.string(), " \t\n\r\f\v/>=") {
			panic(errorf("a key is not a valid attribute name"))
		}
		if b.Len() > 0 || leadingSpace.truth() {
			b.add(" ")
		}
		b.add(escapeHTML(key).str, `="`, escapeHTML(entries.items[i]).str, `"`)
	}
	return str(b.String())
}
