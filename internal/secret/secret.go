// Package secret answers whether a value may be shown or copied where Terraform's sensitive marks do not tell.
// Ask [MayShow] about a variable or an output, or [Known.MayShow] if the value comes from outside the states.
// Ask [MayShowAttribute] about a provider's attribute.
package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/suggest"
)

var (
	// A name is a secret's if one of secretParts stands anywhere in it, or one of secretWords is a word of it.
	secretParts = strings.Fields(`password passwd passphrase secret token credential privatekey apikey accesskey
		authkey encryptionkey licensekey connectionstring kubeconfig`)
	secretWords = []string{"pass", "pwd", "pw", "psk"}
	// variableParts are further parts, which count in the names that users choose.
	variableParts = strings.Fields("rootpw adminpw bindpw dbpass rootpass adminpass")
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

// isSecretName reports whether a name suggests that its value is a secret.
func isSecretName(name string) bool {
	own := suggest.Words(name)
	if len(own) == 0 || slices.Contains(references, own[len(own)-1]) {
		return false
	}
	joined := strings.Join(own, "")
	return hasPart(joined, secretParts) || hasPart(joined, variableParts) || lo.Some(own, secretWords)
}

func hasPart(name string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
}

// MayShow reports whether a named JSON value seems to hold no secret. A secret shows by its name, by a key inside it,
// or by its form, such as a private key or a URL with a password. A value that Ansible's vault encrypts may be shown,
// and so may a template that only names another variable.
func MayShow(name, json string) bool {
	if rawjson.IsEmpty(json) || json == "true" || json == "false" || rawjson.Get(json, "__ansible_vault") != "" {
		return true
	}
	text := rawjson.Unquote(json)
	if reference().MatchString(text) {
		return true
	}
	if isSecretName(name) || strings.Contains(text, "PRIVATE KEY-----") || hasPasswordInURL(text) ||
		inline().MatchString(text) {
		return false
	}
	for key, member := range rawjson.Members(json) {
		if !MayShow(key, member) {
			return false
		}
	}
	for element := range rawjson.Elements(json) {
		if !MayShow("", element) {
			return false
		}
	}
	return true
}

func hasPasswordInURL(text string) bool {
	_, rest, isURL := strings.Cut(text, "://")
	authority, _, _ := strings.Cut(rest, "/")
	user, _, hasUser := strings.Cut(authority, "@")
	return isURL && hasUser && strings.Contains(user, ":")
}
