package builtin

import (
	"slices"
	"strings"
	"unicode/utf8"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
	"tf-inventory/internal/expr/pyregex"
)

func layoutFilters() []lang.Function {
	return []lang.Function{
		lang.OnPair("center", "value width=80", func(v, width py.Value) py.Value {
			return py.Str(py.Center(v.Text(), width.AsInt(), " "))
		}),
		{Name: "indent", Signature: "s width=4 first=false blank=false", Run: indent},
		{Name: "truncate", Signature: `s length=255 killwords=false end="..." leeway=null`, Run: truncateText},
		{
			Name:      "wordwrap",
			Signature: "s width=79 break_long_words=true wrapstring=null break_on_hyphens=true",
			Run:       wordwrap,
		},
		{Name: "comment", Run: comment,
			Signature: `text style="plain" decoration=null beginning=null end=null
				prefix=null postfix=null prefix_count=1 postfix_count=1 newline="\n"`},
	}
}

func indent(c lang.Call) py.Value {
	margin := c.Arg("width").Str
	if c.Arg("width").Kind != py.KindString {
		margin = py.Repeat(" ", c.Arg("width").AsInt())
	}
	var b py.Buffer
	for i, line := range py.SplitLines(c.Subject().AsString()+"\n", false) {
		if i > 0 {
			b.Add("\n")
		}
		if i == 0 && c.Arg("first").IsTruthy() || i > 0 && (line != "" || c.Arg("blank").IsTruthy()) {
			b.Add(margin)
		}
		b.Add(line)
	}
	return py.Str(b.String())
}

func truncateText(c lang.Call) py.Value {
	length, ending, leeway := c.Arg("length").AsInt(), c.Arg("end"), c.Arg("leeway").AsIntOr(5)
	if length < ending.Length() || leeway < 0 {
		panic(py.Errorf("the length is shorter than the ending, or the leeway is negative"))
	}
	if c.Subject().Length() <= length+leeway {
		return c.Subject()
	}
	kept := string([]rune(c.Subject().AsString())[:length-ending.Length()])
	if at := strings.LastIndexByte(kept, ' '); at >= 0 && !c.Arg("killwords").IsTruthy() {
		kept = kept[:at]
	}
	return py.Str(kept + ending.AsString())
}

func wordwrap(c lang.Call) py.Value {
	width, newline := c.Arg("width").AsInt(), "\n"
	if c.Arg("wrapstring").Kind != py.KindNone {
		newline = c.Arg("wrapstring").AsString()
	}
	return py.Str(py.Join(py.Each(py.SplitLines(c.Subject().AsString(), false), func(paragraph string) string {
		if width <= 0 {
			panic(py.Errorf("the width must be positive"))
		}
		hyphens := c.Arg("break_on_hyphens").IsTruthy()
		lines := wrap(wrapChunks(c, paragraph, hyphens), width, c.Arg("break_long_words").IsTruthy(), hyphens)
		return py.Join(lines, newline)
	}), newline))
}

// wrapChunks cuts a paragraph wherever a line may end:
// around spaces and dashes, and after the hyphen of a compound word.
func wrapChunks(c lang.Call, paragraph string, atHyphens bool) [][]rune {
	breaks := `(?<=[ \t])(?![ \t])|(?<![ \t])(?=[ \t])`
	if atHyphens {
		// L stands for a letter, and P for what can end a word.
		classes := strings.NewReplacer("L", `[^\d\W]`, "P", `[\w!"'&.,?]`)
		breaks += classes.Replace(`|(?<=L-?L-)(?=L-?L)|(?<=P)(?=--+\w)|(?<=P--+)(?=\w)`)
	}
	var chunks [][]rune
	text, start := []rune(paragraph), 0
	pattern := compilePattern(py.Str(breaks+`|\Z`), py.None, py.None, pyregex.Search)
	eachMatch(c, pattern, text, func(found pyregex.Found) bool {
		if found.Start > start {
			chunks = append(chunks, text[start:found.Start])
			start = found.Start
		}
		return true
	})
	return chunks
}

func wrap(chunks [][]rune, width int, breakLongWords, atHyphens bool) []string {
	isBlank := func(chunk []rune) bool {
		return !slices.ContainsFunc(chunk, func(r rune) bool { return !py.IsSpace(r) })
	}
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
			py.CheckItems(len(lines))
			lines = append(lines, string(slices.Concat(line...)))
		}
	}
	return lines
}

// commentStyle has what starts each line of a comment, and the lines before and after it.
type commentStyle struct{ decoration, beginning, end string }

func comment(c lang.Call) py.Value {
	styles := py.Meanings[commentStyle]{
		{"plain", commentStyle{decoration: "# "}},
		{"erlang", commentStyle{decoration: "% "}},
		{"c", commentStyle{decoration: "// "}},
		{"cblock", commentStyle{decoration: " * ", beginning: "/*", end: " */"}},
		{"xml", commentStyle{decoration: " - ", beginning: "<!--", end: "-->"}},
	}
	style := styles.Choose(c.Arg("style"), "style")
	option := func(name, fallback string) string {
		if c.Arg(name).Kind == py.KindNone {
			return fallback
		}
		return c.Arg(name).Text()
	}
	decoration := option("decoration", style.decoration)
	beginning, end := option("beginning", style.beginning), option("end", style.end)
	newline := c.Arg("newline").AsString()
	bare := strings.TrimRightFunc(decoration, py.IsSpace)
	prefix, postfix := option("prefix", bare), option("postfix", bare)

	var b py.Buffer
	if beginning != "" {
		b.Add(beginning, newline)
	}
	if prefix != "" && prefix != newline {
		prefix += newline
	}
	b.Add(py.Repeat(prefix, c.Arg("prefix_count").AsInt()))
	body := decoration + py.Replace(c.Subject().AsString(), newline, newline+decoration, -1)
	b.Add(py.Replace(body, decoration+newline, bare+newline, -1))
	b.Add(py.Repeat(newline+postfix, c.Arg("postfix_count").AsInt()))
	if end != "" {
		b.Add(newline, end)
	}
	return py.Str(b.String())
}
