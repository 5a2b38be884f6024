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
			return str(replace(c.subject().str, c.arg("old").string(), c.arg("new").string(), c.arg("count").int()))
		}},
		padMethod("center", center),
		padMethod("ljust", func(s string, width int, fill string) string { return s + padding(s, width, fill) }),
		padMethod("rjust", func(s string, width int, fill string) string { return padding(s, width, fill) + s }),
		onPair("zfill", "s width /", func(s, width value) value {
			sign := leading(s.str, "+-", 1)
			return str(sign + padding(s.str, width.int(), "0") + s.str[len(sign):])
		}),
		onPair("translate", "s table /", translate),
		{name: "maketrans", signature: `s from to deleted="" /`, run: makeTranslation},
		{name: "encode", signature: "s * **", run: func(call) value { panic(errorf("rules have no bytes; filters take the string itself")) }},
		onPair("expandtabs", "s / tabsize=8", expandTabs),
		{name: "format", signature: "s / * **", run: func(c call) value { return str(braceFormat(c.subject().str, c.rest, c.named, c.attribute)) }},
		{name: "format_map", signature: "s mapping /", run: func(c call) value {
			return str(braceFormat(c.subject().str, nil, c.arg("mapping").entries(), c.attribute))
		}},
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

// replace is Python's str.replace, within the size limit. A negative limit replaces all.
func replace(s, old, replacement string, limit int) string {
	count := strings.Count(s, old)
	if limit >= 0 {
		count = min(count, limit)
	}
	checkBytes(len(s) + times(count, len(replacement)-len(old)))
	return strings.Replace(s, old, replacement, count)
}

// padding returns what s lacks to be width characters long.
func padding(s string, width int, fill string) string {
	return repeat(fill, width-utf8.RuneCountInString(s))
}

// center is Python's str.center.
func center(s string, width int, fill string) string {
	room := max(0, width-utf8.RuneCountInString(s))
	left := room/2 + room&width&1 // Python's rule for an odd remainder
	return repeat(fill, left) + s + repeat(fill, room-left)
}

func padMethod(name string, pad func(s string, width int, fill string) string) function {
	return function{name: name, signature: `s width fillchar="\u0020" /`, run: func(c call) value {
		if utf8.RuneCountInString(c.arg("fillchar").string()) != 1 {
			panic(errorf("the fill must be one character"))
		}
		return str(pad(c.subject().str, c.arg("width").int(), c.arg("fillchar").str))
	}}
}

func expandTabs(s, tabSize value) value {
	var b buffer
	size, column := tabSize.int(), 0
	for _, r := range s.str {
		switch {
		case r != '\t':
			b.WriteRune(r)
			column++
			if r == '\n' || r == '\r' {
				column = 0
			}
		case size > 0:
			b.add(repeat(" ", size-column%size))
			column = 0
		}
	}
	return str(b.String())
}

func translate(s, table value) value {
	var b buffer
	entries := table.entries()
	for _, r := range s.str {
		switch replacement, ok := entries.get(integer(int(r))); {
		case !ok:
			b.WriteRune(r)
		case replacement.kind == kindString:
			b.add(replacement.str)
		case replacement.kind != kindNone:
			b.add(character(replacement))
		}
	}
	return str(b.String())
}

func makeTranslation(c call) value {
	from, to, table := []rune(c.arg("from").string()), []rune(c.arg("to").string()), &collection{}
	if len(from) != len(to) {
		panic(errorf("needs two strings of the same length"))
	}
	for i, r := range from {
		table.set(integer(int(r)), integer(int(to[i])))
	}
	for _, r := range c.arg("deleted").string() {
		table.set(integer(int(r)), none)
	}
	return table.seal(kindMap)
}
