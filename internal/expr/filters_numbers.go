package expr

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"
)

func numberFilters() []function {
	return []function{
		{name: "int", signature: "value default=0 base=10", run: toInt},
		onPair("float", "value default=0.0", func(v, fallback value) value {
			if f, ok := toFloat(v); ok {
				return float(f)
			}
			return fallback
		}),
		onValue("abs", absolute),
		{name: "round", signature: `value precision=0 method="common"`, run: roundFilter},
		onPair("pow", "x y", func(x, y value) value { return finiteFloat(floatPower(x.float(), y.float())) }),
		onPair("root", "x base=2", root),
		onPair("log", "x base=2.718281828459045", func(x, base value) value {
			if equal(base, integer(10)) {
				return float(floatLog(x.float(), 10))
			}
			return finiteFloat(floatLog(x.float(), 0) / floatLog(base.float(), 0))
		}),
	}
}

func numberMethods() []function {
	return []function{
		property("real", positive),
		predicate("is_integer", func(v value) bool { return v.isInteger() || math.Mod(v.float(), 1) == 0 }),
		onValue("bit_length", func(v value) value {
			v.int() // This fails for a float.
			return integer(v.big().BitLen())
		}),
	}
}

// numberText prepares a string as Python's int and float do:
// no outer spaces, ASCII digits, no underscores between digits.
func numberText(s, digits string) (text string, ok bool) {
	text = strings.Map(func(r rune) rune {
		if r <= unicode.MaxASCII || !unicode.IsDigit(r) {
			return r
		}
		zero := r // digits come in runs of ten that start at a zero
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}, trimSpace(s))
	isDigitAt := func(i int) bool { return 0 <= i && i < len(text) && strings.IndexByte(digits, text[i]|0x20) >= 0 }
	for i, c := range []byte(text) {
		if c == '_' && (!isDigitAt(i-1) || !isDigitAt(i+1)) {
			return "", false
		}
	}
	return strings.ReplaceAll(text, "_", ""), true
}

func parseInt(s string, base int) (value, bool) {
	text, ok := numberText(s, decimalDigits+"abcdefghijklmnopqrstuvwxyz")
	sign := leading(text, "+-", 1)
	digits := text[len(sign):]
	if named, _ := prefixBase(digits); named != 10 && (base == 0 || base == named) {
		base, digits = named, digits[2:]
	} else if base == 0 {
		base = 10
	}
	if !ok || base < 2 || base > 36 || leading(digits, "+-", 1) != "" || len(digits) > maxIntDigits {
		return none, false
	}
	return parseDigits(sign+digits, base)
}

func toFloat(v value) (float64, bool) {
	switch {
	case v.isNumber():
		return v.float(), true
	case v.kind == kindBlank:
		panic(v.reason())
	case v.kind != kindString:
		return 0, false
	}
	text, ok := numberText(v.str, decimalDigits)
	f, err := strconv.ParseFloat(text, 64)
	return f, ok && !strings.ContainsAny(text, "xX") && (err == nil || errors.Is(err, strconv.ErrRange))
}

// mustFloat is Python's float().
func mustFloat(v value) float64 {
	f, ok := toFloat(v)
	if !ok {
		panic(v.wrongType("a number"))
	}
	return f
}

func toInt(c call) value {
	subject := c.subject()
	switch {
	case subject.isInteger():
		return positive(subject)
	case subject.kind == kindString && c.arg("base").isInteger():
		if n, ok := parseInt(subject.str, c.arg("base").int()); ok {
			return n
		}
	}
	f, ok := toFloat(subject)
	if !ok || math.IsNaN(f) || math.IsInf(f, 0) && subject.kind == kindString {
		return c.arg("default")
	}
	return truncate(f)
}

func absolute(v value) value {
	switch {
	case v.kind == kindFloat:
		return float(math.Abs(v.float()))
	case v.num < 0 || v.isInteger() && v.big().Sign() < 0:
		return negate(v)
	}
	return positive(v)
}

func root(x, base value) value {
	if equal(base, integer(2)) {
		return finiteFloat(math.Sqrt(x.float()))
	}
	return finiteFloat(floatPower(x.float(), divide(float(1), float(mustFloat(base))).float()))
}

func roundFilter(c call) value {
	number, precision := c.subject(), c.arg("precision")
	if !number.isNumber() {
		panic(number.wrongType("a number"))
	}
	directions := Meanings[func(float64) float64]{{"common", nil}, {"ceil", math.Ceil}, {"floor", math.Floor}}
	toWhole := directions.Choose(c.arg("method"), "method")
	if toWhole == nil {
		if precision.kind == kindNone {
			return truncate(round(number, 0).float())
		}
		return round(number, precision.int())
	}
	scale := power(integer(10), precision)
	scaled := multiply(number, scale)
	if scaled.kind == kindFloat {
		scaled = truncate(toWhole(scaled.float()))
	}
	return divide(scaled, scale)
}

// round is Python's: it looks at the exact value, and a tie goes to the even neighbour.
func round(number value, digits int) value {
	const floatDigits = 400 // more than a float has on either side of the point
	switch {
	case number.isInteger() && digits >= 0:
		return positive(number)
	case number.isInteger():
		return roundToMultiple(number, power(integer(10), integer(min(-digits, maxIntDigits-1))))
	case !isOrdinary(number.float()):
		return number
	case digits >= 0:
		f, _ := strconv.ParseFloat(strconv.FormatFloat(number.float(), 'f', min(digits, floatDigits), 64), 64)
		return float(f)
	}
	// Doubled, with an odd unit for a fraction, the number keeps its side of every tie.
	doubled := multiply(truncate(math.Floor(number.float())), integer(2))
	if math.Mod(number.float(), 1) != 0 {
		doubled = add(doubled, integer(1))
	}
	unit := multiply(power(integer(10), integer(min(-digits, floatDigits))), integer(2))
	return float(math.Copysign(divide(roundToMultiple(doubled, unit), integer(2)).float(), number.float()))
}

func roundToMultiple(n, unit value) value {
	quotient, remainder := divMod(n, unit)
	side := new(big.Int).Lsh(remainder.big(), 1).Cmp(unit.big()) // of the halfway point
	if side > 0 || side == 0 && quotient.big().Bit(0) == 1 {
		quotient = add(quotient, integer(1))
	}
	return multiply(quotient, unit)
}
