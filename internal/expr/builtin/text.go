package builtin

import (
	"strings"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/methods"
	"tf-inventory/internal/expr/py"
	"tf-inventory/internal/expr/pyformat"
	"tf-inventory/internal/expr/pytext"
)

func textFilters() []lang.Function {
	return []lang.Function{
		lang.OnText("lower", pytext.Lower),
		lang.OnText("upper", pytext.Upper),
		lang.OnText("capitalize", pytext.Capitalize),
		lang.OnText("title", titleWords),
		{Name: "trim", Signature: "value chars=null", Run: func(c lang.Call) py.Value {
			return py.Str(strings.TrimFunc(c.Subject().Text(), pytext.StripTest(c.Arg("chars"))))
		}},
		{Name: "replace", Signature: "s old new count=null", Run: func(c lang.Call) py.Value {
			text, old, replacement := c.Subject().Text(), c.Arg("old").Text(), c.Arg("new").Text()
			return py.Str(pytext.Replace(text, old, replacement, c.Arg("count").AsIntOr(-1)))
		}},
		{Name: "split", Signature: "value / sep=null maxsplit=-1", Run: methods.Split},
		{Name: "format", Signature: "value * **", Run: formatFilter},
		lang.OnValue("wordcount", func(v py.Value) py.Value {
			return py.Int(len(strings.FieldsFunc(v.Text(), func(r rune) bool { return !pytext.IsWordRune(r) })))
		}),
		lang.OnValue("quote", shellQuote),
		lang.OnValue("pprint", func(v py.Value) py.Value { return py.Str(v.Repr()) }),
	}
}

// titleWords is Jinja's title, where only a space, a dash or an opening bracket starts a word.
func titleWords(s string) string {
	inWord := func(r rune) bool { return !pytext.IsSpace(r) && !strings.ContainsRune("-({[<", r) }
	return pytext.MapRuns(s, inWord, func(word string) string {
		first, rest := pytext.CutFirstRune(word)
		return pytext.Upper(first) + pytext.Lower(rest)
	})
}

func formatFilter(c lang.Call) py.Value {
	if c.Named == nil || len(c.Named.Keys) == 0 {
		return py.Str(pyformat.Percent(c.Subject().Text(), py.Tuple(append([]py.Value{}, c.Rest...)...)))
	}
	if len(c.Rest) > 0 {
		panic(py.Errorf("takes positional or named arguments, not both"))
	}
	return py.Str(pyformat.Percent(c.Subject().Text(), c.Named.ToValue(py.KindMap)))
}

func shellQuote(v py.Value) py.Value {
	text := ""
	if v.Kind != py.KindNone {
		text = v.Text()
	}
	if text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !pytext.IsASCIIWordOr(r, "@%+=:,./-") }) {
		return py.Str(text)
	}
	return py.Str("'" + pytext.Replace(text, "'", `'"'"'`, -1) + "'")
}
