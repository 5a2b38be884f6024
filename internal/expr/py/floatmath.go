package py

import (
	"math"
	"math/big"
)

// Go's math.Pow and math.Log can be off in the last digit, where the C library under Python rounds correctly.
// That digit decides results such as `1000 | log(10) | int`, so these versions work with more bits.
const extendedBits, certainBits = 128, 85

func extended(f float64) *big.Float { return new(big.Float).SetPrec(extendedBits).SetFloat64(f) }

// extendedExp returns e**x: Taylor's series of a small fraction of x, squared back up.
func extendedExp(x *big.Float) *big.Float {
	const terms = 12
	halvings := max(0, x.MantExp(nil)+10)
	small := extended(0).SetMantExp(x, -halvings)
	sum, term := extended(1), extended(1)
	for n := 1.0; n <= terms; n++ {
		sum.Add(sum, term.Quo(term.Mul(term, small), extended(n)))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// extendedLog refines math.Log of a positive finite number with one step of Newton's method.
func extendedLog(x float64) *big.Float {
	guess := extended(math.Log(x))
	step := extended(x)
	step.Quo(step, extendedExp(guess))
	return guess.Add(guess, step.Sub(step, extended(1)))
}

func IsFiniteNonZero(f float64) bool { return f != 0 && !math.IsInf(f, 0) && !math.IsNaN(f) }

// FloatPower returns x to the power of y, rounded as Python rounds it.
func FloatPower(x, y float64) float64 {
	rough := math.Pow(x, y)
	if !IsFiniteNonZero(rough) || !IsFiniteNonZero(x) || !IsFiniteNonZero(y) {
		return rough
	}
	exponent := extendedLog(math.Abs(x))
	// Dropping the uncertain bits first lets a power that lies exactly between two floats round to the even one.
	exact, _ := extendedExp(exponent.Mul(exponent, extended(y))).SetPrec(certainBits).Float64()
	return math.Copysign(exact, rough)
}

// FloatLog returns the logarithm of x, to the given base if that is not 0.
func FloatLog(x, base float64) float64 {
	if x <= 0 || !IsFiniteNonZero(x) {
		panic(Errorf("needs a positive number"))
	}
	log := extendedLog(x)
	if base != 0 {
		log.Quo(log, extendedLog(base))
	}
	exact, _ := log.Float64()
	return exact
}
