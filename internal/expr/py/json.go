package py

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/rawjson"
)

// FromJSON reads valid JSON. A list or map stays text until something looks inside.
func FromJSON(raw string) Value {
	if raw == "" {
		return None
	}
	switch raw[0] {
	case '{':
		if raw == rawjson.Sensitive {
			return Undefined(errSensitive)
		}
		return Value{Kind: KindMap, Str: raw}
	case '[':
		return Value{Kind: KindList, Str: raw}
	case ' ', '\t', '\r', '\n':
		return FromJSON(strings.TrimSpace(raw))
	}
	return fromResult(gjson.Parse(raw))
}

func fromResult(result gjson.Result) Value {
	switch result.Type {
	case gjson.String:
		// A host's name may be unknown in part, as that of a member of a group that is yet to be made.
		if strings.Contains(result.Str, rawjson.Unknown) {
			return unknownData
		}
		return Str(result.Str)
	case gjson.True, gjson.False:
		return Bool(result.Type == gjson.True)
	case gjson.JSON:
		return FromJSON(result.Raw)
	case gjson.Number:
		if strings.ContainsAny(result.Raw, ".eE") {
			return Float(result.Num)
		}
		n, _ := ParseDigits(result.Raw, 10)
		return n
	}
	return None
}

// ParseDigits reads an integer that has an optional sign and no prefix or underscores.
func ParseDigits(digits string, base int) (Value, bool) {
	if n, err := strconv.ParseInt(digits, base, 64); err == nil {
		return Int(n), true
	}
	if len(digits) > MaxIntBits {
		return None, false
	}
	n, ok := new(big.Int).SetString(digits, base)
	if !ok {
		return None, false
	}
	return BigInt(n), true
}

func isEmptyJSON(container string) bool {
	inside := strings.TrimLeft(container[1:], " \t\r\n")
	return inside == "" || inside[0] == ']' || inside[0] == '}'
}

// DecodeLevel decodes the outermost level of a raw list or map.
func DecodeLevel(v Value) *Collection {
	// Commas inside the items make this too many, so it is only trusted for short ones.
	expected := min(strings.Count(v.Str[:min(len(v.Str), 1024)], ",")+1, searchableKeys)
	c := &Collection{Items: make([]Value, 0, expected), size: len(v.Str), depth: 1}
	if v.Kind == KindMap {
		c.Keys = make([]Value, 0, expected)
	}
	gjson.Result{Type: gjson.JSON, Raw: v.Str}.ForEach(func(key, item gjson.Result) bool {
		if v.Kind == KindMap {
			c.Set(Str(key.Str), fromResult(item))
		} else {
			c.Items = append(c.Items, fromResult(item))
		}
		return true
	})
	return c
}

// NumberOrWord returns a number if part is all digits, and otherwise a string.
func NumberOrWord(part string) Value {
	if n, ok := ParseDigits(part, 10); ok && part[0] != '+' && part[0] != '-' {
		return n
	}
	return Str(part)
}
