package builtin

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/expr/py"
	"tf-inventory/internal/yamldoc"
)

func isYAMLBreak(r rune) bool { return strings.ContainsRune("\n\r\u0085\u2028\u2029", r) }

func needsYAMLEscape(r rune) bool {
	return r != '\n' && (r < ' ' || r > '~' && r < 0xa0 || r == 0xfeff || r > 0xfffd)
}

func (w *yamlWriter) scalar(v py.Value, isKey bool) {
	switch v.Kind {
	case py.KindString:
		w.string(v.Str, !isKey)
	case py.KindNone, py.KindBool, py.KindInt:
		w.word(py.CompactJSON(v))
	case py.KindFloat:
		text := strings.NewReplacer("inf", ".inf", "nan", ".nan").Replace(v.Text())
		if !strings.Contains(text, ".") {
			text = strings.Replace(text, "e", ".0e", 1)
		}
		w.word(text)
	case py.KindTime:
		w.word(v.Text())
	default:
		panic(v.WrongType("a value that YAML can hold"))
	}
}

func (w *yamlWriter) string(s string, mayFold bool) {
	switch {
	case strings.ContainsFunc(s, needsYAMLEscape) || strings.Contains(s, " \n") || strings.Contains(s, "\n "):
		w.word(`"`)
		w.doubleQuoted([]rune(s), mayFold)
		w.put(`"`)
	case canBePlain(s, w.inFlow):
		w.word("")
		w.folded([]rune(s), mayFold)
	default:
		w.word("'")
		w.folded([]rune(strings.ReplaceAll(s, "'", "''")), mayFold)
		w.put("'")
	}
}

func canBePlain(s string, inFlow bool) bool {
	kind, _ := yamldoc.Scalar(&yaml.Node{Value: s})
	if kind != yamldoc.String || s == "=" || s == "<<" || yamlTimestamp().MatchString(s) {
		return false
	}
	spaced := s + " "
	startsLikeSyntax := strings.ContainsAny(s[:1], " #,[]{}&*!|>'\"%@`") ||
		strings.HasPrefix(s, "---") || strings.HasPrefix(s, "...") ||
		strings.HasPrefix(spaced, "- ") || strings.HasPrefix(spaced, "? ")
	holdsSyntax := strings.Contains(spaced, ": ") || strings.Contains(s, " #") ||
		inFlow && strings.ContainsAny(s, ",?[]{}:")
	losesSpace := strings.HasSuffix(s, " ") || strings.ContainsFunc(s, isYAMLBreak)
	return !startsLikeSyntax && !holdsSyntax && !losesSpace
}

// foldsAt reports whether a line that is too long may end at the space text[i].
func (w *yamlWriter) foldsAt(text []rune, i int) bool {
	return text[i] == ' ' && w.column > w.width && i > 0 && i < len(text)-1 && text[i-1] != ' '
}

// folded writes plain or single-quoted text.
func (w *yamlWriter) folded(text []rune, mayFold bool) {
	afterBreak := false
	for i, r := range text {
		switch {
		case mayFold && w.foldsAt(text, i) && text[i+1] != ' ':
			w.newline()
		case isYAMLBreak(r):
			if !afterBreak && r == '\n' {
				w.lineBreak("\n")
			}
			w.lineBreak(string(r))
		default:
			if afterBreak {
				w.newline()
			}
			w.put(string(r))
		}
		afterBreak = isYAMLBreak(r)
	}
	if afterBreak {
		w.newline()
	}
}

func (w *yamlWriter) doubleQuoted(text []rune, mayFold bool) {
	const escapable, letters = "\x00\a\b\t\n\v\f\r\x1b\"\\", `0abtnvfre"\`
	for i, r := range text {
		switch at := strings.IndexRune(escapable, r); {
		case at >= 0:
			w.put(`\` + letters[at:at+1])
		case isYAMLBreak(r):
			w.put(map[rune]string{0x85: `\N`, 0x2028: `\L`, 0x2029: `\P`}[r])
		case needsYAMLEscape(r):
			escape := py.EscapeRune(r)
			w.put(escape[:2] + strings.ToUpper(escape[2:]))
		case mayFold && w.foldsAt(text, i):
			w.newline()
			if text[i+1] == ' ' {
				w.put(`\`)
			}
		default:
			w.put(string(r))
		}
	}
}
