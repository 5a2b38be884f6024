package builtin

import (
	"slices"
	"strings"
	"unicode/utf8"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

// searchMethods lists the string methods that look for a substring.
func searchMethods() []lang.Function {
	return []lang.Function{
		{Name: "split", Signature: "s / sep=null maxsplit=-1", Run: splitString},
		{Name: "rsplit", Signature: "s / sep=null maxsplit=-1", Run: splitFromRight},
		lang.OnPair("splitlines", "s / keepends=false", func(s, keep py.Value) py.Value {
			return py.StringList(py.SplitLines(s.Str, keep.IsTruthy()))
		}),
		partitionMethod("partition", false),
		partitionMethod("rpartition", true),
		lang.OnPair("join", "s iterable /", func(s, items py.Value) py.Value {
			return py.Str(py.Join(py.Each(items.DefinedElements(), py.Value.AsString), s.Str))
		}),
		affixMethod("startswith", strings.HasPrefix),
		affixMethod("endswith", strings.HasSuffix),
		findMethod("find", strings.Index, false),
		findMethod("rfind", strings.LastIndex, false),
		findMethod("index", strings.Index, true),
		findMethod("rindex", strings.LastIndex, true),
		{Name: "count", Signature: windowSignature, Run: func(c lang.Call) py.Value {
			if part, _, ok := searchWindow(c); ok {
				return py.Int(strings.Count(part, c.Arg("sub").AsString()))
			}
			return py.Int(0)
		}},
	}
}

// splitString is both the method and the filter of that name.
func splitString(c lang.Call) py.Value {
	return py.StringList(py.Split(c.Subject().AsString(), c.Arg("sep"), c.Arg("maxsplit").AsInt()))
}

// splitFromRight is rsplit: it reverses the string, splits it, and reverses the pieces.
func splitFromRight(c lang.Call) py.Value {
	separator := c.Arg("sep")
	if separator.Kind == py.KindString {
		separator = py.Reversed(separator)
	}
	pieces := py.Split(py.Reversed(c.Subject()).Str, separator, c.Arg("maxsplit").AsInt())
	return py.Reversed(py.List(py.Each(pieces, func(piece string) py.Value { return py.Reversed(py.Str(piece)) })))
}

func partitionMethod(name string, fromRight bool) lang.Function {
	return lang.OnPair(name, "s sep /", func(s, separator py.Value) py.Value {
		at := strings.Index(s.Str, py.RequireSeparator(separator))
		switch {
		case at < 0 && fromRight:
			return py.Tuple(py.Str(""), py.Str(""), s)
		case at < 0:
			return py.Tuple(s, py.Str(""), py.Str(""))
		case fromRight:
			at = strings.LastIndex(s.Str, separator.Str)
		}
		return py.Tuple(py.Str(s.Str[:at]), separator, py.Str(s.Str[at+len(separator.Str):]))
	})
}

const windowSignature = "s sub start=null end=null /"

// searchWindow returns the part of the subject between the start and end arguments, and its offset in characters.
// It is not ok if the start lies past the end, where not even "" is found.
func searchWindow(c lang.Call) (part string, offset int, ok bool) {
	s, start, end := c.Subject(), c.Arg("start"), c.Arg("end")
	if start.Kind == py.KindNone && end.Kind == py.KindNone {
		return s.Str, 0, true
	}
	length := s.Length()
	offset, _ = py.SliceRange(length, start, py.None, 1)
	_, stop := py.SliceRange(length, py.None, end, 1)
	return py.Slice(s, start, end, py.None).Str, offset, offset <= stop && start.AsIntOr(0) <= length
}

func affixMethod(name string, has func(s, affix string) bool) lang.Function {
	return lang.Function{Name: name, Signature: windowSignature, Run: func(c lang.Call) py.Value {
		part, _, ok := searchWindow(c)
		affixes := []py.Value{c.Arg("sub")}
		if c.Arg("sub").Kind == py.KindTuple {
			affixes = c.Arg("sub").DefinedElements()
		}
		return py.Bool(slices.ContainsFunc(affixes, func(affix py.Value) bool {
			return has(part, affix.AsString()) && ok
		}))
	}}
}

func findMethod(name string, index func(s, sub string) int, mustFind bool) lang.Function {
	return lang.Function{Name: name, Signature: windowSignature, Run: func(c lang.Call) py.Value {
		part, offset, ok := searchWindow(c)
		if at := index(part, c.Arg("sub").AsString()); ok && at >= 0 {
			return py.Int(offset + utf8.RuneCountInString(part[:at]))
		}
		if mustFind {
			panic(py.Errorf("the substring is not there"))
		}
		return py.Int(-1)
	}}
}
