// Package infer finds the expressions that explain what an old inventory says: a condition that holds for exactly
// some machines, and a formula that gives each machine its value. Begin with [Conditions] and [Solver].
// Several usually fit today. Each is tried on the fleet as growth.go imagines it, and the one that lasts is taken.
//
// Nothing here evaluates an expression. Each one comes with a Go function that gives the same, and the caller checks
// the finished config with the real rules.
package infer

import (
	"slices"
	"strings"
	"unicode"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/suggest"
	"tf-inventory/inventory"
)

// Machine is a machine of the state.
type Machine struct {
	inventory.Facts
	// Position is its place in Terraform's order.
	Position int
	// Groups are those that it has in the old inventory, by name.
	Groups []string
	// isSwitched is set if its count only switches it on and off.
	isSwitched bool
}

// Block names the resource block that made the machine, which is the same for every count and key.
func (m *Machine) Block() string {
	var block strings.Builder
	depth := 0
	for _, r := range m.Address {
		switch {
		case r == '[':
			depth++
		case r == ']':
			depth--
		case depth == 0:
			block.WriteRune(r)
		}
	}
	return m.Source + " " + block.String()
}

// mayMultiply reports whether a larger count, or another key, would make more machines like this one.
func (m *Machine) mayMultiply() bool { return strings.Contains(m.Address, "[") || m.IsGenerated() }

// IsGenerated reports whether an instance group made the machine, so that even its name will not last.
func (m *Machine) IsGenerated() bool { return strings.HasSuffix(m.Type, "_group") }

// quote returns a text as a string of the expression language.
func quote(text string) string {
	if strings.Contains(text, "'") {
		return `"` + text + `"`
	}
	return "'" + text + "'"
}

// canQuote reports whether a text means the same inside an expression, where a template is only text and a backslash
// depends on the kind of rule.
func canQuote(text string) bool {
	hasBothQuotes := strings.Contains(text, "'") && strings.Contains(text, `"`)
	return !hasBothQuotes && !strings.ContainsAny(text, `\{}`) && !strings.ContainsFunc(text, unicode.IsControl)
}

func quoteList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func isIdentifier(text string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	return text != "" && strings.Contains(letters, text[:1]) && strings.Trim(text, letters+"0123456789") == ""
}

// mapMethods are the names that mean a method of the map after a dot.
var mapMethods = strings.Fields("clear copy fromkeys get items keys pop popitem setdefault update values")

// member returns what follows a map to get one of its keys.
func member(key string) string {
	if isIdentifier(key) && !slices.Contains(mapMethods, key) {
		return "." + key
	}
	return "[" + quote(key) + "]"
}

// PathExpression returns a path into a resource's attributes as an expression, or "" if it cannot be one.
func PathExpression(path []rawjson.Step) string {
	if len(path) == 0 || !isIdentifier(path[0].Key) {
		return ""
	}
	return path[0].Key + pathSuffix(path[1:])
}

func pathSuffix(path []rawjson.Step) string {
	suffix := ""
	for _, step := range path {
		if step.IsPosition {
			suffix += "[" + step.Key + "]"
		} else {
			suffix += member(step.Key)
		}
	}
	return suffix
}

// vagueWords say too little to show that two names are about the same thing.
var vagueWords = []string{"ansible", "name", "labels", "tags", "resource", "module", "main", "this", "default", "the"}

// areRelated reports whether two names share a word, as db_host and host[0].fqdn do, or webservers and web.
func areRelated(a, b string) bool {
	for _, x := range suggest.Words(a) {
		for _, y := range suggest.Words(b) {
			isTelling := min(len(x), len(y)) >= 3 || x == y && x != "tf"
			isVague := slices.Contains(vagueWords, x) || slices.Contains(vagueWords, y)
			if isTelling && !isVague && (strings.HasPrefix(x, y) || strings.HasPrefix(y, x)) {
				return true
			}
		}
	}
	return false
}

// isDistinctive reports whether a value is unlikely to be equal to another by chance.
func isDistinctive(json string) bool {
	text := rawjson.Unquote(json)
	isPath := strings.HasPrefix(text, "/") || strings.HasPrefix(text, "~") || strings.HasPrefix(text, ".")
	return len(text) >= 8 && !isPath && strings.ContainsAny(text, "0123456789-.")
}
