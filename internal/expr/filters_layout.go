package expr

import (
	"slices"
	"strings"
	"unicode/utf8"

	"tf-inventory/internal/expr/pyregex"
)

func layoutFilters() []function {
	return []function{
		onPair("center", "value width=80", func(v, width value) value { return str(center(v.text(), width.int(), " ")) }),
		{name: "indent", signature: "s width=4 first=false blank=false", run: indent},
		{name: "truncate", signature: `s length=255 killwords=false end="..." leeway=null`, run: truncateText},
		{name: "wordwrap", signature: "s width=79 break_long_words=true wrapstring=null break_on_hyphens=true", run: wordwrap},
		{name: "comment", run: comment,
			signature: `text style="plain" decoration=null beginning=null end=null prefix=null postfix=null prefix_count=1 postfix_count=1 newline="\n"`},
	}
}

func indent(c call) value {
	margin := c.args[1].str
	if c.args[1].kind != kindString {
		margin = repeat(" ", c.args[1].int())
	}
	var b buffer
	for i, line := range splitLines(c.subject().string()+"\n", false) {
		if i > 0 {
			b.add("\n")
		}
		if i == 0 && c.args[2].truth() || i > 0 && (line != "" || c.args[3].truth()) {
			b.add(margin)
		}
		b.add(line)
	}
	return str(b.String())
}

func truncateText(c call) value {
	length, ending, leeway := c.args[1].int(), c.args[3], c.args[4].intOr(5)
	if length < ending.length() || leeway < 0 {
		panic(errorf("the length is shorter than the ending, or the leeway is negative"))
	}
	if c.subject().length() <= length+leeway {
		return c.subject()
	}
	kept := string([]rune(c.subject().string())[:length-ending.length()])
	if at := strings.LastIndexByte(kept, ' '); at >= 0 && !c.args[2].truth() {
		kept = kept[:at]
	}
	return str(kept + ending.string())
}

func wordwrap(c call) value {
	width, newline := c.args[1].int(), "\n"
	if c.args[3].kind != kindNone {
		newline = c.args[3].string()
	}
	return str(join(each(splitLines(c.subject().string(), false), func(paragraph string) string {
		if width <= 0 {
			panic(errorf("the width must be positive"))
		}
		hyphens := c.args[4].truth()
		return join(wrap(c.wrapChunks(paragraph, hyphens), width, c.args[2].truth(), hyphens), newline)
	}), newline))
}

// wrapChunks cuts a paragraph wherever a line may end: around spaces and dashes, and after the hyphen of a compound word.
func (c call) wrapChunks(paragraph string, atHyphens bool) [][]rune {
	breaks := `(?<=[ \t])(?![ \t])|(?<![ \t])(?=[ \t])`
	if atHyphens {
		breaks += strings.NewReplacer("L", `[^\d\W]`, "P", `[\w!"'&.,?]`).Replace(`|(?<=L-?L-)(?=L-?L)|(?<=P)(?=--+\w)|(?<=P--+)(?=\w)`)
	}
	var chunks [][]rune
	text, start := []rune(paragraph), 0
	c.eachMatch(compilePattern(str(breaks+`|\Z`), none, none, pyregex.Search), text, func(found pyregex.Found) bool {
		if found.Start > start {
			chunks, start = append(chunks, text[start:found.Start]), found.Start
		}
		return true
	})
	return chunks
}

func wrap(chunks [][]rune, width int, breakLongWords, atHyphens bool) []string {
	isBlank := func(chunk []rune) bool { return !slices.ContainsFunc(chunk, func(r rune) bool { return !isSpace(r) }) }
	var lines []string
	for len(chunks) > 0 {
		if len(lines) > 0 && isBlank(chunks[0]) {
			chunks = chunks[1:]
		}
		var line [][]rune
		room := width
		for len(chunks) > 0 && len(chunks[0]) <= room {
			line, room, chunks = append(line, chunks[0]), room-len(chunks[0]), chunks[1:]
		}
		switch {
		case len(chunks) == 0 || len(chunks[0]) <= width:
		case breakLongWords && room > 0:
			head := string(chunks[0][:room])
			if at := strings.LastIndexByte(head, '-'); atHyphens && at > 0 && strings.Trim(head[:at], "-") != "" {
				room = utf8.RuneCountInString(head[:at+1])
			}
			line, chunks[0] = append(line, chunks[0][:room]), chunks[0][room:]
		case len(line) == 0:
			line, chunks = append(line, chunks[0]), chunks[1:]
		}
		if len(line) > 0 && isBlank(line[len(line)-1]) {
			line = line[:len(line)-1]
		}
		if len(line) > 0 {
			checkItems(len(lines))
			lines = append(lines, string(slices.Concat(line...)))
		}
	}
	return lines
}

func comment(c call) value {
	style := [...][3]string{{"# "}, {"% "}, {"// "}, {" * ", "/*", " */"}, {" - ", "<!--", "-->"}}[choice(c.args[1], "style",
		"plain", "erlang", "c", "cblock", "xml")]
	option := func(position int, fallback string) string {
		if c.args[position].kind == kindNone {
			return fallback
		}
		return c.args[position].text()
	}
	decoration, beginning, end, newline := option(2, style[0]), option(3, style[1]), option(4, style[2]), c.args[9].string()
	bare := strings.TrimRightFunc(decoration, isSpace)
	prefix, postfix := option(5, bare), option(6, bare)

	var b buffer
	if beginning != "" {
		b.add(beginning, newline)
	}
	if prefix != "" && prefix != newline {
		prefix += newline
	}
	b.add(repeat(prefix, c.args[7].int()))
	body := decoration + replace(c.subject().string(), newline, newline+decoration, -1)
	b.add(replace(body, decoration+newline, bare+newline, -1), repeat(newline+postfix, c.args[8].int()))
	if end != "" {
		b.add(newline, end)
	}
	return str(b.String())
}
