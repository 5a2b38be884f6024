package builtin

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func stringMethods() []lang.Function {
	return []lang.Function{
		lang.OnString("lower", py.Lower),
		lang.OnString("upper", py.Upper),
		lang.OnString("casefold", py.Casefold),
		lang.OnString("capitalize", py.Capitalize),
		lang.OnString("title", func(s string) string { return py.MapRuns(s, py.IsCased, py.Capitalize) }),
		lang.OnString("swapcase", swapCase),
		stripMethod("strip", strings.TrimFunc),
		stripMethod("lstrip", strings.TrimLeftFunc),
		stripMethod("rstrip", strings.TrimRightFunc),
		lang.OnPair("removeprefix", "s prefix /", func(s, prefix py.Value) py.Value {
			return py.Str(strings.TrimPrefix(s.Str, prefix.AsString()))
		}),
		lang.OnPair("removesuffix", "s suffix /", func(s, suffix py.Value) py.Value {
			return py.Str(strings.TrimSuffix(s.Str, suffix.AsString()))
		}),
		{Name: "replace", Signature: "s old new / count=-1", Run: func(c lang.Call) py.Value {
			old, replacement := c.Arg("old").AsString(), c.Arg("new").AsString()
			return py.Str(py.Replace(c.Subject().Str, old, replacement, c.Arg("count").AsInt()))
		}},
		padMethod("center", py.Center),
		padMethod("ljust", func(s string, width int, fill string) string { return s + py.Padding(s, width, fill) }),
		padMethod("rjust", func(s string, width int, fill string) string { return py.Padding(s, width, fill) + s }),
		lang.OnPair("zfill", "s width /", func(s, width py.Value) py.Value {
			sign := py.Leading(s.Str, "+-", 1)
			return py.Str(sign + py.Padding(s.Str, width.AsInt(), "0") + s.Str[len(sign):])
		}),
		lang.OnPair("translate", "s table /", translate),
		{Name: "maketrans", Signature: `s from to deleted="" /`, Run: makeTranslation},
		{Name: "encode", Signature: "s * **", Run: func(lang.Call) py.Value {
			panic(py.Errorf("rules have no bytes; filters take the string itself"))
		}},
		lang.OnPair("expandtabs", "s / tabsize=8", expandTabs),
		{Name: "format", Signature: "s / * **", Run: func(c lang.Call) py.Value {
			return py.Str(py.FormatBraces(c.Subject().Str, c.Rest, c.Named, c.Attribute))
		}},
		{Name: "format_map", Signature: "s mapping /", Run: func(c lang.Call) py.Value {
			return py.Str(py.FormatBraces(c.Subject().Str, nil, c.Arg("mapping").Entries(), c.Attribute))
		}},
	}
}

func stringPredicates() []lang.Function {
	every := func(name string, holds func(rune) bool) lang.Function {
		return lang.Predicate(name, func(s py.Value) bool {
			return s.Str != "" && strings.TrimLeftFunc(s.Str, holds) == ""
		})
	}
	return []lang.Function{
		every("isalnum", py.IsAlphanumeric),
		every("isalpha", unicode.IsLetter),
		every("isdecimal", unicode.IsDigit),
		every("isdigit", func(r rune) bool {
			return unicode.IsDigit(r) || strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉①②③④⑤⑥⑦⑧⑨", r)
		}),
		every("isnumeric", unicode.IsNumber),
		every("isspace", py.IsSpace),
		lang.Predicate("isascii", func(s py.Value) bool { return py.IsASCII(s.Str) }),
		lang.Predicate("isprintable", func(s py.Value) bool {
			return strings.TrimLeftFunc(s.Str, unicode.IsPrint) == ""
		}),
		lang.Predicate("islower", func(s py.Value) bool { return py.IsLower(s.Str) }),
		lang.Predicate("isupper", func(s py.Value) bool { return py.IsUpper(s.Str) }),
		lang.Predicate("istitle", func(s py.Value) bool {
			return strings.ContainsFunc(s.Str, py.IsCased) &&
				py.MapRuns(s.Str, py.IsCased, py.Capitalize) == s.Str
		}),
		lang.Predicate("isidentifier", func(s py.Value) bool {
			first, _ := utf8.DecodeRuneInString(s.Str)
			return (first == '_' || unicode.IsLetter(first)) && strings.TrimLeftFunc(s.Str, py.IsNameRune) == ""
		}),
	}
}

func swapCase(s string) string {
	var b strings.Builder
	for _, r := range s {
		if py.IsUpperRune(r) {
			b.WriteString(py.Lower(string(r)))
		} else {
			b.WriteString(py.Upper(string(r)))
		}
	}
	return b.String()
}

func stripMethod(name string, trim func(string, func(rune) bool) string) lang.Function {
	return lang.OnPair(name, "s chars=null /", func(s, characters py.Value) py.Value {
		return py.Str(trim(s.Str, py.StripTest(characters)))
	})
}

func padMethod(name string, pad func(s string, width int, fill string) string) lang.Function {
	return lang.Function{Name: name, Signature: `s width fillchar="\u0020" /`, Run: func(c lang.Call) py.Value {
		if utf8.RuneCountInString(c.Arg("fillchar").AsString()) != 1 {
			panic(py.Errorf("the fill must be one character"))
		}
		return py.Str(pad(c.Subject().Str, c.Arg("width").AsInt(), c.Arg("fillchar").Str))
	}}
}

func expandTabs(s, tabSize py.Value) py.Value {
	var b py.Buffer
	size, column := tabSize.AsInt(), 0
	for _, r := range s.Str {
		switch {
		case r != '\t':
			b.WriteRune(r)
			column++
			if r == '\n' || r == '\r' {
				column = 0
			}
		case size > 0:
			b.Add(py.Repeat(" ", size-column%size))
			column = 0
		}
	}
	return py.Str(b.String())
}

func translate(s, table py.Value) py.Value {
	var b py.Buffer
	entries := table.Entries()
	for _, r := range s.Str {
		switch replacement, ok := entries.Get(py.Int(int(r))); {
		case !ok:
			b.WriteRune(r)
		case replacement.Kind == py.KindString:
			b.Add(replacement.Str)
		case replacement.Kind != py.KindNone:
			b.Add(py.Character(replacement))
		}
	}
	return py.Str(b.String())
}

func makeTranslation(c lang.Call) py.Value {
	from, to, table := []rune(c.Arg("from").AsString()), []rune(c.Arg("to").AsString()), &py.Collection{}
	if len(from) != len(to) {
		panic(py.Errorf("needs two strings of the same length"))
	}
	for i, r := range from {
		table.Set(py.Int(int(r)), py.Int(int(to[i])))
	}
	for _, r := range c.Arg("deleted").AsString() {
		table.Set(py.Int(int(r)), py.None)
	}
	return table.ToValue(py.KindMap)
}
