package expr

import (
	"encoding/json"
	"strings"
	"testing"
)

const (
	aboutBraces      = "a rule is already an expression: leave out the {{ }}, and join pieces with ~"
	aboutQuotes      = `fixed text needs quotes of its own inside the YAML string, as in "'text'"`
	aboutParentheses = "to look into the result of a filter, put it in parentheses: (items | first).name"
)

func TestSyntaxErrors(t *testing.T) {
	// Each case is the source, the reason, the pointer and the hint.
	for _, c := range [][4]string{
		{"name | uper", `unknown filter "uper"`, "       ^", `did you mean "upper"?`},
		{"'я' | ansible.builtin.regex_repalce('a')", `unknown filter "ansible.builtin.regex_repalce"`,
			"      ^", `did you mean "regex_replace"?`},
		{"name is defind", `unknown test "defind"`, "        ^", `did you mean "defined"?`},
		{"name | match('a')", `unknown filter "match"`, "       ^", "it is a test: write `value is match`"},
		{"int(name)", `unknown function "int"`, "^", "it is a filter: write `value | int`"},
		{"tags | select('equals', 1)", `unknown test "equals"`, "       ^", `did you mean "equalto"?`},
		{"lookup('env', 'HOME')", `the function "lookup" is not supported`, "^",
			"rules read no files, environment or clock and run no commands; use it in the playbook or in `vars`"},
		{"{{ name }}", "unexpected {{", "^", aboutBraces},
		{"web-{{ name }}", `expected ":", found "}"`, "            ^", aboutBraces},
		{"env = 'prod'", `expected an operator or the end of the expression, found "="`,
			"    ^", "write == to compare"},
		{"a && b", `unexpected character '&'`, "  ^", "the logical operators are `and`, `or` and `not`"},
		{"nics | first.ip", `expected the end of the name, found "."`, "            ^", aboutParentheses},
		{"/usr/bin/python3", `expected a value, found "/"`, "^", aboutQuotes},
		{"~/.ssh/id_rsa", `expected a value, found "~"`, "^", aboutQuotes},
		{"-o StrictHostKeyChecking=no",
			`expected an operator or the end of the expression, found "StrictHostKeyChecking"`, "   ^", aboutQuotes},
		{"ops@example.org", `unexpected character '@'`, "   ^", aboutQuotes},
		{"name +", "expected a value, found the end of the expression", "      ^"},
		{"[1, 2", `expected "," or "]", found the end of the expression`, "     ^"},
		{"a ~ 'b", "the string has no closing quote", "    ^"},
		{"name | replace('a')", `replace needs the argument "new"`, "       ^"},
		{"name | sort(revers=true)", `sort has no argument named "revers"; did you mean "reverse"?`, "       ^"},
		{"name is match('(a')", "bad regular expression: missing )", "        ^"},
		{"tags | select('match', '*')", "bad regular expression: nothing to repeat", "       ^"},
		{`name | regex_replace('a', '\\1')`, "bad replacement: a reference to a group that is not there", "       ^"},
		{"ip | ipaddr('addrss')", `unknown ipaddr query "addrss"; did you mean "address"?`, "     ^"},
	} {
		want := strings.TrimSpace(c[1] + "\n  " + c[0] + "\n  " + c[2] + "\n" + c[3])
		if _, err := Compile(c[0]); err == nil || err.Error() != want {
			t.Errorf("got\n%v\nwant\n%s", err, want)
		}
	}
}

func TestPointerShowsOnlyTheFaultyPart(t *testing.T) {
	_, err := Compile("name\n~ " + strings.Repeat("a ~ ", 50) + "? " + strings.Repeat("b", 100) + "\n~ c")
	want := "unexpected character '?'\n  ..." + strings.Repeat("a ~ ", 15) +
		"? " + strings.Repeat("b", 58) + "...\n  " +
		strings.Repeat(" ", 63) + "^"
	if err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func TestBadTemplatesAndConditions(t *testing.T) {
	for source, want := range map[string]string{
		"{{ name":                  `expected "}}", found the end of the expression`,
		"{% if name %}a":           "expected {% endif %}",
		"{% for a in b %}":         `unexpected "for"`,
		"a{% endif %}":             `unexpected "endif"`,
		"{# a":                     "the comment has no closing #}",
		"a {{ name | no_filter }}": `unknown filter "no_filter"`,
	} {
		if _, err := CompileTemplate(source); err == nil || !strings.HasPrefix(err.Error(), want+"\n") {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
	}
	// As text these would always be true.
	for _, source := range []string{"{{ a }} == {{ b }}", "{{ n }} > 3", "{% if a %}True{% endif %}"} {
		if _, err := CompileCondition(source); err == nil {
			t.Errorf("the condition %s compiles", source)
		}
	}
}

func FuzzCompile(f *testing.F) {
	for _, seed := range []string{
		"nics.0.ip if nics[0].nat else labels['env'] | default('x', true)",
		"not 1 < big <= 2 ** 99 // -3.5e1 % 0x1f and name[1:-1:2] is not in ('a', \"\\x41\\n\")",
		"{'a': [1, (2,)], name: none} | combine(labels, recursive=true) | to_nice_yaml | from_yaml | dict2items",
		`name | regex_replace('(?P<a>\\w+?)(?<!x)[^\\W-]{1,2}|(?i:b)', '\\g<a>\\1') | wordwrap(3) | indent`,
		"'%-5s %(a)d'.format(*keys, **labels) ~ '{0!r:>{1},.2f}'.format(1, 2) ~ '%05.1f' % whole",
		"{% if name %}a{{- nics | map(attribute='ip') | ipaddr('10.0.0.0/8') }}{# c #}{% else %}b{% endif -%}",
		"('2020-01-02 03:04:05' | to_datetime('%Y-%m-%d %H:%M:%S')).strftime('%-d %b') " +
			"is version('1.2', '>', version_type='pep440')",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, compile := range []func(string) (*Program, error){Compile, CompileCondition, CompileTemplate} {
			program, err := compile(source)
			if err != nil {
				if !strings.Contains(err.Error(), "^") {
					t.Errorf("no pointer in %v", err)
				}
				continue
			}
			if result, err := program.JSON(machine); err == nil && !json.Valid([]byte(result)) {
				t.Errorf("%q is not JSON", result)
			}
		}
	})
}
