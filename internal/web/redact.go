package web

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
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

// RedactURL drops the user, password, query and fragment. It works on the text, so the URL need not be valid.
func RedactURL(address string) string {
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

const mask = "***"

// IsSecretName reports whether a setting or an environment variable of this name may hold a credential.
func IsSecretName(name string) bool {
	name = strings.ToLower(name)
	for word := range strings.FieldsSeq("secret passw passphrase token conn_str credentials auth _key private") {
		if strings.Contains(name, word) {
			return name != "workspace_key_prefix" && name != "secret_suffix" && !strings.HasPrefix(name, "skip_")
		}
	}
	return false
}

// RedactText masks the given secrets, the passwords within them, and the credentials of any URL.
func RedactText(text string, secrets []string) string {
	var pieces []string
	for _, secret := range secrets {
		for _, piece := range append(innerSecrets(secret), secret) {
			quoted := strconv.Quote(piece)
			decoded, _ := url.PathUnescape(piece)
			pieces = append(pieces, piece, quoted[1:len(quoted)-1], url.QueryEscape(piece), decoded)
		}
	}
	slices.SortFunc(pieces, func(a, b string) int { return len(b) - len(a) })
	for _, piece := range pieces {
		// Programs wrap their messages, so any space may have become a line break.
		words := strings.Fields(piece)
		for i, word := range words {
			words[i] = regexp.QuoteMeta(strings.ToValidUTF8(word, "\uFFFD"))
		}
		pattern := strings.Join(words, `\s+`)
		if len(piece) < 6 {
			pattern = `\b` + pattern + `\b`
		}
		if re, err := regexp.Compile(pattern); err == nil && len(words) > 0 {
			text = re.ReplaceAllLiteralString(text, mask)
		}
	}
	text = regexp.MustCompile(`[a-zA-Z][a-zA-Z0-9+.-]*://[^\s"]+`).ReplaceAllStringFunc(text, RedactURL)
	const assignment = `(?i)((?:password|secret|token|passphrase|_key|conn_str)\s*=\s*)("[^"]*"|'[^']*'|\S+)`
	return regexp.MustCompile(assignment).ReplaceAllString(text, "${1}"+mask)
}

// innerSecrets finds what a program might repeat out of a connection string, a "user:password" or a key file.
func innerSecrets(secret string) (pieces []string) {
	for _, pattern := range []string{
		`://[^:]*:(.+)@`,
		`^[^:/\s]+:([^/].*)$`,
		`(?i)(?:password|sig)\s*=\s*(?:'([^']*)'|([^\s&]+))`,
		`(?i)(?:key|secret|token|passphrase)"?\s*[:=]\s*"((?:[^"\\]|\\.)+)"`,
		`(?m)^([A-Za-z0-9+/=]{40,})$`,
	} {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(secret, -1) {
			pieces = append(pieces, match[1:]...)
			// A parser that stops at one of these repeats what came before it.
			endsURLPart := func(r rune) bool { return strings.ContainsRune("/?#@", r) }
			pieces = append(pieces, strings.FieldsFunc(match[1], endsURLPart)...)
		}
	}
	return pieces
}
