package expr

import (
	"math"
	"math/big"
	"slices"
)

// arithmetic returns the function of a binary operator.
func arithmetic(operator string) func(a, b value) value {
	switch operator {
	case "+":
		return add
	case "-":
		return subtract
	case "*":
		return multiply
	case "/":
		return divide
	case "//":
		return floorDivide
	case "%":
		return percentOperator
	case "**":
		return power
	}
	return concatenate
}

func operandError(operator string, a, b value) *evalError {
	return errorf("cannot apply %s to %s and %s", operator, a.defined().describe(), b.defined().describe())
}

// isModest reports whether v is an integer so small that the sum or product of two such fits in 64 bits.
func (v value) isModest() bool { return v.isSmallInt() && -1<<31 < v.num && v.num < 1<<31 }

// concatenate is Jinja's ~.
func concatenate(a, b value) value {
	left, right := a.text(), b.text()
	checkBytes(len(left) + len(right))
	return str(left + right)
}

// add is Python's +.
func add(a, b value) value {
	switch {
	case a.kind == kindString && b.kind == kindString:
		if a.flavor == markup || b.flavor == markup {
			return markSafe(concatenate(escapeHTML(a), escapeHTML(b)).str)
		}
		return concatenate(a, b)
	case a.isModest() && b.isModest():
		return integer(a.num + b.num)
	case a.isInteger() && b.isInteger():
		return bigInteger(new(big.Int).Add(a.big(), b.big()))
	case a.isNumber() && b.isNumber():
		return float(a.float() + b.float())
	case a.kind == b.kind && (a.kind == kindList || a.kind == kindTuple):
		return (&collection{items: slices.Concat(a.elements(), b.elements())}).seal(a.kind)
	case a.kind == kindDuration && b.kind == kindDuration:
		return duration(a.num + b.num)
	case a.kind == kindTime && b.kind == kindDuration:
		return shiftTime(a, b.num)
	case a.kind == kindDuration && b.kind == kindTime:
		return shiftTime(b, a.num)
	}
	panic(operandError("+", a, b))
}

// subtract is Python's binary -.
func subtract(a, b value) value {
	switch {
	case a.kind == kindFloat && b.isNumber():
		return float(a.float() - b.float())
	case a.isNumber() && b.isNumber(), b.kind == kindDuration && (a.kind == kindTime || a.kind == kindDuration):
		return add(a, negate(b))
	case a.kind == kindTime && b.kind == kindTime && a.flavor == b.flavor:
		return duration(a.time().UnixMicro() - b.time().UnixMicro())
	}
	panic(operandError("-", a, b))
}

// negate is Python's unary -.
func negate(v value) value {
	switch {
	case v.isModest():
		return integer(-v.num)
	case v.isInteger():
		return bigInteger(new(big.Int).Neg(v.big()))
	case v.kind == kindDuration:
		return duration(-v.num)
	}
	return float(-v.float())
}

// positive is Python's unary +, which turns a boolean into an integer.
func positive(v value) value { return negate(negate(v)) }

// multiply is Python's *.
func multiply(a, b value) value {
	if a.isInteger() && !b.isNumber() {
		a, b = b, a
	}
	switch {
	case a.isModest() && b.isModest():
		return integer(a.num * b.num)
	case a.isInteger() && b.isInteger():
		return bigInteger(new(big.Int).Mul(a.big(), b.big()))
	case a.isNumber() && b.isNumber():
		return float(a.float() * b.float())
	case a.kind == kindString && b.isInteger():
		return str(repeat(a.str, b.int()))
	case (a.kind == kindList || a.kind == kindTuple) && b.isInteger():
		items := a.elements()
		checkItems(times(len(items), b.int()))
		return (&collection{items: slices.Repeat(items, max(0, b.int()))}).seal(a.kind)
	}
	panic(operandError("*", a, b))
}

func checkDivision(operator string, a, b value) {
	if !a.isNumber() || !b.isNumber() {
		panic(operandError(operator, a, b))
	}
	if !b.truth() {
		panic(errorf("division by zero"))
	}
}

// divide is Python's /.
func divide(a, b value) value {
	checkDivision("/", a, b)
	if a.isInteger() && b.isInteger() && (!a.fitsFloat() || !b.fitsFloat()) {
		quotient, _ := new(big.Rat).SetFrac(a.big(), b.big()).Float64()
		return finiteFloat(math.Copysign(quotient, float64(a.big().Sign())/float64(b.big().Sign())))
	}
	return float(a.float() / b.float())
}

// floorDivide is Python's //.
func floorDivide(a, b value) value {
	checkDivision("//", a, b)
	quotient, _ := divMod(a, b)
	return quotient
}

// modulo is Python's % of two numbers.
func modulo(a, b value) value {
	checkDivision("%", a, b)
	_, remainder := divMod(a, b)
	return remainder
}

// divMod rounds the quotient down, so that the remainder has the sign of the divisor.
func divMod(a, b value) (quotient, remainder value) {
	switch {
	case a.isModest() && b.isModest():
		q, r := a.num/b.num, a.num%b.num
		if r != 0 && (r < 0) != (b.num < 0) {
			q, r = q-1, r+b.num
		}
		return integer(q), integer(r)
	case a.isInteger() && b.isInteger():
		q, r := new(big.Int).QuoRem(a.big(), b.big(), new(big.Int))
		if r.Sign()*b.big().Sign() < 0 {
			q.Sub(q, big.NewInt(1))
			r.Add(r, b.big())
		}
		return bigInteger(q), bigInteger(r)
	}
	x, y := a.float(), b.float()
	r := math.Mod(x, y)
	q := (x - r) / y
	if r != 0 && (r < 0) != (y < 0) {
		q, r = q-1, r+y
	}
	whole := math.Floor(q)
	if q-whole > 0.5 {
		whole++
	}
	return float(math.Copysign(whole, x/y)), float(math.Copysign(r, y))
}

// power is Python's **.
func power(a, b value) value {
	if !a.isNumber() || !b.isNumber() {
		panic(operandError("**", a, b))
	}
	if a.isInteger() && b.isInteger() && b.int() >= 0 {
		checkBits(times(a.big().BitLen()-1, b.int()))
		return bigInteger(new(big.Int).Exp(a.big(), b.big(), nil))
	}
	return finiteFloat(floatPower(a.float(), b.float()))
}

func finiteFloat(f float64) value {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		panic(errorf("the result is not a finite real number"))
	}
	return float(f)
}

// truncate is Python's int() of a float.
func truncate(f float64) value {
	if math.Abs(f) < 1<<62 {
		return integer(int64(f))
	}
	n, _ := finiteFloat(f).bigFloat().Int(nil)
	return bigInteger(n)
}
