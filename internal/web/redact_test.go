package web

import (
	"net/url"
	"strings"
	"testing"
)

func TestRedactURL(t *testing.T) {
	for address, want := range map[string]string{
		"https://me:pw@host:8443/a%2Fb?token=x#y": "https://host:8443/a%2Fb",
		"https://token@[::1]/s":                   "https://[::1]/s",
		"https://me:p@w@host/s":                   "https://host/s",
		"https://me:p/w?x@host/s":                 "https://host/s",
		"https://host/team@2/s?to=a@b":            "https://host/team@2/s",
		"me:pw@host/s?next=https://other":         "host/s",
		"https://host/\x1b[2J":                    "https://host/ [2J",
	} {
		if got := RedactURL(address); got != want {
			t.Errorf("RedactURL(%q) = %q, want %q", address, got, want)
		}
	}
}

func TestRedactText(t *testing.T) {
	for _, c := range []struct{ secret, text, want string }{
		{"two words", "bad: two\n  words.", "bad: ***."},
		{"postgres://me:p%40ssword@db/x", `login "p@ssword" failed`, `login "***" failed`},
		{"host=db password='a b c d' user=me", "near a b c d", "near ***"},
		{"me:hunter2", "got hunter2", "got ***"},
		{`{"private_key": "abc\ndefgh"}`, `key abc\ndefgh`, "key ***"},
		{`quo"ted`, `value "quo\"ted"`, `value "***"`},
		{"pg", "pg is in pgx", "*** is in pgx"},
		{
			"",
			"run -backend-config=access_key=AKIA -backend-config=key=app",
			"run -backend-config=access_key=*** -backend-config=key=app",
		},
		{"", `Get "https://host/blob?sig=abc": EOF`, `Get "https://host/blob": EOF`},
	} {
		if got := RedactText(c.text, []string{c.secret}); got != c.want {
			t.Errorf("with the secret %q got %q, want %q", c.secret, got, c.want)
		}
	}
}

func FuzzRedactURL(f *testing.F) {
	f.Add("me", "p@ss/word", "/a/b", "x=1")
	f.Fuzz(func(t *testing.T, user, password, path, query string) {
		RedactText(path, []string{password})
		RedactURL(path)
		bare := url.URL{Scheme: "https", Host: "host:8443", Path: "/" + path}
		full := bare
		full.User, full.RawQuery = url.UserPassword(user, password), strings.ToValidUTF8(query, "")
		if got := RedactURL(full.String()); got != bare.String() {
			t.Errorf("RedactURL(%q) = %q", full.String(), got)
		}
	})
}
