package builtin

import (
	"errors"
	"strings"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
	"tf-inventory/internal/expr/pyregex"
)

func regexFilters() []lang.Function {
	return []lang.Function{
		{Name: "regex_replace", Run: regexReplace, Check: checkReplacement,
			Signature: `value pattern="" replacement="" ignorecase=false multiline=false count=0 mandatory_count=0`},
		{Name: "regex_search", Signature: "value regex * **", Run: regexSearch, Check: checkPattern},
		{
			Name:      "regex_findall",
			Signature: "value regex multiline=false ignorecase=false",
			Run:       regexFindAll,
			Check:     checkPattern,
		},
		{Name: "regex_escape", Signature: `string re_type="python"`, Run: regexEscape},
	}
}

func regexTests() []lang.Function {
	const signature = `value pattern="" ignorecase=false multiline=false`
	return []lang.Function{
		{Name: "match", Signature: signature, Check: checkPattern, Run: func(c lang.Call) py.Value {
			return matches(c, pyregex.Match)
		}},
		{Name: "search", Signature: signature, Check: checkPattern, Run: func(c lang.Call) py.Value {
			return matches(c, pyregex.Search)
		}},
		{Name: "regex", Signature: signature + ` match_type="search"`, Check: checkPattern, Run: regexTest},
	}
}

func regexTest(c lang.Call) py.Value {
	anchors := py.Meanings[pyregex.Anchor]{
		{"search", pyregex.Search}, {"match", pyregex.Match}, {"fullmatch", pyregex.FullMatch},
	}
	return matches(c, anchors.Choose(c.Arg("match_type"), "match_type"))
}

func checkPattern(args lang.ConstantArguments) { constantPattern(args) }

func constantPattern(args lang.ConstantArguments) *pyregex.Regexp {
	source, ok := args.StringAt(1)
	if !ok {
		return nil
	}
	compiled, err := pyregex.Pattern{Source: source}.Compile()
	if err != nil {
		panic(lang.SyntaxErrorf(args.Offset, "bad regular expression: %v", err))
	}
	return compiled
}

func checkReplacement(args lang.ConstantArguments) {
	compiled := constantPattern(args)
	if template, ok := args.StringAt(2); ok && compiled != nil {
		if _, err := compiled.Replacement(template); err != nil {
			panic(lang.SyntaxErrorf(args.Offset, "bad replacement: %v", err))
		}
	}
}

func compilePattern(source, ignoreCase, multiline py.Value, anchor pyregex.Anchor) *pyregex.Regexp {
	compiled, err := pyregex.Pattern{
		Source: source.AsString(), IgnoreCase: ignoreCase.IsTruthy(), Multiline: multiline.IsTruthy(), Anchor: anchor,
	}.Compile()
	if err != nil {
		panic(py.Errorf("bad regular expression: %v", err))
	}
	return compiled
}

func eachMatch(c lang.Call, pattern *pyregex.Regexp, text []rune, visit func(pyregex.Found) bool) {
	err := pattern.Each(text, &c.RegexTime, visit)
	if errors.Is(err, pyregex.ErrTimeout) {
		panic(py.LimitError("regular expressions take longer than the limit of %v", pyregex.Timeout))
	}
	if err != nil {
		panic(py.Errorf("bad regular expression: %v", err))
	}
}

func firstMatch(c lang.Call, pattern *pyregex.Regexp) (first pyregex.Found, ok bool) {
	eachMatch(c, pattern, []rune(c.Subject().Text()), func(found pyregex.Found) bool {
		first, ok = found, true
		return false
	})
	return first, ok
}

func matches(c lang.Call, anchor pyregex.Anchor) py.Value {
	_, ok := firstMatch(c, compilePattern(c.Arg("pattern"), c.Arg("ignorecase"), c.Arg("multiline"), anchor))
	return py.Bool(ok)
}

func parseReplacement(pattern *pyregex.Regexp, template py.Value) []pyregex.Piece {
	pieces, err := pattern.Replacement(template.AsString())
	if err != nil {
		panic(py.Errorf("bad replacement: %v", err))
	}
	return pieces
}

func regexReplace(c lang.Call) py.Value {
	pattern := compilePattern(c.Arg("pattern"), c.Arg("ignorecase"), c.Arg("multiline"), pyregex.Search)
	pieces := parseReplacement(pattern, c.Arg("replacement"))
	text := []rune(c.Subject().Text())
	limit := c.Arg("count").AsInt()
	var b py.Buffer
	copied, count := 0, 0
	eachMatch(c, pattern, text, func(found pyregex.Found) bool {
		if limit < 0 {
			return false
		}
		b.Add(string(text[copied:found.Start]))
		for _, piece := range pieces {
			if piece.Group >= 0 {
				piece.Text, _ = found.Group(piece.Group)
			}
			b.Add(piece.Text)
		}
		copied = found.End
		count++
		return count != limit
	})
	if wanted := c.Arg("mandatory_count"); wanted.IsTruthy() && !py.Equal(wanted, py.Int(count)) {
		panic(py.Errorf("the number of matches is not mandatory_count"))
	}
	b.Add(string(text[copied:]))
	return py.Str(b.String())
}

func regexSearch(c lang.Call) py.Value {
	ignoreCase, _ := c.Option("ignorecase")
	multiline, _ := c.Option("multiline")
	pattern := compilePattern(c.Arg("regex"), ignoreCase, multiline, pyregex.Search)
	for _, reference := range c.Rest {
		if !strings.HasPrefix(reference.AsString(), `\`) {
			panic(py.Errorf(`name a group as '\\1' or '\\g<name>'`))
		}
	}
	found, ok := firstMatch(c, pattern)
	group := func(number int) py.Value {
		if text, ok := found.Group(number); ok {
			return py.Str(text)
		}
		return py.None
	}
	switch {
	case !ok:
		return py.None
	case len(c.Rest) == 0:
		return group(0)
	}
	return py.List(py.Each(c.Rest, func(reference py.Value) py.Value {
		if reference.Str == `\0` {
			return group(0)
		}
		number := parseReplacement(pattern, reference)[0].Group
		if number < 0 {
			panic(py.Errorf(`name a group as '\\1' or '\\g<name>'`))
		}
		return group(number)
	}))
}

func regexFindAll(c lang.Call) py.Value {
	pattern := compilePattern(c.Arg("regex"), c.Arg("ignorecase"), c.Arg("multiline"), pyregex.Search)
	var all []py.Value
	eachMatch(c, pattern, []rune(c.Subject().Text()), func(found pyregex.Found) bool {
		var groups []py.Value
		for number := min(1, pattern.Groups); number <= pattern.Groups; number++ {
			text, _ := found.Group(number)
			c.Spend(py.ItemCost + len(text))
			groups = append(groups, py.Str(text))
		}
		if len(groups) > 1 {
			groups = []py.Value{py.Tuple(groups...)}
		}
		all = py.Append(all, groups...)
		return true
	})
	return py.List(all)
}

func regexEscape(c lang.Call) py.Value {
	specials := py.Meanings[string]{{"python", "()[]{}?*+-|^$\\.&~# \t\n\r\v\f"}, {"posix_basic", `[].^$*\`}}
	special := specials.Choose(c.Arg("re_type"), "re_type")
	var b py.Buffer
	for _, r := range c.Subject().Text() {
		if strings.ContainsRune(special, r) {
			b.Add(`\`)
		}
		b.WriteRune(r)
	}
	return py.Str(b.String())
}
