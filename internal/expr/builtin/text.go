package builtin

import (
	"strings"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func textFilters() []lang.Function {
	return []lang.Function{
		lang.OnText("lower", py.Lower),
		lang.OnText("upper", py.Upper),
		lang.OnText("capitalize", py.Capitalize),
		lang.OnText("title", titleWords),
		{Name: "trim", Signature: "value chars=null", Run: func(c lang.Call) py.Value {
			return py.Str(strings.TrimFunc(c.Subject().Text(), py.StripTest(c.Arg("chars"))))
		}},
		{Name: "replace", Signature: "s old new count=null", Run: func(c lang.Call) py.Value {
			text, old, replacement := c.Subject().Text(), c.Arg("old").Text(), c.Arg("new").Text()
			return py.Str(py.Replace(text, old, replacement, c.Arg("count").AsIntOr(-1)))
		}},
		{Name: "split", Signature: "value / sep=null maxsplit=-1", Run: splitString},
		{Name: "format", Signature: "value * **", Run: formatFilter},
		lang.OnValue("wordcount", func(v py.Value) py.Value {
			return py.Int(len(strings.FieldsFunc(v.Text(), func(r rune) bool { return !py.IsWordRune(r) })))
		}),
		lang.OnValue("quote", shellQuote),
		lang.OnValue("pprint", func(v py.Value) py.Value { return py.Str(v.Repr()) }),
	}
}

// titleWords is Jinja's title, where only a space, a dash or an opening bracket starts a word.
func titleWords(s string) string {
	inWord := func(r rune) bool { return !py.IsSpace(r) && !strings.ContainsRune("-({[<", r) }
	return py.MapRuns(s, inWord, func(word string) string {
		first, rest := py.CutFirstRune(word)
		return py.Upper(first) + py.Lower(rest)
	})
}

func formatFilter(c lang.Call) py.Value {
	if c.Named == nil || len(c.Named.Keys) == 0 {
		return py.Str(py.FormatPercent(c.Subject().Text(), py.Tuple(append([]py.Value{}, c.Rest...)...)))
	}
	if len(c.Rest) > 0 {
		panic(py.Errorf("takes positional or named arguments, not both"))
	}
	return py.Str(py.FormatPercent(c.Subject().Text(), c.Named.ToValue(py.KindMap)))
}

func shellQuote(v py.Value) py.Value {
	text := ""
	if v.Kind != py.KindNone {
		text = v.Text()
	}
	if text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !py.IsASCIIWordOr(r, "@%+=:,./-") }) {
		return py.Str(text)
	}
	return py.Str("'" + py.Replace(text, "'", `'"'"'`, -1) + "'")
}
