package rawjson

import (
	"iter"
	"strconv"
	"strings"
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
		if object := onlyObject(raw); object != "" {
			yield(object)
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

// onlyObject returns the element of an array that has one object with none inside, or else "". Terraform stores most
// blocks so, and a search for a second brace is much quicker than reading to the object's end.
func onlyObject(array string) string {
	inside := strings.TrimSpace(strings.TrimSuffix(array[1:], "]"))
	if IsObject(inside) && strings.HasSuffix(inside, "}") && strings.IndexByte(inside[1:], '{') < 0 {
		return inside
	}
	return ""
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
	if value := searchKey(raw, key); value != "" {
		return value
	}
	for name, value := range Members(raw) {
		if name == key {
			return value
		}
	}
	return ""
}

// searchKey is Get by a search for the key's text, which is quicker than reading the members before it. It returns ""
// if the text may be something else, such as a part of a string or the key of an inner object.
func searchKey(raw, key string) string {
	if !IsObject(raw) || key == "" {
		return ""
	}
	start := indexOfQuoted(raw, key)
	if start < 0 {
		return ""
	}
	before := raw[1:start]
	if strings.Contains(before, "{") || strings.Contains(before, `\`) || strings.Count(before, `"`)%2 == 1 {
		return ""
	}
	end, next, isKey := skipKey(raw, start)
	if !isKey || Unquote(raw[start:end]) != key {
		return ""
	}
	s := Scanner{src: raw, pos: next}
	return s.Raw()
}

// indexOfQuoted returns where a word first stands between quotes in an object, or -1 if it does not soon find it so.
// It looks for the word and then at its quotes, since a search that starts with a quote stops at each of them.
func indexOfQuoted(object, word string) int {
	const tries = 8
	start := 0
	for range tries {
		skipped := strings.Index(object[start+1:], word)
		if skipped < 0 {
			break
		}
		start += skipped
		if object[start] == '"' && strings.HasPrefix(object[start+1+len(word):], `"`) {
			return start
		}
		start++
	}
	return -1
}

// Follow visits the values at the end of a path. A step is a key, a position, or "#" for every element.
// A plain value that stands where the path should go on is visited too, with early set.
func Follow(raw string, path []string, visit func(raw string, early bool)) {
	switch {
	case len(path) > 0 && IsObject(raw):
		if value := Get(raw, path[0]); value != "" {
			Follow(value, path[1:], visit)
		}
	case len(path) > 0 && IsArray(raw):
		position := 0
		for element := range Elements(raw) {
			if path[0] == "#" || path[0] == strconv.Itoa(position) {
				Follow(element, path[1:], visit)
			}
			position++
		}
	default:
		visit(raw, len(path) > 0)
	}
}

// IsEmpty reports whether a value is absent, null, "", or an empty array or object.
func IsEmpty(raw string) bool {
	if IsObject(raw) || IsArray(raw) {
		return skipSpace(raw, 1) == len(raw)-1
	}
	return raw == "" || raw == "null" || raw == `""`
}
