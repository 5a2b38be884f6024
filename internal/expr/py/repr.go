package py

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Text is Python's str().
func (v Value) Text() string {
	switch v.Kind {
	case KindString, KindRange, KindBlank:
		return v.Str
	case KindNone:
		return "None"
	case KindOmit:
		return "<<Omit>>"
	case KindBool:
		if v.Num != 0 {
			return "True"
		}
		return "False"
	case KindInt:
		if v.Ref != nil {
			return v.AsBigInt().String()
		}
		return strconv.FormatInt(v.Num, 10)
	case KindFloat:
		return floatText(v.AsFloat())
	case KindTime:
		return IsoFormat(v, " ", "auto")
	case KindDuration:
		return durationText(v.Num)
	case KindList, KindTuple, KindMap:
		return v.Repr()
	}
	panic(v.WrongType("a value that can be written as text"))
}

// Repr is Python's repr().
func (v Value) Repr() string {
	var b Buffer
	writeRepr(&b, v, 0)
	return b.String()
}

func writeRepr(b *Buffer, v Value, depth int) {
	CheckDepth(depth)
	switch v.Kind {
	case KindString:
		if v.Flavor == FlavorMarkup {
			b.Add("Markup(", quoteString(v.Str), ")")
		} else {
			b.Add(quoteString(v.Str))
		}
	case KindList, KindTuple, KindMap:
		content := v.Content()
		opening, closing := brackets(v)
		b.Add(opening)
		for i, item := range content.Items {
			if i > 0 {
				b.Add(", ")
			}
			if v.Kind == KindMap {
				writeRepr(b, content.Keys[i], depth+1)
				b.Add(": ")
			}
			writeRepr(b, item, depth+1)
		}
		b.Add(closing)
	case KindBlank:
		b.Add("Undefined")
	case KindOmit:
		b.Add("Omit")
	case KindTime, KindDuration:
		panic(Errorf("%s inside a list or map cannot be written as text; apply `string` to it first", v.Describe()))
	default:
		b.Add(v.Text())
	}
}

func brackets(v Value) (opening, closing string) {
	switch {
	case v.Kind == KindMap:
		return "{", "}"
	case v.Kind == KindList:
		return "[", "]"
	case v.Length() == 1:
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
			b.WriteString(EscapeRune(r))
		}
	}
	b.WriteRune(quote)
	return b.String()
}

// EscapeRune spells a character as an escape in a Python string.
func EscapeRune(r rune) string {
	switch {
	case r < 0x100:
		return fmt.Sprintf(`\x%02x`, r)
	case r < 0x10000:
		return fmt.Sprintf(`\u%04x`, r)
	}
	return fmt.Sprintf(`\U%08x`, r)
}

// floatText is Python's str() of a float.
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
