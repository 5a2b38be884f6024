package state

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tf-inventory/internal/rawjson"
)

// flatMap holds flattened attributes: `list.#` and `map.%` are sizes, `list.0.key` and `map.key` are strings.
type flatMap map[string]string

// unflatten rebuilds the nested object that flattened attributes stand for.
func unflatten(raw string) (string, bool) {
	flat := flatMap{}
	for key, value := range rawjson.Members(raw) {
		if strings.Count(key, ".") > maxFlatDepth {
			return "", false
		}
		flat[key] = rawjson.Text(value)
	}
	return string(flat.appendBlock(nil)), rawjson.IsObject(raw) || rawjson.IsEmpty(raw)
}

const maxFlatDepth = 100

// split groups the entries by their first segment. An entry with no further segment gets the key "".
func (f flatMap) split() map[string]flatMap {
	children := map[string]flatMap{}
	for key, value := range f {
		head, rest, _ := strings.Cut(key, ".")
		if children[head] == nil {
			children[head] = flatMap{}
		}
		if _, taken := children[head][rest]; !taken || head == key {
			children[head][rest] = value
		}
	}
	return children
}

func (f flatMap) appendBlock(out []byte) []byte {
	out = append(out, '{')
	children := f.split()
	for _, name := range slices.Sorted(maps.Keys(children)) {
		out = children[name].appendValue(rawjson.AppendKey(out, name), !holdsText(name))
	}
	return append(out, '}')
}

func (f flatMap) appendValue(out []byte, guessType bool) []byte {
	if text, isLeaf := f[""]; isLeaf && len(f) == 1 {
		if guessType && looksTyped(text) {
			return append(out, text...)
		}
		return rawjson.AppendString(out, text)
	}
	_, isList := f["#"]
	_, isMap := f["%"]
	delete(f, "")
	delete(f, "#")
	delete(f, "%")
	switch {
	case isList && f.hasOnlyPositions():
		return f.appendList(out)
	case isList || isMap: // the oldest states count a map's entries under "#" too
		return f.appendMap(out)
	}
	return f.appendBlock(out)
}

func (f flatMap) hasOnlyPositions() bool {
	for key := range f {
		if head, _, _ := strings.Cut(key, "."); head == "" || strings.Trim(head, "0123456789") != "" {
			return false
		}
	}
	return true
}

// appendList orders by number, which also gives the hash keys of a set a stable order.
func (f flatMap) appendList(out []byte) []byte {
	out = append(out, '[')
	children := f.split()
	byNumber := func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }
	for _, position := range slices.SortedFunc(maps.Keys(children), byNumber) {
		out = children[position].appendValue(rawjson.AppendComma(out), false)
	}
	return append(out, ']')
}

// appendMap keeps the dots in a key, unless a size entry shows that they lead into a nested value.
func (f flatMap) appendMap(out []byte) []byte {
	entries := map[string]flatMap{}
	children := f.split()
	for key, value := range f {
		head, _, _ := strings.Cut(key, ".")
		if child := children[head]; child["#"] != "" || child["%"] != "" {
			entries[head] = child
		} else {
			entries[key] = flatMap{"": value}
		}
	}
	out = append(out, '{')
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		out = entries[key].appendValue(rawjson.AppendKey(out, key), false)
	}
	return append(out, '}')
}

// looksTyped reports whether a string was a boolean or a number before it was flattened. Rules need the guess:
// the string "false" is true in a condition.
func looksTyped(text string) bool {
	if text == "true" || text == "false" {
		return true
	}
	number, err := strconv.ParseFloat(text, 64)
	return err == nil && number > -1e15 && number < 1e15 && strconv.FormatFloat(number, 'f', -1, 64) == text
}
