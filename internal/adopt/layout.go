package adopt

import (
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/yamldoc"
)

// This file lays out YAML as yamllint wants it by default.

const lineWidth = 80

// A node is an entry of a YAML map, or an item of a list.
type node struct {
	// head is the key with its colon, or the dash.
	head string
	// value is the YAML of one line. If that is missing or too long, the children stand on lines of their own.
	value    string
	children []node
}

func keyOf(name string) string { return yamldoc.WriteString(name) + ":" }

// textNode is for a path or an expression.
func textNode(head, text string) node { return node{head: head, value: plainText(text)} }

// plainText writes a text in quotes only if YAML would read it otherwise.
func plainText(text string) string {
	list, err := yamldoc.Parse([]byte("- " + text))
	if err == nil && len(list.Content) == 1 && list.Content[0].Value == text && list.Content[0].Style == 0 {
		// A number such as 010, or a word such as yes, would be read as something else.
		if kind, read := yamldoc.Scalar(list.Content[0]); kind != yamldoc.Null && read == text {
			return text
		}
	}
	return rawjson.Quote(text)
}

func jsonNode(head, json string) node {
	n := node{head: head, value: yamldoc.WriteValue(json)}
	if strings.HasPrefix(n.value, "{") {
		for key, member := range rawjson.Members(json) {
			n.children = append(n.children, jsonNode(keyOf(key), member))
		}
	}
	for element := range rawjson.Elements(json) {
		n.children = append(n.children, jsonNode("-", element))
	}
	return n
}

func listNode(head string, names []string) node {
	return jsonNode(head, string(rawjson.AppendStrings(nil, names)))
}

func (n node) lines(indent string) []string {
	line, inner := indent+n.head+" "+n.value, indent+"  "
	if n.value != "" && len(line) <= lineWidth {
		return []string{line}
	}
	head := indent + n.head
	var below []string
	for _, child := range n.children {
		below = append(below, child.lines(inner)...)
	}
	if value := n.value; len(n.children) == 0 {
		if tag, text, _ := strings.Cut(value, " "); strings.HasPrefix(tag, "!") {
			head, value = head+" "+tag, text
		}
		below = wrap(inner, value)
	}
	if head == indent+"-" {
		below[0] = head + " " + strings.TrimPrefix(below[0], inner)
		return below
	}
	return append([]string{head}, below...)
}

// wrap breaks a text into lines that each start with a prefix. YAML reads a line break in a string as one space, so
// it breaks only at a space that stands alone.
func wrap(prefix, text string) []string {
	var lines []string
	start, lastBreak := 0, 0
	for i := 1; i <= len(text); i++ {
		isBreak := i == len(text) || i+1 < len(text) && text[i] == ' ' && text[i-1] != ' ' && text[i+1] != ' '
		if !isBreak {
			continue
		}
		if len(prefix)+i-start > lineWidth && lastBreak > start {
			lines = append(lines, prefix+text[start:lastBreak])
			start = lastBreak + 1
		}
		lastBreak = i
	}
	return append(lines, prefix+text[start:])
}

func joinLines(lines []string) string { return strings.Join(lines, "\n") + "\n" }

func comment(text string) string { return joinLines(wrap("# ", text)) }

// section returns a key with a comment and its entries, or "" if it has none.
func section(about, key string, children []node) string {
	if len(children) == 0 {
		return ""
	}
	return comment(about) + joinLines(node{head: key + ":", children: children}.lines(""))
}

func joinSections(sections ...string) string {
	var text strings.Builder
	for _, section := range sections {
		if section != "" && text.Len() > 0 {
			text.WriteString("\n")
		}
		text.WriteString(section)
	}
	return text.String()
}
