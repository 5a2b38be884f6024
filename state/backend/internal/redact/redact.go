// Package redact makes addresses and other programs' words safe to show.
package redact

import (
	"strings"
	"unicode"
)

// Printable replaces the characters that could move a terminal's cursor or break a line.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}

// URL drops the user, password, query and fragment. It works on the text, so the URL need not be valid.
func URL(address string) string {
	scheme, rest, found := strings.Cut(address, "://")
	if !found || strings.ContainsAny(scheme, "?#@:") {
		scheme, rest = "", address
	} else {
		scheme += "://"
	}
	end := strings.IndexAny(rest+"/", "/?#")
	at := strings.LastIndexByte(rest[:end], '@')
	// An unescaped "/", "?" or "#" in a password makes it look like a port that is no number.
	if host := rest[at+1 : end]; !strings.HasSuffix(host, "]") && strings.Contains(host, ":") {
		if port := host[strings.LastIndexByte(host, ':')+1:]; port == "" || strings.Trim(port, "0123456789") != "" {
			at = strings.LastIndexByte(rest, '@')
		}
	}
	rest = rest[at+1:]
	return Printable(scheme + rest[:strings.IndexAny(rest+"?", "?#")])
}
