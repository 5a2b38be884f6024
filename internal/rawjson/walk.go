package rawjson

import (
	"iter"
	"strconv"
)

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
			s.pos = next
			if !ok || !yield(Unquote(raw[i:end]), s.Raw()) {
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
	i = skipSpace(raw, i)
	if i < len(raw) && raw[i] == ',' {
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

// Follow visits the values at the end of a path, in one pass. A step is a key, a position, or "#" for every element.
// A plain value that stands where the path should go on is visited too, with early set.
func Follow(raw string, path []string, visit func(raw string, early bool)) {
	if len(path) == 0 {
		visit(raw, false)
	} else {
		s := Scanner{src: raw}
		s.follow(path, visit)
	}
}

func (s *Scanner) follow(path []string, visit func(raw string, early bool)) {
	switch {
	case len(path) > 0 && s.Peek() == '{':
		for more := s.enter('}'); more; more = s.next('}') {
			quoted, _ := s.key()
			s.followIf(Unquote(quoted) == path[0], path[1:], visit)
		}
	case len(path) > 0 && s.Peek() == '[':
		position := 0
		for more := s.enter(']'); more; more = s.next(']') {
			s.followIf(path[0] == "#" || path[0] == strconv.Itoa(position), path[1:], visit)
			position++
		}
	default:
		visit(s.Raw(), len(path) > 0)
	}
}

// followIf skips the next value unless it is on the path.
func (s *Scanner) followIf(isOnPath bool, rest []string, visit func(raw string, early bool)) {
	if isOnPath {
		s.follow(rest, visit)
	} else {
		s.Raw()
	}
}

// IsEmpty reports whether a value is absent, null, "", or an empty array or object.
func IsEmpty(raw string) bool {
	if IsObject(raw) || IsArray(raw) {
		return skipSpace(raw, 1) == len(raw)-1
	}
	return raw == "" || raw == "null" || raw == `""`
}
