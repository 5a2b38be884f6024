package connect

import (
	"fmt"
	"strings"

	"tf-inventory/internal/shellwords"
)

// jinja is a template for Ansible that is being put together. Ansible compiles it anew for each task on each host, so
// what can wait for a new connection is left to the shell. The usual template has no filter either: at the first one,
// each of Ansible's workers loads them all, which costs as much as a third of the template.
//
// Before ansible-core 2.19, `meta: reset_connection` hands the template to ssh unfilled. So the whole template stands
// between double quotes (see [Connections.argsTemplate]), and must not end them.
type jinja struct{ strings.Builder }

// code appends Jinja. Its own strings take single quotes and no backslash, which Ansible's versions read differently.
func (j *jinja) code(parts ...string) {
	for _, part := range parts {
		j.WriteString(part)
	}
}

// text appends text that stays text, wherever it came from.
func (j *jinja) text(text string) {
	for {
		i := strings.IndexAny(text, "\"{\n")
		if i < 0 {
			j.WriteString(text)
			return
		}
		before, mark, rest := text[:i], text[i:i+1], text[i+1:]
		j.WriteString(before)
		word, afterWord, isClosed := strings.Cut(rest, `"`)
		switch {
		case mark == "{" && rest != "" && !strings.ContainsAny(rest[:1], "{%#\"\n"):
			j.code(mark)
		case mark != `"`:
			j.code("{{ ", jinjaString(mark), " }}")
		case isClosed && !strings.ContainsAny(word, " \t\r\n'{\\") && !strings.HasSuffix(j.String(), `\`):
			// A quoted word with no space, such as "$1", does no harm between double quotes.
			j.code(`"`, word, `"`)
			rest = afterWord
		default:
			// Unfilled, the quote in the comment cancels this one. Ansible has nothing to compile for a comment.
			j.code(`{#"#}"`)
		}
		text = rest
	}
}

// words appends words that are quoted for a shell, each after a space.
func (j *jinja) words(words ...string) {
	if len(words) > 0 {
		j.text(" " + shellwords.Join(words))
	}
}

// quotedQuote is a single quote between a shell's single quotes. It has no backslash, so rsync, to which `synchronize`
// hands the arguments, reads the word as Ansible does.
const quotedQuote = `'"'"'`

// textInQuotes appends text that stands between a shell's single quotes.
func (j *jinja) textInQuotes(text string) { j.text(strings.ReplaceAll(text, "'", quotedQuote)) }

// valueInQuotes is textInQuotes for the value of an expression. It needs setQuotes.
func (j *jinja) valueInQuotes(expression string) { j.code("{{ ", expression, ".replace(*_quotes) }}") }

var setQuotes = "{% set _quotes = " + jinjaString("'") + ", " + jinjaString(quotedQuote) + " %}"

// orElse returns an expression for a variable, or for the fallback if the variable is not defined.
func orElse(variable, fallback string) string {
	return "(" + variable + " if " + variable + " is defined else " + fallback + ")"
}

// capture gives a Jinja variable the text that a user's template makes, and returns the variable's name.
func (j *jinja) capture(name, template string) string {
	if strings.Contains(template, `"`) && !strings.Contains(template, "'") {
		// Unfilled, the comments put the template between single quotes, where its double quotes end nothing.
		template = `{#"'#}` + template + `{#'"#}`
	}
	j.code("{% set ", name, " %}", template, "{% endset %}")
	return name
}

// valueOf returns an expression for a setting: for the user's template, which it captures in a variable of the given
// name, or else for the text.
func (j *jinja) valueOf(name string, s Setting) string {
	if s.hasTemplate() {
		return j.capture(name, s.Written.Text())
	}
	return jinjaString(s.Text)
}

// hasTemplate is false for an encrypted value, whose text is not known.
func (s Setting) hasTemplate() bool { return s.Written.IsTemplate() && !s.Written.IsVault() }

// jinjaString returns an expression whose value is the text.
func jinjaString(text string) string {
	isAwkward := func(r rune) bool { return r < ' ' || strings.ContainsRune(`'"\{}%`, r) }
	if !strings.ContainsFunc(text, isAwkward) {
		return "'" + text + "'"
	}
	var format strings.Builder
	var codes []string
	for _, r := range text {
		if isAwkward(r) {
			format.WriteString("%c")
			codes = append(codes, fmt.Sprint(r))
		} else {
			format.WriteRune(r)
		}
	}
	return "('" + format.String() + "' % (" + strings.Join(codes, ", ") + "))"
}
