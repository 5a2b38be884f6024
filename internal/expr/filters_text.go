package expr

import "strings"

func textFilters() []function {
	return []function{
		onText("lower", lower),
		onText("upper", upper),
		onText("capitalize", capitalize),
		onText("title", titleWords),
		{name: "trim", signature: "value chars=null", run: func(c call) value {
			return str(strings.TrimFunc(c.subject().text(), stripped(c.arg("chars"))))
		}},
		{name: "replace", signature: "s old new count=null", run: func(c call) value {
			return str(replace(c.subject().text(), c.arg("old").text(), c.arg("new").text(), c.arg("count").intOr(-1)))
		}},
		{name: "split", signature: "value / sep=null maxsplit=-1", run: split},
		{name: "format", signature: "value * **", run: formatFilter},
		onValue("wordcount", func(v value) value {
			return integer(len(strings.FieldsFunc(v.text(), func(r rune) bool { return !isWordRune(r) })))
		}),
		onValue("quote", shellQuote),
		onValue("pprint", func(v value) value { return str(v.repr()) }),
	}
}

// titleWords is Jinja's title, where only a space, a dash or an opening bracket starts a word.
func titleWords(s string) string {
	inWord := func(r rune) bool { return !isSpace(r) && !strings.ContainsRune("-({[<", r) }
	return mapRuns(s, inWord, func(word string) string {
		first, rest := cutFirstRune(word)
		return upper(first) + lower(rest)
	})
}

func formatFilter(c call) value {
	if c.named == nil || len(c.named.keys) == 0 {
		return str(percentFormat(c.subject().text(), tuple(append([]value{}, c.rest...)...)))
	}
	if len(c.rest) > 0 {
		panic(errorf("takes positional or named arguments, not both"))
	}
	return str(percentFormat(c.subject().text(), c.named.seal(kindMap)))
}

func shellQuote(v value) value {
	text := ""
	if v.kind != kindNone {
		text = v.text()
	}
	if text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !isASCIIWordOr(r, "@%+=:,./-") }) {
		return str(text)
	}
	return str("'" + replace(text, "'", `'"'"'`, -1) + "'")
}

// isASCIIWordOr reports whether r is an ASCII letter or digit, an underscore, or one of others.
func isASCIIWordOr(r rune, others string) bool {
	return r <= 'z' && isWordRune(r) || strings.ContainsRune(others, r)
}
