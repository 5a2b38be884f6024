package expr

import (
	"errors"
	"testing"
)

func getenv(name string) string {
	return map[string]string{"USER": "deploy", "PASS": " {{ hunter2 }} "}[name]
}

func TestFillEnv(t *testing.T) {
	for text, want := range map[string]string{
		"pa{{ss}}{% word":                                "pa{{ss}}{% word",
		"lookup('env', 'USER') {{ x }} q(":               "lookup('env', 'USER') {{ x }} q(",
		"{{ lookup('env', 'USER') }}":                    "deploy",
		`a/{{lookup("ansible.builtin.env","USER")}}/b`:   "a/deploy/b",
		"{{ lookup('env', 'PASS') | trim }}":             "{{ hunter2 }}",
		"{{ lookup('env', 'UNSET') }}":                   "",
		"{{ lookup('env', 'UNSET', default=5) }}":        "5",
		"{{ lookup('env', 'UNSET') | default(1, true)}}": "1",
		"{{ lookup('env', 'USER', 'USER') }}":            "deploy,deploy",
		"{{ query('env', 'USER') | first | upper }}":     "DEPLOY",
	} {
		if got, err := FillEnv(text, getenv); got != want || err != nil {
			t.Errorf("%s gives %q (%v), want %q", text, got, err, want)
		}
	}
}

func TestFillEnvFailures(t *testing.T) {
	for text, want := range map[string]error{
		"{{ lookup('file', '/key') | default('x') }}":     errOtherLookup,
		"{{ 1 if true else q('pi' ~ 'pe') or q('url') }}": errOtherLookup,
		"{{ lookup('pi' ~ 'pe', 'id') }}":                 errOtherLookup,
		"{{ lookup('env', 'USER') | hunter2 }}":           errEnvSyntax,
		"{{ lookup('env', USER) }}":                       errEnvUndefined,
		"{{ lookup('env', 'UNSET', default=undef()) }}":   errEnvUndefined,
		"{{ lookup('env', 'PASS') | from_json }}":         errEnvFailed,
	} {
		if got, err := FillEnv(text, getenv); got != "" || !errors.Is(err, want) {
			t.Errorf("%s gives %q (%v), want %v", text, got, err, want)
		}
	}
}

func FuzzFillEnv(f *testing.F) {
	f.Add("a{{ lookup('env', 'USER', default='x') | upper }}")
	f.Add("{{ q() }}")
	f.Fuzz(func(t *testing.T, text string) {
		filled, err := FillEnv(text, getenv)
		if !lookupCall().MatchString(text) && (filled != text || err != nil) {
			t.Errorf("text without a lookup became %q (%v)", filled, err)
		}
	})
}
