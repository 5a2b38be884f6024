package yamldoc

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// The YAML library refuses three things that Ansible reads: the line `%YAML 1.2`, the escape `\/`, and a question mark
// in an unquoted item, as in [http://host/?a=1]. The last two pass through the library as these stand-ins, which
// Unicode reserves for a program's own use.
const (
	escapedSlash = "\ufdd0"
	questionMark = "\ufdd1"
)

var (
	versionLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^%YAML[ \t]+1\.2\b`) })
	// A question mark that opens a line or an item marks a key, and must stay.
	innerQuestionMarks = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`([^\s\[{,:?-][ \t]*|[:-])\?+`)
	})
)

// forLibrary returns data as the library can read it, with every line in its place.
func forLibrary(data []byte) (text []byte, hasStandIns bool) {
	if bytes.Contains(data, []byte("%YAML")) {
		data = versionLine().ReplaceAll(data, []byte("%YAML 1.1"))
	}
	needsStandIns := bytes.Contains(data, []byte(`\/`)) || bytes.Contains(data, []byte("?"))
	if !needsStandIns || !utf8.Valid(data) || bytes.ContainsAny(data, escapedSlash+questionMark) {
		return data, false
	}
	// The first pair keeps the second backslash of `\\/` from starting an escape.
	replaced := strings.NewReplacer(`\\`, `\\`, `\/`, escapedSlash).Replace(string(data))
	replaced = innerQuestionMarks().ReplaceAllStringFunc(replaced, func(match string) string {
		return strings.ReplaceAll(match, "?", questionMark)
	})
	return []byte(replaced), true
}

// removeStandIns puts back what forLibrary took out. Only between double quotes is `\/` an escape.
func removeStandIns(node *yaml.Node) {
	slash := `\/`
	if node.Style&yaml.DoubleQuotedStyle != 0 {
		slash = "/"
	}
	node.Value = strings.ReplaceAll(node.Value, escapedSlash, slash)
	node.Value = strings.ReplaceAll(node.Value, questionMark, "?")
	for _, child := range node.Content {
		removeStandIns(child)
	}
}
