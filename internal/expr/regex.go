package expr

import (
	"errors"
	"strings"

	"tf-inventory/internal/expr/pyregex"
)

func regexFilters() []function {
	return []function{
		{name: "regex_replace", run: regexReplace, check: checkReplacement,
			signature: `value pattern="" replacement="" ignorecase=false multiline=false count=0 mandatory_count=0`},
		{name: "regex_search", signature: "value regex * **", run: regexSearch, check: checkPattern},
		{name: "regex_findall", signature: "value regex multiline=false ignorecase=false", run: regexFindAll, check: checkPattern},
		{name: "regex_escape", signature: `string re_type="python"`, run: regexEscape},
	}
}

func regexTests() []function {
	const signature = `value pattern="" ignorecase=false multiline=false`
	return []function{
		{name: "match", signature: signature, check: checkPattern, run: func(c call) value { return matches(c, pyregex.Match) }},
		{name: "search", signature: signature, check: checkPattern, run: func(c call) value { return matches(c, pyregex.Search) }},
		{name: "regex", signature: signature + ` match_type="search"`, check: checkPattern, run: func(c call) value {
			return matches(c, pyregex.Anchor(choice(c.arg("match_type"), "match_type", "search", "match", "fullmatch")))
		}},
	}
}

func checkPattern(args constantArguments) { constantPattern(args) }

func constantPattern(args constantArguments) *pyregex.Regexp {
	source, ok := args.string(1)
	if !ok {
		return nil
	}
	compiled, err := pyregex.Pattern{Source: source}.Compile()
	if err != nil {
		panic(syntaxErrorf(args.offset, "bad regular expression: %v", err))
	}
	return compiled
}

func checkReplacement(args constantArguments) {
	compiled := constantPattern(args)
	if template, ok := args.string(2); ok && compiled != nil {
		if _, err := compiled.Replacement(template); err != nil {
			panic(syntaxErrorf(args.offset, "bad replacement: %v", err))
		}
	}
}

func compilePattern(source, ignoreCase, multiline value, anchor pyregex.Anchor) *pyregex.Regexp {
	compiled, err := pyregex.Pattern{
		Source: source.string(), IgnoreCase: ignoreCase.truth(), Multiline: multiline.truth(), Anchor: anchor,
	}.Compile()
	if err != nil {
		panic(errorf("bad regular expression: %v", err))
	}
	return compiled
}

func eachMatch(c call, pattern *pyregex.Regexp, text []rune, visit func(pyregex.Found) bool) {
	err := pattern.Each(text, &c.regexTime, visit)
	if errors.Is(err, pyregex.ErrTimeout) {
		panic(limitError("regular expressions take longer than the limit of %v", pyregex.Timeout))
	}
	if err != nil {
		panic(errorf("bad regular expression: %v", err))
	}
}

func firstMatch(c call, pattern *pyregex.Regexp) (first pyregex.Found, ok bool) {
	eachMatch(c, pattern, []rune(c.subject().text()), func(found pyregex.Found) bool {
		first, ok = found, true
		return false
	})
	return first, ok
}

func matches(c call, anchor pyregex.Anchor) value {
	_, ok := firstMatch(c, compilePattern(c.arg("pattern"), c.arg("ignorecase"), c.arg("multiline"), anchor))
	return boolean(ok)
}

func parseReplacement(pattern *pyregex.Regexp, template value) []pyregex.Piece {
	pieces, err := pattern.Replacement(template.string())
	if err != nil {
		panic(errorf("bad replacement: %v", err))
	}
	return pieces
}

func regexReplace(c call) value {
	pattern := compilePattern(c.arg("pattern"), c.arg("ignorecase"), c.arg("multiline"), pyregex.Search)
	pieces := parseReplacement(pattern, c.arg("replacement"))
	text := []rune(c.subject().text())
	limit := c.arg("count").int()
	var b buffer
	copied, count := 0, 0
	eachMatch(c, pattern, text, func(found pyregex.Found) bool {
		if limit < 0 {
			return false
		}
		b.add(string(text[copied:found.Start]))
		for _, piece := range pieces {
			if piece.Group >= 0 {
				piece.Text, _ = found.Group(piece.Group)
			}
			b.add(piece.Text)
		}
		copied = found.End
		count++
		return count != limit
	})
	if wanted := c.arg("mandatory_count"); wanted.truth() && !equal(wanted, integer(count)) {
		panic(errorf("the number of matches is not mandatory_count"))
	}
	b.add(string(text[copied:]))
	return str(b.String())
}

func regexSearch(c call) value {
	ignoreCase, _ := c.option("ignorecase")
	multiline, _ := c.option("multiline")
	pattern := compilePattern(c.arg("regex"), ignoreCase, multiline, pyregex.Search)
	for _, reference := range c.rest {
		if !strings.HasPrefix(reference.string(), `\`) {
			panic(errorf(`name a group as '\\1' or '\\g<name>'`))
		}
	}
	found, ok := firstMatch(c, pattern)
	group := func(number int) value {
		if text, ok := found.Group(number); ok {
			return str(text)
		}
		return none
	}
	switch {
	case !ok:
		return none
	case len(c.rest) == 0:
		return group(0)
	}
	return list(each(c.rest, func(reference value) value {
		if reference.str == `\0` {
			return group(0)
		}
		number := parseReplacement(pattern, reference)[0].Group
		if number < 0 {
			panic(errorf(`name a group as '\\1' or '\\g<name>'`))
		}
		return group(number)
	}))
}

func regexFindAll(c call) value {
	pattern := compilePattern(c.arg("regex"), c.arg("ignorecase"), c.arg("multiline"), pyregex.Search)
	var all []value
	eachMatch(c, pattern, []rune(c.subject().text()), func(found pyregex.Found) bool {
		var groups []value
		for number := min(1, pattern.Groups); number <= pattern.Groups; number++ {
			text, _ := found.Group(number)
			c.spend(itemCost + len(text))
			groups = append(groups, str(text))
		}
		if len(groups) > 1 {
			groups = []value{tuple(groups...)}
		}
		all = push(all, groups...)
		return true
	})
	return list(all)
}

func regexEscape(c call) value {
	specials := Meanings[string]{{"python", "()[]{}?*+-|^$\\.&~# \t\n\r\v\f"}, {"posix_basic", `[].^$*\`}}
	special := specials.Choose(c.arg("re_type"), "re_type")
	var b buffer
	for _, r := range c.subject().text() {
		if strings.ContainsRune(special, r) {
			b.add(`\`)
		}
		b.WriteRune(r)
	}
	return str(b.String())
}
