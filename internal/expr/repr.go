package expr

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// text is Python's str().
func (v value) text() string {
	switch v.kind {
	case kindString, kindRange, kindBlank:
		return v.str
	case kindNone:
		return "None"
	case kindOmit:
		return "<<Omit>>"
	case kindBool:
		if v.num != 0 {
			return "True"
		}
		return "False"
	case kindInt:
		if v.ref != nil {
			return v.big().String()
		}
		return strconv.FormatInt(v.num, 10)
	case kindFloat:
		return floatText(v.float())
	case kindTime:
		return isoFormat(v, " ", "auto")
	case kindDuration:
		return durationText(v.num)
	case kindList, kindTuple, kindMap:
		return v.repr()
	}
	panic(v.wrongType("a value that can be written as text"))
}

// repr is Python's repr().
func (v value) repr() string {
	var b buffer
	writeRepr(&b, v, 0)
	return b.String()
}

func writeRepr(b *buffer, v value, depth int) {
	checkDepth(depth)
	switch v.kind {
	case kindString:
		if v.flavor == markup {
			b.add("Markup(", quoteString(v.str), ")")
		} else {
			b.add(quoteString(v.str))
		}
	case kindList, kindTuple, kindMap:
		content := v.open()
		opening, closing := brackets(v)
		b.add(opening)
		for i, item := range content.items {
			if i > 0 {
				b.add(", ")
			}
			if v.kind == kindMap {
				writeRepr(b, content.keys[i], depth+1)
				b.add(": ")
			}
			writeRepr(b, item, depth+1)
		}
		b.add(closing)
	case kindBlank:
		b.add("Undefined")
	case kindOmit:
		b.add("Omit")
	case kindTime, kindDuration:
		panic(errorf("%s inside a list or map cannot be written as text; apply `string` to it first", v.describe()))
	default:
		b.add(v.text())
	}
}

func brackets(v value) (opening, closing string) {
	switch {
	case v.kind == kindMap:
		return "{", "}"
	case v.kind == kindList:
		return "[", "]"
	case v.length() == 1:
		return "(", ",)"
	}
	return "(", ")"
}

func quoteString(s string) string {
	quote := '\''
	if strings.Contains(s, "'") && !strings.Contains(s, `"`) {
		quote = '"'
	}
	var b strings.Builder
	b.WriteRune(quote)
	for _, r := range s {
		switch at := strings.IndexRune("\t\n\r\\", r); {
		case at >= 0:
			b.WriteString(`\` + `tnr\`[at:at+1])
		case r == quote:
			b.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			b.WriteRune(r)
		default:
			b.WriteString(escapeRune(r))
		}
	}
	b.WriteRune(quote)
	return b.String()
}

func escapeRune(r rune) string {
	switch {
	case r < 0x100:
		return fmt.Sprintf(`\x%02x`, r)
	case r < 0x10000:
		return fmt.Sprintf(`\u%04x`, r)
	}
	return fmt.Sprintf(`\U%08x`, r)
}

func floatText(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case size != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', 1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}
