package py

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"
)

// formatSpec is how to write one value, in the terms of Python's format().
type formatSpec struct {
	fill, sign, grouping string
	align, verb          byte // 0 if not given
	alternate            bool
	width, precision     int // precision is -1 if not given
}

func badFormat() *Error { return Errorf("the format is not valid for the value") }

// cutNumber reads the digits that s starts with; without any the number is 0.
func cutNumber(s string) (number int, rest string) {
	digits := Leading(s, DecimalDigits, len(s))
	number, _ = strconv.Atoi(digits) // the largest int if there are too many
	CheckBytes(number)
	return number, s[len(digits):]
}

// parseFormatSpec reads [[fill]align][sign][#][0][width][grouping][.precision][type].
func parseFormatSpec(text string, isNumber bool) formatSpec {
	spec := formatSpec{precision: -1}
	take := func(options string) string {
		found := Leading(text, options, 1)
		text = text[len(found):]
		return found
	}
	if first, rest := CutFirstRune(text); Leading(rest, "<>^=", 1) != "" {
		spec.fill, text = first, rest
	}
	if align := take("<>^="); align != "" {
		spec.align = align[0]
	}
	spec.sign, spec.alternate = take("+- "), take("#") != ""
	if take("0") != "" && spec.fill == "" {
		spec.fill = "0"
		if spec.align == 0 && isNumber {
			spec.align = '='
		}
	}
	spec.width, text = cutNumber(text)
	spec.grouping = take(",_")
	if take(".") != "" {
		if Leading(text, DecimalDigits, 1) == "" {
			panic(badFormat())
		}
		spec.precision, text = cutNumber(text)
	}
	if len(text) > 1 {
		panic(badFormat())
	} else if text != "" {
		spec.verb = text[0]
	}
	return spec
}

// formatValue is Python's format(v, text).
func formatValue(v Value, text string, w *WorkBudget) string {
	switch {
	case text == "":
		return v.Text()
	case v.Kind == KindTime:
		return FormatTime(v, text)
	}
	spec := parseFormatSpec(text, v.IsNumber())
	w.Spend(spec.precision)
	hasNumberOptions := spec.sign != "" || spec.grouping != "" || spec.alternate || spec.align == '='
	switch {
	case v.Kind == KindString && (spec.verb == 0 || spec.verb == 's') && !hasNumberOptions:
		return spec.string(v.Str)
	case v.IsInteger() && spec.verb == 'c':
		return spec.pad("", Character(v), '>')
	case v.IsInteger() && strings.IndexByte("\x00dnboxX", spec.verb) >= 0 && spec.precision < 0:
		return spec.integer(v.AsBigInt())
	case v.IsNumber() && strings.IndexByte("eEfFgG%", spec.verb) >= 0,
		v.Kind == KindFloat && (spec.verb == 0 || spec.verb == 'n'):
		return spec.float(v.AsFloat())
	}
	panic(badFormat())
}

// Character is Python's chr.
func Character(code Value) string {
	if !utf8.ValidRune(rune(code.AsInt())) {
		panic(Errorf("the number is not that of a character"))
	}
	return string(rune(code.AsInt()))
}

// pad aligns a body and the sign or prefix that goes before it.
func (s formatSpec) pad(prefix, body string, align byte) string {
	if s.align != 0 {
		align = s.align
	}
	if s.fill == "" {
		s.fill = " "
	}
	room := s.width - utf8.RuneCountInString(prefix+body)
	switch align {
	case '<':
		return prefix + body + Repeat(s.fill, room)
	case '^':
		return Repeat(s.fill, room/2) + prefix + body + Repeat(s.fill, room-room/2)
	case '=':
		return prefix + Repeat(s.fill, room) + body
	}
	return Repeat(s.fill, room) + prefix + body
}

func (s formatSpec) string(text string) string {
	if s.precision >= 0 {
		text = Slice(Str(text), None, Int(s.precision), None).Str
	}
	return s.pad("", text, '<')
}

// number puts a number together from its prefix, its whole digits and what follows them.
func (s formatSpec) number(negative bool, prefix, whole, tail string, groupSize int) string {
	if negative {
		prefix = "-" + prefix
	} else if s.sign != "-" {
		prefix = s.sign + prefix
	}
	if s.grouping != "" && whole != "" {
		if room := s.width - len(prefix) - len(tail); s.fill == "0" && s.align == '=' {
			whole = Padding(whole, room-(room-1)/(groupSize+1), "0") + whole
		}
		var b Buffer
		for i := range len(whole) {
			if i > 0 && (len(whole)-i)%groupSize == 0 {
				b.Add(s.grouping)
			}
			b.Add(whole[i : i+1])
		}
		whole = b.String()
	}
	text := prefix + whole + tail
	if 'A' <= s.verb && s.verb <= 'Z' {
		text = strings.ToUpper(text)
	}
	return s.pad(text[:len(prefix)], text[len(prefix):], '>')
}

func (s formatSpec) integer(n *big.Int) string {
	prefix := "0" + string(s.verb|0x20)
	base, _ := PrefixBase(prefix)
	groupSize := 3
	if base != 10 {
		groupSize = 4
	}
	if s.grouping == "," && base != 10 || s.grouping != "" && s.verb == 'n' {
		panic(badFormat())
	}
	if base == 10 || !s.alternate {
		prefix = ""
	}
	digits := new(big.Int).Abs(n).Text(base)
	return s.number(n.Sign() < 0, prefix, Padding(digits, s.precision, "0")+digits, "", groupSize)
}

func (s formatSpec) float(f float64) string {
	size, suffix, precision := math.Abs(f), "", s.precision
	if precision < 0 {
		precision = 6
	}
	if s.verb == '%' {
		size, suffix = size*100, "%"
	}
	var text string
	switch verb := s.verb | 0x20; {
	case math.IsInf(size, 0) || math.IsNaN(size) || s.verb == 0 && s.precision < 0:
		text = floatText(size)
	case verb == 'e':
		text = strconv.FormatFloat(size, 'e', precision, 64)
	case verb == 'f' || verb == '%':
		text = strconv.FormatFloat(size, 'f', precision, 64)
	default:
		text = s.general(size, max(1, precision))
	}
	whole := Leading(text, DecimalDigits, len(text))
	tail := text[len(whole):]
	if s.alternate && whole != "" && !strings.HasPrefix(tail, ".") {
		tail = "." + tail
	}
	return s.number(math.Signbit(f) && !math.IsNaN(f), "", whole, tail+suffix, 3)
}

// general writes a number of significant digits, with an exponent only if the number is very large or small.
func (s formatSpec) general(size float64, digits int) string {
	mantissa, exponentText, _ := strings.Cut(strconv.FormatFloat(size, 'e', digits-1, 64), "e")
	exponent, _ := strconv.Atoi(exponentText)
	suffix, limit := "e"+exponentText, digits
	if s.verb == 0 {
		limit-- // leaves space for the digit after the point
	}
	if -4 <= exponent && exponent < limit {
		mantissa, suffix = strconv.FormatFloat(size, 'f', digits-1-exponent, 64), ""
	}
	if !s.alternate && strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	if s.verb == 0 && suffix == "" && !strings.Contains(mantissa, ".") {
		suffix = ".0"
	}
	return mantissa + suffix
}
