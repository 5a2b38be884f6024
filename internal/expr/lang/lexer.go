package lang

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tf-inventory/internal/expr/py"
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota // of the source, or the }} or %} of a template
	tokenName
	tokenLiteral
	tokenOperator
)

type token struct {
	kind  tokenKind
	text  string
	start int
	value py.Value // of a literal
}

func (t token) describe() string {
	if t.text == "" {
		return "the end of the expression"
	}
	if t.kind == tokenLiteral {
		return t.value.Describe()
	}
	return `"` + t.text + `"`
}

type lexer struct {
	source string
	offset int
	// closer is the }} or %} that ends the expression inside a template, once no bracket is open.
	closer       string
	openBrackets int
	// keepBackslashes turns off escapes in strings, as Ansible does inside {{ }}.
	keepBackslashes bool
}

func (l *lexer) scan() token {
	rest := strings.TrimLeftFunc(l.source[l.offset:], py.IsSpace)
	t := l.read(rest, len(l.source)-len(rest))
	l.offset = t.start + len(t.text)
	return t
}

func (l *lexer) read(rest string, start int) token {
	if rest == "" {
		return token{kind: tokenEnd, start: start}
	}
	if l.closer != "" && l.openBrackets == 0 {
		for _, closer := range []string{l.closer, "-" + l.closer} {
			if strings.HasPrefix(rest, closer) {
				return token{kind: tokenEnd, text: closer, start: start}
			}
		}
	}
	first, _ := utf8.DecodeRuneInString(rest)
	switch {
	case first == '\'' || first == '"':
		return l.readString(rest, start)
	case py.IsDigit(rest[0]):
		return readNumber(rest, start, start > 0 && l.source[start-1] == '.')
	case first == '_' || unicode.IsLetter(first):
		afterName := strings.TrimLeftFunc(rest, py.IsNameRune)
		return token{kind: tokenName, text: rest[:len(rest)-len(afterName)], start: start}
	}
	for _, operator := range [...]string{"**", "//", "==", "!=", "<=", ">="} {
		if strings.HasPrefix(rest, operator) {
			return token{kind: tokenOperator, text: operator, start: start}
		}
	}
	switch {
	case strings.ContainsRune("([{", first):
		l.openBrackets++
	case strings.ContainsRune(")]}", first):
		l.openBrackets--
	case first == '&' || first == '!' || strings.HasPrefix(rest, "||"):
		panic(SyntaxErrorf(start, "unexpected character %q", first).
			withHint("the logical operators are `and`, `or` and `not`"))
	case !strings.ContainsRune("+-*/%~<>=.,:|", first):
		panic(SyntaxErrorf(start, "unexpected character %q", first).withHint(quotesHint))
	}
	return token{kind: tokenOperator, text: rest[:1], start: start}
}

// skipDigits returns the end of the digits that start at from, which may have single underscores before them.
func skipDigits(s string, from int, digits string) int {
	for {
		next := from
		if next < len(s) && s[next] == '_' {
			next++
		}
		if next >= len(s) || strings.IndexByte(digits, s[next]) < 0 {
			return from
		}
		from = next + 1
	}
}

// readNumber reads no float right after a dot, so that a.0.1 is two indexes.
func readNumber(rest string, start int, afterDot bool) token {
	base, digits := py.PrefixBase(rest)
	from := 0
	if base != 10 {
		from = 2
	}
	end := skipDigits(rest, from, digits)
	if floatEnd := skipFraction(rest, end); floatEnd > end && base == 10 && !afterDot {
		f, err := strconv.ParseFloat(strings.ReplaceAll(rest[:floatEnd], "_", ""), 64)
		if err != nil {
			panic(SyntaxErrorf(start, "the number is too large"))
		}
		return token{tokenLiteral, rest[:floatEnd], start, py.Float(f)}
	}
	number := strings.ReplaceAll(rest[from:end], "_", "")
	switch {
	case number == "":
		panic(SyntaxErrorf(start, "the number has no digits"))
	case base == 10 && number[0] == '0' && strings.Trim(number, "0") != "":
		panic(SyntaxErrorf(start, "a number cannot start with 0").withHint("quote it if it is a string"))
	case len(number) > py.MaxIntBits/4:
		panic(SyntaxErrorf(start, "the number is too large"))
	}
	n, _ := py.ParseDigits(number, base)
	return token{tokenLiteral, rest[:end], start, n}
}

// skipFraction returns the end of the fraction and the exponent that start at from, if any do.
func skipFraction(s string, from int) int {
	for _, opener := range [...]string{".", "e", "e+", "e-"} {
		digits := from + len(opener)
		if digits < len(s) && strings.EqualFold(s[from:digits], opener) && py.IsDigit(s[digits]) {
			from = skipDigits(s, digits, py.DecimalDigits)
			if opener != "." {
				break
			}
		}
	}
	return from
}

func (l *lexer) readString(rest string, start int) token {
	for end := 1; end < len(rest); end++ {
		switch rest[end] {
		case '\\':
			end++
		case rest[0]:
			content := strings.ReplaceAll(strings.ReplaceAll(rest[1:end], "\r\n", "\n"), "\r", "\n")
			if !l.keepBackslashes {
				content = unescape(content, start+1)
			}
			return token{tokenLiteral, rest[:end+1], start, py.Str(content)}
		}
	}
	panic(SyntaxErrorf(start, "the string has no closing quote"))
}

// unescape reads Python's escapes. One that Python does not know, such as \d, stays as it is.
func unescape(s string, start int) string {
	var b strings.Builder
	for rest := s; ; {
		before, after, found := strings.Cut(rest, `\`)
		b.WriteString(before)
		if !found {
			return b.String()
		}
		replacement, length := readEscape(after, start+len(s)-len(after)-1)
		b.WriteString(replacement)
		rest = after[length:]
	}
}

func readEscape(s string, offset int) (replacement string, length int) {
	if at := strings.IndexByte(`abfnrtv\'"`, s[0]); at >= 0 {
		return "\a\b\f\n\r\t\v\\'\""[at : at+1], 1
	}
	switch s[0] {
	case '\n':
		return "", 1
	case 'x', 'u', 'U':
		length = 1 + map[byte]int{'x': 2, 'u': 4, 'U': 8}[s[0]]
		code, err := strconv.ParseUint(s[1:min(length, len(s))], 16, 31)
		if err != nil || length > len(s) || !utf8.ValidRune(rune(code)) {
			panic(SyntaxErrorf(offset, `\%c needs %d hexadecimal digits that name a character`, s[0], length-1).
				withHint(`write \\ for a backslash`))
		}
		return string(rune(code)), length
	case 'N':
		panic(SyntaxErrorf(offset, `\N{name} is not supported`).
			withHint(`write the character itself, or \\ for a backslash`))
	}
	if octal := py.Leading(s, "01234567", 3); octal != "" {
		code, _ := strconv.ParseUint(octal, 8, 16)
		return string(rune(code)), len(octal)
	}
	return `\`, 0
}
