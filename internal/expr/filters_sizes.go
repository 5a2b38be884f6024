package expr

import (
	"fmt"
	"math"
	"strings"
)

func sizeFilters() []function {
	return []function{
		onPair("filesizeformat", "value binary=false", fileSize),
		{name: "human_readable", signature: "size isbits=false unit=null", run: humanReadable},
		{name: "human_to_bytes", signature: "size default_unit=null isbits=false", run: humanToBytes},
	}
}

// sizeLetters are the units, each 1024 times the one before.
const sizeLetters = "BKMGTPEZY"

func fileSize(size, isBinary value) value {
	bytes, base, suffix := mustFloat(size), 1000.0, "B"
	if isBinary.truth() {
		base, suffix = 1024, "iB"
	}
	switch {
	case bytes == 1:
		return str("1 Byte")
	case bytes < base:
		return str(truncate(bytes).text() + " Bytes")
	}
	step := 1
	for step < len(sizeLetters)-1 && bytes >= math.Pow(base, float64(step+1)) {
		step++
	}
	unit := sizeLetters[step:step+1] + suffix
	if unit == "KB" {
		unit = "kB"
	}
	return str(fmt.Sprintf("%.1f %s", base*bytes/math.Pow(base, float64(step+1)), unit))
}

func humanReadable(c call) value {
	size, step := c.subject().float(), 0
	if unit := c.arg("unit"); unit.truth() {
		if len(unit.string()) == 1 {
			step = max(0, strings.Index(sizeLetters, upper(unit.str)))
		}
	} else {
		for step < len(sizeLetters)-1 && size >= math.Ldexp(1, 10*(step+1)) {
			step++
		}
	}
	name := "Bytes"
	if c.arg("isbits").truth() {
		name = "bits"
	}
	if step > 0 {
		name = sizeLetters[step:step+1] + name[:1]
	}
	return str(fmt.Sprintf("%.2f %s", math.Ldexp(size, -10*step), name))
}

func humanToBytes(c call) value {
	text := strings.TrimRightFunc(c.subject().text(), isSpace)
	digits := leading(text, decimalDigits+".", len(text))
	number, ok := toFloat(str(digits))
	unit := trimSpace(text[len(digits):])
	if !ok || strings.HasSuffix(digits, ".") {
		panic(errorf("needs a size such as 10 GB"))
	}
	if unit == "" && c.arg("default_unit").kind != kindNone {
		unit = c.arg("default_unit").string()
	}
	step := 0
	if unit != "" {
		step = strings.Index(sizeLetters, strings.ToUpper(unit[:1]))
		if step < 0 || !isASCIIWordOr(rune(unit[0]), "") || len(unit) > 1 && !isUnitName(unit, step, c.arg("isbits").truth()) {
			panic(errorf("the unit is not known, or does not agree with isbits"))
		}
	}
	return truncate(math.RoundToEven(math.Ldexp(number, 10*step)))
}

func isUnitName(unit string, step int, isBits bool) bool {
	word, letter := "byte", "B"
	if isBits {
		word, letter = "bit", "b"
	}
	prefix := [...]string{"", "kilo", "mega", "giga", "tera", "peta", "exa", "zetta", "yotta"}[step]
	return lower(unit) == prefix+word || step > 0 && unit == sizeLetters[step:step+1]+letter
}
