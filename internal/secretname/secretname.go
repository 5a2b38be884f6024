// Package secretname tells from its name whether an output or a variable is likely to be a secret.
package secretname

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"tf-inventory/internal/rawjson"
)

var (
	// A name is a secret's if one of the parts stands anywhere in it, or one of the words stands alone.
	parts = []string{
		"password",
		"passwd",
		"passphrase",
		"secret",
		"token",
		"credential",
		"privatekey",
		"apikey",
		"accesskey",
		"authkey",
		"encryptionkey",
		"licensekey",
		"connectionstring",
		"kubeconfig",
		"rootpw",
		"adminpw",
		"bindpw",
		"dbpass",
		"rootpass",
		"adminpass",
	}
	words = []string{"pass", "pwd", "pw", "psk"}
	// A name that ends in one of these tells about a secret, as private_key_file does, and is none itself.
	references = []string{
		"file", "filename", "path", "dir", "id", "ids", "arn", "name", "names", "url", "endpoint", "version", "length",
		"ttl", "enabled", "authentication",
	}
)

var (
	// reference is a template that only names another variable, or one of the environment.
	reference = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\{\{\s*([\w.]+|lookup\(['"]env['"],\s*['"]\w+['"]\))\s*\}\}$`)
	})
	// inline is a password within a connection string, a command, a header or the address of a web hook.
	inline = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(password|passwd|pwd|token|secret|api[-_]?key)=[^\s{]|sshpass\s+-p|` +
			`--(password|token|secret)\s+[^\s{-]|(bearer|authorization:\s*basic)\s+[^\s{]|` +
			`hooks\.slack\.com/services/|/api/webhooks/|api\.telegram\.org/bot`)
	})
)

// Matches reports whether a name suggests that its value is a secret.
func Matches(name string) bool {
	own := Words(name)
	if len(own) == 0 || slices.Contains(references, own[len(own)-1]) {
		return false
	}
	joined := strings.Join(own, "")
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(joined, part) }) ||
		slices.ContainsFunc(words, func(word string) bool { return slices.Contains(own, word) })
}

// IsIn reports whether a named JSON value seems to hold a secret: by its name, by a key inside it, or by being
// a private key or a URL with a password. A value that Ansible's vault encrypts holds none,
// and neither does a template that only names another variable.
func IsIn(name, json string) bool {
	if rawjson.IsEmpty(json) || json == "true" || json == "false" || rawjson.Get(json, "__ansible_vault") != "" {
		return false
	}
	text := rawjson.Unquote(json)
	if reference().MatchString(text) {
		return false
	}
	if Matches(name) || strings.Contains(text, "PRIVATE KEY-----") || hasPasswordInURL(text) ||
		inline().MatchString(text) {
		return true
	}
	for key, member := range rawjson.Members(json) {
		if IsIn(key, member) {
			return true
		}
	}
	for element := range rawjson.Elements(json) {
		if IsIn("", element) {
			return true
		}
	}
	return false
}

func hasPasswordInURL(text string) bool {
	_, rest, isURL := strings.Cut(text, "://")
	authority, _, _ := strings.Cut(rest, "/")
	user, _, hasUser := strings.Cut(authority, "@")
	return isURL && hasUser && strings.Contains(user, ":")
}

// Words splits a name at punctuation and at the humps of camel case, and gives lower case.
func Words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
