package expr

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// searchMethods lists the string methods that look for a substring.
func searchMethods() []function {
	return []function{
		{name: "split", signature: "s / sep=null maxsplit=-1", run: split},
		{name: "rsplit", signature: "s / sep=null maxsplit=-1", run: splitFromRight},
		onPair("splitlines", "s / keepends=false", func(s, keep value) value { return stringList(splitLines(s.str, keep.truth())) }),
		partitionMethod("partition", false),
		partitionMethod("rpartition", true),
		onPair("join", "s iterable /", func(s, items value) value { return str(join(each(items.items(), value.string), s.str)) }),
		affixMethod("startswith", strings.HasPrefix),
		affixMethod("endswith", strings.HasSuffix),
		findMethod("find", strings.Index, false),
		findMethod("rfind", strings.LastIndex, false),
		findMethod("index", strings.Index, true),
		findMethod("rindex", strings.LastIndex, true),
		{name: "count", signature: windowSignature, run: func(c call) value {
			if part, _, ok := window(c); ok {
				return integer(strings.Count(part, c.arg("sub").string()))
			}
			return integer(0)
		}},
	}
}

func separatorOf(v value) string {
	if v.string() == "" {
		panic(errorf("the separator is empty"))
	}
	return v.str
}

// split is both the method and the filter of that name.
func split(c call) value {
	return stringList(splitText(c.subject().string(), c.arg("sep"), c.arg("maxsplit").int()))
}

// splitText is Python's str.split. A separator of None splits at white space.
func splitText(s string, separator value, cuts int) []string {
	if cuts < 0 || cuts > maxItems {
		cuts = maxItems
	}
	if separator.kind != kindNone {
		return strings.SplitN(s, separator.str, min(cuts, strings.Count(s, separatorOf(separator)))+1)
	}
	var words []string
	for s = strings.TrimLeftFunc(s, isSpace); s != ""; s = strings.TrimLeftFunc(s, isSpace) {
		end := strings.IndexFunc(s, isSpace)
		if end < 0 || len(words) == cuts {
			end = len(s)
		}
		words = append(words, s[:end])
		s = s[end:]
	}
	return words
}

// splitFromRight splits the mirror image.
func splitFromRight(c call) value {
	separator := c.arg("sep")
	if separator.kind == kindString {
		separator = reverse(separator)
	}
	pieces := splitText(reverse(c.subject()).str, separator, c.arg("maxsplit").int())
	return reverse(list(each(pieces, func(piece string) value { return reverse(str(piece)) })))
}

func partitionMethod(name string, fromRight bool) function {
	return onPair(name, "s sep /", func(s, separator value) value {
		at := strings.Index(s.str, separatorOf(separator))
		switch {
		case at < 0 && fromRight:
			return tuple(str(""), str(""), s)
		case at < 0:
			return tuple(s, str(""), str(""))
		case fromRight:
			at = strings.LastIndex(s.str, separator.str)
		}
		return tuple(str(s.str[:at]), separator, str(s.str[at+len(separator.str):]))
	})
}

const windowSignature = "s sub start=null end=null /"

// window returns the part of the subject between the start and end arguments, and its offset in characters.
// It is not ok if the start lies past the end, where not even "" is found.
func window(c call) (part string, offset int, ok bool) {
	s, start, end := c.subject(), c.arg("start"), c.arg("end")
	if start.kind == kindNone && end.kind == kindNone {
		return s.str, 0, true
	}
	length := s.length()
	offset, _ = span(length, start, none, 1)
	_, stop := span(length, none, end, 1)
	return slice(s, start, end, none).str, offset, offset <= stop && start.intOr(0) <= length
}

func affixMethod(name string, has func(s, affix string) bool) function {
	return function{name: name, signature: windowSignature, run: func(c call) value {
		part, _, ok := window(c)
		affixes := []value{c.arg("sub")}
		if c.arg("sub").kind == kindTuple {
			affixes = c.arg("sub").items()
		}
		return boolean(slices.ContainsFunc(affixes, func(affix value) bool { return has(part, affix.string()) && ok }))
	}}
}

func findMethod(name string, index func(s, sub string) int, mustFind bool) function {
	return function{name: name, signature: windowSignature, run: func(c call) value {
		part, offset, ok := window(c)
		if at := index(part, c.arg("sub").string()); ok && at >= 0 {
			return integer(offset + utf8.RuneCountInString(part[:at]))
		}
		if mustFind {
			panic(errorf("the substring is not there"))
		}
		return integer(-1)
	}}
}
