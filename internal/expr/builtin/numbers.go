package builtin

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func numberFilters() []lang.Function {
	return []lang.Function{
		{Name: "int", Signature: "value default=0 base=10", Run: toInt},
		lang.OnPair("float", "value default=0.0", func(v, fallback py.Value) py.Value {
			if f, ok := toFloat(v); ok {
				return py.Float(f)
			}
			return fallback
		}),
		lang.OnValue("abs", absolute),
		{Name: "round", Signature: `value precision=0 method="common"`, Run: roundFilter},
		lang.OnPair("pow", "x y", func(x, y py.Value) py.Value {
			return py.FiniteFloat(py.FloatPower(x.AsFloat(), y.AsFloat()))
		}),
		lang.OnPair("root", "x base=2", root),
		lang.OnPair("log", "x base=2.718281828459045", func(x, base py.Value) py.Value {
			if py.Equal(base, py.Int(10)) {
				return py.Float(py.FloatLog(x.AsFloat(), 10))
			}
			return py.FiniteFloat(py.FloatLog(x.AsFloat(), 0) / py.FloatLog(base.AsFloat(), 0))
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
	}, py.TrimSpace(s))
	isDigitAt := func(i int) bool { return 0 <= i && i < len(text) && strings.IndexByte(digits, text[i]|0x20) >= 0 }
	for i, c := range []byte(text) {
		if c == '_' && (!isDigitAt(i-1) || !isDigitAt(i+1)) {
			return "", false
		}
	}
	return strings.ReplaceAll(text, "_", ""), true
}

func parseInt(s string, base int) (py.Value, bool) {
	text, ok := numberText(s, py.DecimalDigits+"abcdefghijklmnopqrstuvwxyz")
	sign := py.Leading(text, "+-", 1)
	digits := text[len(sign):]
	if named, _ := py.PrefixBase(digits); named != 10 && (base == 0 || base == named) {
		base, digits = named, digits[2:]
	} else if base == 0 {
		base = 10
	}
	if !ok || base < 2 || base > 36 || py.Leading(digits, "+-", 1) != "" || len(digits) > py.MaxIntDigits {
		return py.None, false
	}
	return py.ParseDigits(sign+digits, base)
}

func toFloat(v py.Value) (float64, bool) {
	switch {
	case v.IsNumber():
		return v.AsFloat(), true
	case v.Kind == py.KindBlank:
		panic(v.Reason())
	case v.Kind != py.KindString:
		return 0, false
	}
	text, ok := numberText(v.Str, py.DecimalDigits)
	f, err := strconv.ParseFloat(text, 64)
	return f, ok && !strings.ContainsAny(text, "xX") && (err == nil || errors.Is(err, strconv.ErrRange))
}

// mustFloat is Python's float().
func mustFloat(v py.Value) float64 {
	f, ok := toFloat(v)
	if !ok {
		panic(v.WrongType("a number"))
	}
	return f
}

func toInt(c lang.Call) py.Value {
	subject := c.Subject()
	switch {
	case subject.IsInteger():
		return py.Positive(subject)
	case subject.Kind == py.KindString && c.Arg("base").IsInteger():
		if n, ok := parseInt(subject.Str, c.Arg("base").AsInt()); ok {
			return n
		}
	}
	f, ok := toFloat(subject)
	if !ok || math.IsNaN(f) || math.IsInf(f, 0) && subject.Kind == py.KindString {
		return c.Arg("default")
	}
	return py.Truncate(f)
}

func absolute(v py.Value) py.Value {
	switch {
	case v.Kind == py.KindFloat:
		return py.Float(math.Abs(v.AsFloat()))
	case v.Num < 0 || v.IsInteger() && v.AsBigInt().Sign() < 0:
		return py.Negate(v)
	}
	return py.Positive(v)
}

func root(x, base py.Value) py.Value {
	if py.Equal(base, py.Int(2)) {
		return py.FiniteFloat(math.Sqrt(x.AsFloat()))
	}
	return py.FiniteFloat(py.FloatPower(x.AsFloat(), py.Divide(py.Float(1), py.Float(mustFloat(base))).AsFloat()))
}

func roundFilter(c lang.Call) py.Value {
	number, precision := c.Subject(), c.Arg("precision")
	if !number.IsNumber() {
		panic(number.WrongType("a number"))
	}
	directions := py.Meanings[func(float64) float64]{{"common", nil}, {"ceil", math.Ceil}, {"floor", math.Floor}}
	toWhole := directions.Choose(c.Arg("method"), "method")
	if toWhole == nil {
		if precision.Kind == py.KindNone {
			return py.Truncate(round(number, 0).AsFloat())
		}
		return round(number, precision.AsInt())
	}
	scale := py.Power(py.Int(10), precision)
	scaled := py.Multiply(number, scale)
	if scaled.Kind == py.KindFloat {
		scaled = py.Truncate(toWhole(scaled.AsFloat()))
	}
	return py.Divide(scaled, scale)
}

// round is Python's: it looks at the exact value, and a tie goes to the even neighbour.
func round(number py.Value, digits int) py.Value {
	const floatDigits = 400 // more than a float has on either side of the point
	switch {
	case number.IsInteger() && digits >= 0:
		return py.Positive(number)
	case number.IsInteger():
		return roundToMultiple(number, py.Power(py.Int(10), py.Int(min(-digits, py.MaxIntDigits-1))))
	case !py.IsFiniteNonZero(number.AsFloat()):
		return number
	case digits >= 0:
		f, _ := strconv.ParseFloat(strconv.FormatFloat(number.AsFloat(), 'f', min(digits, floatDigits), 64), 64)
		return py.Float(f)
	}
	// Doubled, with an odd unit for a fraction, the number keeps its side of every tie.
	doubled := py.Multiply(py.Truncate(math.Floor(number.AsFloat())), py.Int(2))
	if math.Mod(number.AsFloat(), 1) != 0 {
		doubled = py.Add(doubled, py.Int(1))
	}
	unit := py.Multiply(py.Power(py.Int(10), py.Int(min(-digits, floatDigits))), py.Int(2))
	return py.Float(math.Copysign(py.Divide(roundToMultiple(doubled, unit), py.Int(2)).AsFloat(), number.AsFloat()))
}

func roundToMultiple(n, unit py.Value) py.Value {
	quotient, remainder := py.DivMod(n, unit)
	side := new(big.Int).Lsh(remainder.AsBigInt(), 1).Cmp(unit.AsBigInt()) // of the halfway point
	if side > 0 || side == 0 && quotient.AsBigInt().Bit(0) == 1 {
		quotient = py.Add(quotient, py.Int(1))
	}
	return py.Multiply(quotient, unit)
}
