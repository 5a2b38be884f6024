package connect

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"tf-inventory/internal/shellwords"
)

// jinja is a template for Ansible that is being put together.
//
// Before ansible-core 2.19, `meta: reset_connection` hands the template to ssh unfilled. So the whole template stands
// between double quotes (see [Connections.argsTemplate]), and must not end them.
type jinja struct{ strings.Builder }

// code appends Jinja. Its own strings take single quotes and no backslash, which Ansible's versions read differently.
func (j *jinja) code(format string, args ...any) { fmt.Fprintf(j, format, args...) }

// awkward matches a quoted word that is harmless, such as "$1", and else a character that text must not have.
var awkward = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[\w$@.]+"|["{\n]`) })

// text appends text that stays text, wherever it came from.
func (j *jinja) text(text string) {
	j.WriteString(awkward().ReplaceAllStringFunc(text, func(match string) string {
		if len(match) > 1 {
			return match
		}
		return "{{ " + jinjaString(match) + " }}"
	}))
}

// words appends words that are quoted for a shell, each after a space.
func (j *jinja) words(words ...string) {
	if len(words) > 0 {
		j.text(" " + shellwords.Join(words))
	}
}

// set gives a Jinja variable the text that a template makes.
func (j *jinja) set(name, template string) { j.code("{%% set %s %%}%s{%% endset %%}", name, template) }

// asText returns a template that gives just the text.
func asText(text string) string {
	var j jinja
	j.text(text)
	return j.String()
}

// jinjaString returns an expression whose value is the text.
func jinjaString(text string) string {
	var format strings.Builder
	var codes []string
	for _, r := range text {
		if r < ' ' || strings.ContainsRune(`'"\{}%`, r) {
			format.WriteString("%c")
			codes = append(codes, fmt.Sprint(r))
		} else {
			format.WriteRune(r)
		}
	}
	if len(codes) == 0 {
		return "'" + text + "'"
	}
	return "('" + format.String() + "' % (" + strings.Join(codes, ", ") + "))"
}

// asTemplate returns a setting as a template: the user's own, or else the text.
func (s Setting) asTemplate() string {
	if s.Written.IsTemplate() {
		return s.Written.Text()
	}
	return asText(s.Text)
}
