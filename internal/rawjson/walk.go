package rawjson

import "iter"

// IsObject reports whether a value is an object.
func IsObject(raw string) bool { return raw != "" && raw[0] == '{' }

// IsArray reports whether a value is an array.
func IsArray(raw string) bool { return raw != "" && raw[0] == '[' }

// IsString reports whether a value is a string.
func IsString(raw string) bool { return raw != "" && raw[0] == '"' }

// Text returns a string's text, or a number or boolean as written. Any other value gives "".
func Text(raw string) string {
	if raw == "null" || IsString(raw) || IsObject(raw) || IsArray(raw) {
		return Unquote(raw)
	}
	return raw
}

// Members yields the keys and values of an object, and nothing for any other value.
func Members(raw string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		if !IsObject(raw) {
			return
		}
		s := Scanner{src: raw}
		for i := skipSpace(raw, 1); ; i = afterComma(raw, s.pos) {
			end, next, ok := skipKey(raw, i)
			if s.pos = next; !ok || !yield(Unquote(raw[i:end]), s.Raw()) {
				return
			}
		}
	}
}

// Elements yields the elements of an array, and nothing for any other value.
func Elements(raw string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !IsArray(raw) {
			return
		}
		s := Scanner{src: raw}
		for s.pos = skipSpace(raw, 1); s.pos < len(raw) && raw[s.pos] != ']'; s.pos = afterComma(raw, s.pos) {
			if !yield(s.Raw()) {
				return
			}
		}
	}
}

func afterComma(raw string, i int) int {
	if i = skipSpace(raw, i); i < len(raw) && raw[i] == ',' {
		return skipSpace(raw, i+1)
	}
	return i
}

// Get returns the value of an object's key, or "".
func Get(raw, key string) string {
	for name, value := range Members(raw) {
		if name == key {
			return value
		}
	}
	return ""
}

// IsEmpty reports whether a value is absent, null, "", or an empty array or object.
func IsEmpty(raw string) bool {
	if IsObject(raw) || IsArray(raw) {
		return skipSpace(raw, 1) == len(raw)-1
	}
	return raw == "" || raw == "null" || raw == `""`
}
