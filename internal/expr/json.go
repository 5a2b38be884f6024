package expr

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/marker"
)

// fromJSON reads valid JSON. A list or map stays text until something looks inside.
func fromJSON(raw string) value {
	if raw == "" {
		return none
	}
	switch raw[0] {
	case '{':
		if raw == marker.Sensitive {
			return undefined(errHidden)
		}
		return value{kind: kindMap, str: raw}
	case '[':
		return value{kind: kindList, str: raw}
	case ' ', '\t', '\r', '\n':
		return fromJSON(strings.TrimSpace(raw))
	}
	return fromResult(gjson.Parse(raw))
}

func fromResult(result gjson.Result) value {
	switch result.Type {
	case gjson.String:
		if result.Str == marker.Unknown {
			return unknownData
		}
		return str(result.Str)
	case gjson.True, gjson.False:
		return boolean(result.Type == gjson.True)
	case gjson.JSON:
		return fromJSON(result.Raw)
	case gjson.Number:
		if strings.ContainsAny(result.Raw, ".eE") {
			return float(result.Num)
		}
		n, _ := parseDigits(result.Raw, 10)
		return n
	}
	return none
}

// parseDigits reads an integer that has an optional sign and no prefix or underscores.
func parseDigits(digits string, base int) (value, bool) {
	if n, err := strconv.ParseInt(digits, base, 64); err == nil {
		return integer(n), true
	}
	if len(digits) > maxIntBits {
		return none, false
	}
	n, ok := new(big.Int).SetString(digits, base)
	if !ok {
		return none, false
	}
	return bigInteger(n), true
}

func isEmptyJSON(container string) bool {
	inside := strings.TrimLeft(container[1:], " \t\r\n")
	return inside == "" || inside[0] == ']' || inside[0] == '}'
}

// decodeLevel decodes the outermost level of a raw list or map.
func decodeLevel(v value) *collection {
	// Commas inside the items make this too many, so it is only trusted for short ones.
	expected := min(strings.Count(v.str[:min(len(v.str), 1024)], ",")+1, searchableKeys)
	c := &collection{items: make([]value, 0, expected), size: len(v.str), depth: 1}
	if v.kind == kindMap {
		c.keys = make([]value, 0, expected)
	}
	gjson.Result{Type: gjson.JSON, Raw: v.str}.ForEach(func(key, item gjson.Result) bool {
		if v.kind == kindMap {
			c.set(str(key.Str), fromResult(item))
		} else {
			c.items = append(c.items, fromResult(item))
		}
		return true
	})
	return c
}

// rawEntry finds a key in the JSON of a map.
func rawEntry(raw, key string) (value, bool) {
	var found gjson.Result
	if isPlainKey(key) {
		found = gjson.Get(raw, key)
	} else {
		gjson.Parse(raw).ForEach(func(name, item gjson.Result) bool {
			if name.Str == key {
				found = item
			}
			return name.Str != key
		})
	}
	return fromResult(found), found.Exists()
}

// isPlainKey reports whether gjson's path syntax reads key as itself.
func isPlainKey(key string) bool {
	for _, c := range []byte(key) {
		isAlphanumeric := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
		if !isAlphanumeric && c != '_' && c != '-' {
			return false
		}
	}
	return key != ""
}
