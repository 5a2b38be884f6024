package expr

import (
	"strings"
	"sync"
	"testing"

	"tf-inventory/internal/expr/lang"
	"tf-inventory/internal/rawjson"
)

// The comparison with Ansible's own answers is in the tests of package groups.

type mapVars map[string]string

func (v mapVars) Lookup(name string) (string, bool) {
	json, ok := v[name]
	return json, ok
}

var machine = mapVars{
	"name":   `"web-1"`,
	"secret": `"hunter2"`,
	"labels": "{\n  \"env\": \"prod\",\n  \"a.b\": 1,\n  \"role\": \"web\"\n}",
	"nics":   `[ {"ip": "10.0.0.5", "nat": true}, {"ip": "10.0.1.5", "nat": false} ]`,
	"keys":   `["a", ` + rawjson.Sensitive + `, "c"]`,
	"nested": `{"keys": [` + rawjson.Sensitive + `]}`,
	"big":    `123456789012345678901234567890`,
	"whole":  `2.0`,
	"empty":  "[\n]",
	"text":   `"a\"\\\n\u0001\u00e9\ud83d\ude00"`,
}

func evaluate(source string) (string, error) {
	program, err := Compile(source)
	if err != nil {
		return "", err
	}
	return program.JSON(machine)
}

func checkResults(t *testing.T, cases map[string]string) {
	t.Helper()
	for source, want := range cases {
		if got, err := evaluate(source); got != want {
			t.Errorf("%s = %s (%v), want %s", source, got, err, want)
		}
	}
}

func TestResultsAreCompactAndExact(t *testing.T) {
	checkResults(t, map[string]string{
		"labels":                     `{"env":"prod","a.b":1,"role":"web"}`,
		"labels | combine({'0': 1})": `{"env":"prod","a.b":1,"role":"web","0":1}`,
		"labels['a.b']":              `1`,
		"[big, big + 1, whole]":      `[123456789012345678901234567890,123456789012345678901234567891,2.0]`,
		"text":                       `"a\"\\\n\u0001é😀"`,
		"empty or 'no'":              `"no"`,
		"{1: 'a', '1': 'b'}":         `{"1":"b"}`,
		"name |\n  upper\n":          `"WEB-1"`,
		"['b', 'a'] | union(['c'])":  `["b","a","c"]`,
	})
}

func TestHiddenElementsAreUndefined(t *testing.T) {
	checkResults(t, map[string]string{
		"keys[0]":                       `"a"`,
		"keys | length":                 `3`,
		"keys[1] | default('d')":        `"d"`,
		"keys[-2] is defined":           `false`,
		"keys | select('defined')":      `["a","c"]`,
		"keys | map('default', '-')":    `["a","-","c"]`,
		"nested['keys'].0 is undefined": `true`,
	})
	for _, source := range []string{
		"keys", "keys.1", "nested", "[nested]", "keys[1:]",
		"keys | string", "keys | to_json", "nested | to_yaml", "keys | join",
		"'' ~ nested", "nested | dict2items", "nested | pprint",
		"'%s' % nested", "keys[1].__tf_inventory_hidden", "keys | md5",
	} {
		if got, err := evaluate(source); !IsUndefined(err) {
			t.Errorf("%s = %s (%v), want it undefined", source, got, err)
		}
	}
}

func TestEvaluationErrors(t *testing.T) {
	for source, want := range map[string]string{
		"ubuntu":                         "ubuntu is undefined",
		"labels.team | upper":            "labels.team is undefined",
		"nope.a[0].b":                    "nope is undefined",
		"labels[secret]":                 "labels[secret] is undefined",
		"empty |\n  first":               "empty | first is undefined",
		"'a' if empty":                   "'a' if empty is undefined: the condition is false and there is no else",
		"name + 1":                       "cannot apply + to a string and an integer",
		"labels.env > 3":                 "cannot compare a string with an integer",
		"nics | dict2items | first":      "dict2items: needs a map, not a list",
		"labels.team | mandatory(1) | d": "mandatory: labels.team is undefined",
		"labels.items": "the result is the method items; " +
			"call it with items(), or write ['items'] for a key of that name",
		"range(2)":      "the result is a range; add `| list`",
		"'nan' | float": "the result is not a finite number",
		"omit":          "the result is omit",
		"9 | random": "random: needs a string or an integer as its seed, " +
			"such as seed=inventory_hostname, so that every run agrees",
		"'%Y' | strftime": "strftime: needs the seconds since 1970, since rules do not read the clock",
	} {
		_, err := evaluate(source)
		if err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
		wantUndefined := strings.Contains(want, "undefined") && !strings.HasPrefix(want, "mandatory")
		if IsUndefined(err) != wantUndefined || IsLimit(err) {
			t.Errorf("%s: %v is of the wrong class", source, err)
		}
	}
}

// everyCall returns a call of each function for each way to fill up to three places with the given operands.
func everyCall(operands ...string) []string {
	forms := []string{"@[@]", "@ % @", "@(@)"}
	addCalls := func(start string) {
		forms = append(forms, start+"()", start+"(@)", start+"(@, @)", start+"(**{@: @})")
	}
	tables := map[string]*lang.Table{"@ | ": library.Filters(), "@ is ": library.Tests(), "": library.Globals()}
	for start, functions := range tables {
		for _, name := range functions.Names() {
			addCalls(start + name)
		}
	}
	for _, name := range library.Methods().Names() {
		addCalls("@." + name)
	}
	var calls []string
	for len(forms) > 0 {
		form := forms[len(forms)-1]
		forms = forms[:len(forms)-1]
		if !strings.Contains(form, "@") {
			calls = append(calls, form)
			continue
		}
		for _, operand := range operands {
			forms = append(forms, strings.Replace(form, "@", operand, 1))
		}
	}
	return calls
}

func TestNoCallPanicsOrQuotesData(t *testing.T) {
	operands := []string{"secret", "[secret]", "{secret: secret}", "('({%\\\\' ~ secret)", "none", "(-1)", "0", "''"}
	for _, source := range everyCall(operands...) {
		if _, err := evaluate(source); err != nil && strings.Contains(strings.ToLower(err.Error()), "hunter2") {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	program, err := Compile(`nics | selectattr('ip', 'match', '10.0.\d') | map(attribute='ip')
		| join(name | regex_replace('x*', ''))`)
	if err != nil {
		t.Fatal(err)
	}
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			for range 200 {
				if got, err := program.JSON(machine); got != `"10.0.0.5web-110.0.1.5"` {
					t.Errorf("got %s (%v)", got, err)
					return
				}
			}
		})
	}
	all.Wait()
}
