package py

import (
	"math"
	"math/big"
	"slices"
)

func operandError(operator string, a, b Value) *Error {
	a.RequireDefined()
	b.RequireDefined()
	return Errorf("cannot apply %s to %s and %s", operator, a.Describe(), b.Describe())
}

// fitsInt32 reports whether v is an integer so small that the sum or product of two such fits in 64 bits.
func (v Value) fitsInt32() bool { return v.IsSmallInt() && -1<<31 < v.Num && v.Num < 1<<31 }

// Concatenate is Jinja's ~.
func Concatenate(a, b Value) Value {
	left, right := a.Text(), b.Text()
	CheckBytes(len(left) + len(right))
	return Str(left + right)
}

// Add is Python's +.
func Add(a, b Value) Value {
	switch {
	case a.Kind == KindString && b.Kind == KindString:
		if a.Flavor == FlavorMarkup || b.Flavor == FlavorMarkup {
			return MarkSafe(Concatenate(EscapeHTML(a), EscapeHTML(b)).Str)
		}
		return Concatenate(a, b)
	case a.fitsInt32() && b.fitsInt32():
		return Int(a.Num + b.Num)
	case a.IsInteger() && b.IsInteger():
		return BigInt(new(big.Int).Add(a.AsBigInt(), b.AsBigInt()))
	case a.IsNumber() && b.IsNumber():
		return Float(a.AsFloat() + b.AsFloat())
	case a.Kind == b.Kind && (a.Kind == KindList || a.Kind == KindTuple):
		return (&Collection{Items: slices.Concat(a.Elements(), b.Elements())}).ToValue(a.Kind)
	case a.Kind == KindDuration && b.Kind == KindDuration:
		return duration(a.Num + b.Num)
	case a.Kind == KindTime && b.Kind == KindDuration:
		return shiftTime(a, b.Num)
	case a.Kind == KindDuration && b.Kind == KindTime:
		return shiftTime(b, a.Num)
	}
	panic(operandError("+", a, b))
}

// Subtract is Python's binary -.
func Subtract(a, b Value) Value {
	switch {
	case a.Kind == KindFloat && b.IsNumber():
		return Float(a.AsFloat() - b.AsFloat())
	case a.IsNumber() && b.IsNumber(), b.Kind == KindDuration && (a.Kind == KindTime || a.Kind == KindDuration):
		return Add(a, Negate(b))
	case a.Kind == KindTime && b.Kind == KindTime && a.Flavor == b.Flavor:
		return duration(a.AsTime().UnixMicro() - b.AsTime().UnixMicro())
	}
	panic(operandError("-", a, b))
}

// Negate is Python's unary -.
func Negate(v Value) Value {
	switch {
	case v.fitsInt32():
		return Int(-v.Num)
	case v.IsInteger():
		return BigInt(new(big.Int).Neg(v.AsBigInt()))
	case v.Kind == KindDuration:
		return duration(-v.Num)
	}
	return Float(-v.AsFloat())
}

// Positive is Python's unary +, which turns a boolean into an integer.
func Positive(v Value) Value { return Negate(Negate(v)) }

// Multiply is Python's *.
func Multiply(a, b Value) Value {
	if a.IsInteger() && !b.IsNumber() {
		a, b = b, a
	}
	switch {
	case a.fitsInt32() && b.fitsInt32():
		return Int(a.Num * b.Num)
	case a.IsInteger() && b.IsInteger():
		return BigInt(new(big.Int).Mul(a.AsBigInt(), b.AsBigInt()))
	case a.IsNumber() && b.IsNumber():
		return Float(a.AsFloat() * b.AsFloat())
	case a.Kind == KindString && b.IsInteger():
		return Str(Repeat(a.Str, b.AsInt()))
	case (a.Kind == KindList || a.Kind == KindTuple) && b.IsInteger():
		items := a.Elements()
		CheckItems(SizeProduct(len(items), b.AsInt()))
		return (&Collection{Items: slices.Repeat(items, max(0, b.AsInt()))}).ToValue(a.Kind)
	}
	panic(operandError("*", a, b))
}

func checkDivision(operator string, a, b Value) {
	if !a.IsNumber() || !b.IsNumber() {
		panic(operandError(operator, a, b))
	}
	if !b.IsTruthy() {
		panic(Errorf("division by zero"))
	}
}

// Divide is Python's /.
func Divide(a, b Value) Value {
	checkDivision("/", a, b)
	if a.IsInteger() && b.IsInteger() && (!a.FitsFloat() || !b.FitsFloat()) {
		quotient, _ := new(big.Rat).SetFrac(a.AsBigInt(), b.AsBigInt()).Float64()
		return FiniteFloat(math.Copysign(quotient, float64(a.AsBigInt().Sign())/float64(b.AsBigInt().Sign())))
	}
	return Float(a.AsFloat() / b.AsFloat())
}

// FloorDivide is Python's //.
func FloorDivide(a, b Value) Value {
	checkDivision("//", a, b)
	quotient, _ := DivMod(a, b)
	return quotient
}

// Modulo is Python's % of two numbers.
func Modulo(a, b Value) Value {
	checkDivision("%", a, b)
	_, remainder := DivMod(a, b)
	return remainder
}

// DivMod rounds the quotient down, so that the remainder has the sign of the divisor.
func DivMod(a, b Value) (quotient, remainder Value) {
	switch {
	case a.fitsInt32() && b.fitsInt32():
		q, r := a.Num/b.Num, a.Num%b.Num
		if r != 0 && (r < 0) != (b.Num < 0) {
			q, r = q-1, r+b.Num
		}
		return Int(q), Int(r)
	case a.IsInteger() && b.IsInteger():
		q, r := new(big.Int).QuoRem(a.AsBigInt(), b.AsBigInt(), new(big.Int))
		if r.Sign()*b.AsBigInt().Sign() < 0 {
			q.Sub(q, big.NewInt(1))
			r.Add(r, b.AsBigInt())
		}
		return BigInt(q), BigInt(r)
	}
	x, y := a.AsFloat(), b.AsFloat()
	r := math.Mod(x, y)
	q := (x - r) / y
	if r != 0 && (r < 0) != (y < 0) {
		q, r = q-1, r+y
	}
	whole := math.Floor(q)
	if q-whole > 0.5 {
		whole++
	}
	return Float(math.Copysign(whole, x/y)), Float(math.Copysign(r, y))
}

// Power is Python's **.
func Power(a, b Value) Value {
	if !a.IsNumber() || !b.IsNumber() {
		panic(operandError("**", a, b))
	}
	if a.IsInteger() && b.IsInteger() && b.AsInt() >= 0 {
		checkBits(SizeProduct(a.AsBigInt().BitLen()-1, b.AsInt()))
		return BigInt(new(big.Int).Exp(a.AsBigInt(), b.AsBigInt(), nil))
	}
	return FiniteFloat(FloatPower(a.AsFloat(), b.AsFloat()))
}

// FiniteFloat makes a float, and fails for NaN and the infinities.
func FiniteFloat(f float64) Value {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		panic(Errorf("the result is not a finite real number"))
	}
	return Float(f)
}

// Truncate is Python's int() of a float.
func Truncate(f float64) Value {
	if math.Abs(f) < 1<<62 {
		return Int(int64(f))
	}
	n, _ := FiniteFloat(f).bigFloat().Int(nil)
	return BigInt(n)
}
