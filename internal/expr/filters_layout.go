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
			signature: `text style="plain" decoration=null beginning=null end=null
				prefix=null postfix=null prefix_count=1 postfix_count=1 newline="\n"`},
	}
}

func indent(c call) value {
	margin := c.arg("width").str
	if c.arg("width").kind != kindString {
		margin = repeat(" ", c.arg("width").int())
	}
	var b buffer
	for i, line := range splitLines(c.subject().string()+"\n", false) {
		if i > 0 {
			b.add("\n")
		}
		if i == 0 && c.arg("first").truth() || i > 0 && (line != "" || c.arg("blank").truth()) {
			b.add(margin)
		}
		b.add(line)
	}
	return str(b.String())
}

func truncateText(c call) value {
	length, ending, leeway := c.arg("length").int(), c.arg("end"), c.arg("leeway").intOr(5)
	if length < ending.length() || leeway < 0 {
		panic(errorf("the length is shorter than the ending, or the leeway is negative"))
	}
	if c.subject().length() <= length+leeway {
		return c.subject()
	}
	kept := string([]rune(c.subject().string())[:length-ending.length()])
	if at := strings.LastIndexByte(kept, ' '); at >= 0 && !c.arg("killwords").truth() {
		kept = kept[:at]
	}
	return str(kept + ending.string())
}

func wordwrap(c call) value {
	width, newline := c.arg("width").int(), "\n"
	if c.arg("wrapstring").kind != kindNone {
		newline = c.arg("wrapstring").string()
	}
	return str(join(each(splitLines(c.subject().string(), false), func(paragraph string) string {
		if width <= 0 {
			panic(errorf("the width must be positive"))
		}
		hyphens := c.arg("break_on_hyphens").truth()
		return join(wrap(wrapChunks(c, paragraph, hyphens), width, c.arg("break_long_words").truth(), hyphens), newline)
	}), newline))
}

// wrapChunks cuts a paragraph wherever a line may end:
// around spaces and dashes, and after the hyphen of a compound word.
func wrapChunks(c call, paragraph string, atHyphens bool) [][]rune {
	breaks := `(?<=[ \t])(?![ \t])|(?<![ \t])(?=[ \t])`
	if atHyphens {
		// L stands for a letter, and P for what can end a word.
		classes := strings.NewReplacer("L", `[^\d\W]`, "P", `[\w!"'&.,?]`)
		breaks += classes.Replace(`|(?<=L-?L-)(?=L-?L)|(?<=P)(?=--+\w)|(?<=P--+)(?=\w)`)
	}
	var chunks [][]rune
	text, start := []rune(paragraph), 0
	eachMatch(c, compilePattern(str(breaks+`|\Z`), none, none, pyregex.Search), text, func(found pyregex.Found) bool {
		if found.Start > start {
			chunks = append(chunks, text[start:found.Start])
			start = found.Start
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
			line = append(line, chunks[0])
			room -= len(chunks[0])
			chunks = chunks[1:]
		}
		switch {
		case len(chunks) == 0 || len(chunks[0]) <= width:
			// The next chunk, if there is one, fits on a line of its own.
		case breakLongWords && room > 0:
			head := string(chunks[0][:room])
			if at := strings.LastIndexByte(head, '-'); atHyphens && at > 0 && strings.Trim(head[:at], "-") != "" {
				room = utf8.RuneCountInString(head[:at+1])
			}
			line = append(line, chunks[0][:room])
			chunks[0] = chunks[0][room:]
		case len(line) == 0:
			line = append(line, chunks[0])
			chunks = chunks[1:]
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

// commentStyle has what starts each line of a comment, and the lines before and after it.
type commentStyle struct{ decoration, beginning, end string }

func comment(c call) value {
	styles := Meanings[commentStyle]{
		{"plain", commentStyle{decoration: "# "}},
		{"erlang", commentStyle{decoration: "% "}},
		{"c", commentStyle{decoration: "// "}},
		{"cblock", commentStyle{decoration: " * ", beginning: "/*", end: " */"}},
		{"xml", commentStyle{decoration: " - ", beginning: "<!--", end: "-->"}},
	}
	style := styles.Choose(c.arg("style"), "style")
	option := func(name, fallback string) string {
		if c.arg(name).kind == kindNone {
			return fallback
		}
		return c.arg(name).text()
	}
	decoration := option("decoration", style.decoration)
	beginning, end := option("beginning", style.beginning), option("end", style.end)
	newline := c.arg("newline").string()
	bare := strings.TrimRightFunc(decoration, isSpace)
	prefix, postfix := option("prefix", bare), option("postfix", bare)

	var b buffer
	if beginning != "" {
		b.add(beginning, newline)
	}
	if prefix != "" && prefix != newline {
		prefix += newline
	}
	b.add(repeat(prefix, c.arg("prefix_count").int()))
	body := decoration + replace(c.subject().string(), newline, newline+decoration, -1)
	b.add(replace(body, decoration+newline, bare+newline, -1), repeat(newline+postfix, c.arg("postfix_count").int()))
	if end != "" {
		b.add(newline, end)
	}
	return str(b.String())
}
