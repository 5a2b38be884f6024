package builtin

import (
	"fmt"
	"math"
	"strings"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/expr/py"
)

func sizeFilters() []lang.Function {
	return []lang.Function{
		lang.OnPair("filesizeformat", "value binary=false", fileSize),
		{Name: "human_readable", Signature: "size isbits=false unit=null", Run: humanReadable},
		{Name: "human_to_bytes", Signature: "size default_unit=null isbits=false", Run: humanToBytes},
	}
}

// sizeLetters are the units, each 1024 times the one before.
const sizeLetters = "BKMGTPEZY"

func fileSize(size, isBinary py.Value) py.Value {
	bytes, base, suffix := mustFloat(size), 1000.0, "B"
	if isBinary.IsTruthy() {
		base, suffix = 1024, "iB"
	}
	switch {
	case bytes == 1:
		return py.Str("1 Byte")
	case bytes < base:
		return py.Str(py.Truncate(bytes).Text() + " Bytes")
	}
	step := 1
	for step < len(sizeLetters)-1 && bytes >= math.Pow(base, float64(step+1)) {
		step++
	}
	unit := sizeLetters[step:step+1] + suffix
	if unit == "KB" {
		unit = "kB"
	}
	return py.Str(fmt.Sprintf("%.1f %s", base*bytes/math.Pow(base, float64(step+1)), unit))
}

func humanReadable(c lang.Call) py.Value {
	size, step := c.Subject().AsFloat(), 0
	if unit := c.Arg("unit"); unit.IsTruthy() {
		if len(unit.AsString()) == 1 {
			step = max(0, strings.Index(sizeLetters, py.Upper(unit.Str)))
		}
	} else {
		for step < len(sizeLetters)-1 && size >= math.Ldexp(1, 10*(step+1)) {
			step++
		}
	}
	name := "Bytes"
	if c.Arg("isbits").IsTruthy() {
		name = "bits"
	}
	if step > 0 {
		name = sizeLetters[step:step+1] + name[:1]
	}
	return py.Str(fmt.Sprintf("%.2f %s", math.Ldexp(size, -10*step), name))
}

func humanToBytes(c lang.Call) py.Value {
	text := strings.TrimRightFunc(c.Subject().Text(), py.IsSpace)
	digits := py.Leading(text, py.DecimalDigits+".", len(text))
	number, ok := toFloat(py.Str(digits))
	unit := py.TrimSpace(text[len(digits):])
	if !ok || strings.HasSuffix(digits, ".") {
		panic(py.Errorf("needs a size such as 10 GB"))
	}
	if unit == "" && c.Arg("default_unit").Kind != py.KindNone {
		unit = c.Arg("default_unit").AsString()
	}
	step := 0
	if unit != "" {
		step = strings.Index(sizeLetters, strings.ToUpper(unit[:1]))
		hasKnownLetter := step >= 0 && py.IsASCIIWordOr(rune(unit[0]), "")
		if !hasKnownLetter || len(unit) > 1 && !isUnitName(unit, step, c.Arg("isbits").IsTruthy()) {
			panic(py.Errorf("the unit is not known, or does not agree with isbits"))
		}
	}
	return py.Truncate(math.RoundToEven(math.Ldexp(number, 10*step)))
}

func isUnitName(unit string, step int, isBits bool) bool {
	word, letter := "byte", "B"
	if isBits {
		word, letter = "bit", "b"
	}
	prefix := [...]string{"", "kilo", "mega", "giga", "tera", "peta", "exa", "zetta", "yotta"}[step]
	return py.Lower(unit) == prefix+word || step > 0 && unit == sizeLetters[step:step+1]+letter
}
