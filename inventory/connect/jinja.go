package connect

import (
	"fmt"
	"strings"

	"tf-inventory/internal/shellwords"
)

// jinja is a template for Ansible that is being put together. Ansible compiles it anew for each task on each host, so
// what can wait for a new connection is left to the shell.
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
		// A quoted word with no space, such as "$1", does no harm between double quotes.
		word, _, isClosed := strings.Cut(text[i+1:], `"`)
		if text[i] == '"' && isClosed && !strings.ContainsAny(word, " \t\r\n'{") && !strings.HasSuffix(word, `\`) {
			j.WriteString(text[:i+len(word)+2])
			text = text[i+len(word)+2:]
			continue
		}
		j.code(text[:i], "{{ ", jinjaString(text[i:i+1]), " }}")
		text = text[i+1:]
	}
}

// words appends words that are quoted for a shell, each after a space.
func (j *jinja) words(words ...string) {
	if len(words) > 0 {
		j.text(" " + shellwords.Join(words))
	}
}

// option appends -o and, as one word, what write appends. Ansible's quote filter uses no backslash, so rsync, to which
// `synchronize` hands the arguments, reads the word as Ansible does.
func (j *jinja) option(write func()) {
	j.code(" -o {% set _option %}")
	write()
	j.code("{% endset %}{{ _option | quote }}")
}

// capture gives a Jinja variable the text that a user's template makes, and returns the variable's name.
func (j *jinja) capture(name, template string) string {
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
