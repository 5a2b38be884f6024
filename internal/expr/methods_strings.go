package expr

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func stringMethods() []function {
	return []function{
		onString("lower", lower),
		onString("upper", upper),
		onString("casefold", casefold),
		onString("capitalize", capitalize),
		onString("title", func(s string) string { return mapRuns(s, isCased, capitalize) }),
		onString("swapcase", swapCase),
		stripMethod("strip", strings.TrimFunc),
		stripMethod("lstrip", strings.TrimLeftFunc),
		stripMethod("rstrip", strings.TrimRightFunc),
		onPair("removeprefix", "s prefix /", func(s, prefix value) value { return str(strings.TrimPrefix(s.str, prefix.string())) }),
		onPair("removesuffix", "s suffix /", func(s, suffix value) value { return str(strings.TrimSuffix(s.str, suffix.string())) }),
		{name: "replace", signature: "s old new / count=-1", run: func(c call) value {
			return str(replace(c.subject().str, c.args[1].string(), c.args[2].string(), c.args[3].int()))
		}},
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
				return integer(strings.Count(part, c.args[1].string()))
			}
			return integer(0)
		}},
		padMethod("center", center),
		padMethod("ljust", func(s string, width int, fill string) string { return s + padding(s, width, fill) }),
		padMethod("rjust", func(s string, width int, fill string) string { return padding(s, width, fill) + s }),
		onPair("zfill", "s width /", func(s, width value) value {
			sign := leading(s.str, "+-", 1)
			return str(sign + padding(s.str, width.int(), "0") + s.str[len(sign):])
		}),
		onPair("expandtabs", "s / tabsize=8", expandTabs),
		{name: "format", signature: "s / * **", run: func(c call) value { return str(braceFormat(c.subject().str, c.rest, c.named)) }},
		onPair("format_map", "s mapping /", func(s, names value) value { return str(braceFormat(s.str, nil, names.entries())) }),
	}
}

func stringPredicates() []function {
	every := func(name string, holds func(rune) bool) function {
		return predicate(name, func(s value) bool { return s.str != "" && strings.TrimLeftFunc(s.str, holds) == "" })
	}
	return []function{
		every("isalnum", isAlphanumeric),
		every("isalpha", unicode.IsLetter),
		every("isdecimal", unicode.IsDigit),
		every("isdigit", func(r rune) bool {
			return unicode.IsDigit(r) || strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉①②③④⑤⑥⑦⑧⑨", r)
		}),
		every("isnumeric", unicode.IsNumber),
		every("isspace", isSpace),
		predicate("isascii", func(s value) bool { return isASCII(s.str) }),
		predicate("isprintable", func(s value) bool { return strings.TrimLeftFunc(s.str, unicode.IsPrint) == "" }),
		predicate("islower", func(s value) bool { return isLower(s.str) }),
		predicate("isupper", func(s value) bool { return isUpper(s.str) }),
		predicate("istitle", func(s value) bool {
			return strings.ContainsFunc(s.str, isCased) && mapRuns(s.str, isCased, capitalize) == s.str
		}),
		predicate("isidentifier", func(s value) bool {
			first, _ := utf8.DecodeRuneInString(s.str)
			return (first == '_' || unicode.IsLetter(first)) && strings.TrimLeftFunc(s.str, isNameRune) == ""
		}),
	}
}

func swapCase(s string) string {
	var b strings.Builder
	for _, r := range s {
		if isUpperRune(r) {
			b.WriteString(lower(string(r)))
		} else {
			b.WriteString(upper(string(r)))
		}
	}
	return b.String()
}

// stripped returns the test for the characters to strip: the given ones, or white space for None.
func stripped(characters value) func(rune) bool {
	if characters.kind == kindNone {
		return isSpace
	}
	sorted := []rune(characters.string())
	slices.Sort(sorted)
	return func(r rune) bool {
		_, found := slices.BinarySearch(sorted, r)
		return found
	}
}

func stripMethod(name string, trim func(string, func(rune) bool) string) function {
	return onPair(name, "s chars=null /", func(s, characters value) value { return str(trim(s.str, stripped(characters))) })
}

func replace(s, old, replacement string, limit int) string {
	count := strings.Count(s, old)
	if limit >= 0 {
		count = min(count, limit)
	}
	checkBytes(len(s) + times(count, len(replacement)-len(old)))
	return strings.Replace(s, old, replacement, count)
}

func separatorOf(v value) string {
	if v.string() == "" {
		panic(errorf("the separator is empty"))
	}
	return v.str
}

func split(c call) value {
	return stringList(splitText(c.subject().string(), c.args[1], c.args[2].int()))
}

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
		words, s = append(words, s[:end]), s[end:]
	}
	return words
}

// splitFromRight splits the mirror image.
func splitFromRight(c call) value {
	separator := c.args[1]
	if separator.kind == kindString {
		separator = reverse(separator)
	}
	pieces := splitText(reverse(c.subject()).str, separator, c.args[2].int())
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
	s, start, end := c.subject(), c.args[2], c.args[3]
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
		affixes := c.args[1:2]
		if c.args[1].kind == kindTuple {
			affixes = c.args[1].items()
		}
		return boolean(slices.ContainsFunc(affixes, func(affix value) bool { return has(part, affix.string()) && ok }))
	}}
}

func findMethod(name string, index func(s, sub string) int, mustFind bool) function {
	return function{name: name, signature: windowSignature, run: func(c call) value {
		part, offset, ok := window(c)
		if at := index(part, c.args[1].string()); ok && at >= 0 {
			return integer(offset + utf8.RuneCountInString(part[:at]))
		}
		if mustFind {
			panic(errorf("the substring is not there"))
		}
		return integer(-1)
	}}
}

// padding returns what s lacks to be width characters long.
func padding(s string, width int, fill string) string {
	return repeat(fill, width-utf8.RuneCountInString(s))
}

func center(s string, width int, fill string) string {
	room := max(0, width-utf8.RuneCountInString(s))
	left := room/2 + room&width&1 // Python's rule for an odd remainder
	return repeat(fill, left) + s + repeat(fill, room-left)
}

func padMethod(name string, pad func(s string, width int, fill string) string) function {
	return function{name: name, signature: `s width fillchar="\u0020" /`, run: func(c call) value {
		if utf8.RuneCountInString(c.args[2].string()) != 1 {
			panic(errorf("the fill must be one character"))
		}
		return str(pad(c.subject().str, c.args[1].int(), c.args[2].str))
	}}
}

func expandTabs(s, tabSize value) value {
	var b buffer
	size, column := tabSize.int(), 0
	for _, r := range s.str {
		switch {
		case r != '\t':
			b.WriteRune(r)
			if column++; r == '\n' || r == '\r' {
				column = 0
			}
		case size > 0:
			b.add(repeat(" ", size-column%size))
			column = 0
		}
	}
	return str(b.String())
}
