package static

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"tf-inventory/internal/rawjson"
)

const (
	digits   = `\d(_?\d)*`
	exponent = `e[-+]?` + digits
	// maxIntegerLength is Python's own limit.
	maxIntegerLength = 4300
)

// The expressions are compiled on first use, since most runs need none of them.
var (
	floatStart = lazyRegexp(`(?i)^((` + digits + `\.(` + digits + `)?|\.` + digits + `)(` + exponent + `)?|` +
		digits + exponent + `)`)
	// A decimal integer has no leading zero, so `007` is no literal.
	integerStart = lazyRegexp(`(?i)^(0x(_?[\da-f])+|0o(_?[0-7])+|0b(_?[01])+|[1-9](_?\d)*|0(_?0)*)`)
	stringStart  = lazyRegexp(`(?i)^(|r|u|b|br|rb)('''|"""|'|")`)
	escape       = lazyRegexp(`\\([0-7]{1,3}|x.{0,2}|u.{0,4}|U.{0,8}|.)`)
)

func lazyRegexp(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

func (p *literalParser) number(sign string) (string, bool) {
	p.skipSpace()
	if text := floatStart().FindString(p.rest); text != "" {
		p.rest = p.rest[len(text):]
		value, err := strconv.ParseFloat(sign+strings.ReplaceAll(text, "_", ""), 64)
		return formatFloat(value), err == nil
	}
	text := integerStart().FindString(p.rest)
	if text == "" || len(text) > maxIntegerLength {
		return "", false
	}
	p.rest = p.rest[len(text):]
	value, ok := new(big.Int).SetString(sign+text, 0)
	return value.String(), ok
}

// formatFloat spells a number as Python does, with a fraction or an exponent, so that it stays a float.
func formatFloat(value float64) string {
	size := math.Abs(value)
	if size >= 1e16 || size != 0 && size < 1e-4 {
		return strconv.FormatFloat(value, 'e', -1, 64)
	}
	text := strconv.FormatFloat(value, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

func startsString(text string) bool { return stringStart().MatchString(text) }

// strings reads strings that stand side by side, which Python joins.
func (p *literalParser) strings() (string, bool) {
	var joined strings.Builder
	for startsString(p.rest) {
		start := stringStart().FindStringSubmatch(p.rest)
		prefix, quote := start[1], start[2]
		body, rest, ok := cutAtQuote(p.rest[len(start[0]):], quote)
		if ok && !strings.ContainsAny(prefix, "rR") {
			body, ok = unescape(body)
		}
		if !ok {
			return "", false
		}
		joined.WriteString(body)
		p.rest = rest
		p.skipSpace()
	}
	return rawjson.Quote(joined.String()), true
}

// cutAtQuote cuts text at the first quote that no backslash escapes.
func cutAtQuote(text, quote string) (before, after string, found bool) {
	for i := 0; i < len(text); i++ {
		if strings.HasPrefix(text[i:], quote) {
			return text[:i], text[i+len(quote):], true
		}
		if text[i] == '\\' {
			i++
		}
	}
	return "", "", false
}

var simpleEscapes = map[byte]string{
	'\\': `\`, '\'': `'`, '"': `"`, 'a': "\a", 'b': "\b", 'f': "\f", 'n': "\n", 'r': "\r", 't': "\t", 'v': "\v",
}

// unescape keeps the backslash of an escape that Python does not know, as in 'C:\dir'.
// It returns false for a broken one, as in 'C:\Users'.
func unescape(body string) (string, bool) {
	ok := true
	text := escape().ReplaceAllStringFunc(body, func(sequence string) string {
		letter := sequence[1]
		switch {
		case simpleEscapes[letter] != "":
			return simpleEscapes[letter]
		case '0' <= letter && letter <= '7':
			code, _ := strconv.ParseInt(sequence[1:], 8, 32)
			return string(rune(code))
		case strings.ContainsRune("xuUN", rune(letter)):
			character, _, _, err := strconv.UnquoteChar(sequence, 0)
			ok = ok && err == nil
			return string(character)
		}
		return sequence
	})
	return text, ok
}
