package yamldoc

import (
	"net/netip"
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
)

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

// IsBareWord reports whether both YAML and an INI inventory read a text without quotes as that same string.
func IsBareWord(text string) bool {
	if ip, err := netip.ParseAddr(text); err == nil {
		return ip.Is4()
	}
	isWord := text != "" && strings.Contains(letters, text[:1]) && strings.Trim(text, letters+"0123456789-./") == ""
	constants := []string{"y", "n", "yes", "no", "true", "false", "on", "off", "null", "none"}
	return isWord && !slices.Contains(constants, strings.ToLower(text))
}

// WriteString returns a string as YAML, in quotes unless it is a bare word.
func WriteString(text string) string {
	if IsBareWord(text) {
		return text
	}
	return rawjson.Quote(text)
}

// WriteNumber respells an exponent, since YAML 1.1 takes 1e3 for a string. Other JSON values pass unchanged.
func WriteNumber(raw string) string {
	mantissa, exponent, found := strings.Cut(strings.ToLower(raw), "e")
	if !found || raw == "true" || raw == "false" {
		return raw
	}
	if !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	if exponent[0] != '-' && exponent[0] != '+' {
		exponent = "+" + exponent
	}
	return mantissa + "e" + exponent
}

// WriteValue returns a JSON value as one line of YAML. It is the opposite of [JSON], tags included.
func WriteValue(raw string) string {
	for _, tag := range []string{"unsafe", "vault"} {
		if marked := rawjson.Get(raw, "__ansible_"+tag); rawjson.IsString(marked) {
			return "!" + tag + " " + rawjson.Quote(rawjson.Unquote(marked))
		}
	}
	var items []string
	switch {
	case rawjson.IsObject(raw):
		for key, member := range rawjson.Members(raw) {
			items = append(items, WriteString(key)+": "+WriteValue(member))
		}
		return "{" + strings.Join(items, ", ") + "}"
	case rawjson.IsArray(raw):
		for element := range rawjson.Elements(raw) {
			items = append(items, WriteValue(element))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case rawjson.IsString(raw):
		return WriteString(rawjson.Unquote(raw))
	}
	return WriteNumber(raw)
}
