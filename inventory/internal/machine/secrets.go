package machine

import (
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secretname"
)

// Providers keep secrets under names like these without marking them.
var (
	secretParts = strings.Fields(`password passwd passphrase secret token credential privatekey apikey accesskey
		authkey encryptionkey rawkey productkey metadata userdata customdata vendordata cloudinit cloudconfig script
		ignition sysprep unattend extraconfig guestcustomization personality connectionstring encryptedkey licensekey
		consoleurl consolews kubeconfig runonce commandline`)
	secretWords = []string{"pass", "pwd", "pw", "psk", "kvm", "vapp"}
	// These count only as a resource's own attribute. Nested, they are harmless words.
	secretAttributes = []string{
		"env", "environment", "environment_variables", "command", "entrypoint", "upload", "cmdline", "args", "xml",
		"healthcheck", "container_logs", "file", "execs", "exec", "xenstore",
	}
	labelAttributes = []string{"labels", "effective_labels", "terraform_labels", "tags", "tags_all", "freeform_tags"}
)

// carriesSecrets reports whether an attribute's name suggests that it may hold a secret.
func carriesSecrets(name string) bool {
	words := secretname.Words(name)
	joined := strings.Join(words, "")
	if joined == "metadataoptions" {
		return false
	}
	// "description" and "subscription" only happen to contain "script".
	joined = strings.ReplaceAll(strings.ReplaceAll(joined, "descript", ""), "subscript", "")
	hasPart := slices.ContainsFunc(secretParts, func(part string) bool { return strings.Contains(joined, part) })
	// LXD keeps each environment variable under a key that starts so.
	return hasPart || hasAny(words, secretWords) || strings.HasPrefix(name, "environment.")
}

// AppendAttributes appends an object of the named attributes. With all, it also has every other attribute
// except those that may carry a secret.
func (m *Machine) AppendAttributes(out []byte, names []string, all bool) []byte {
	out = append(out, '{')
	for name, value := range rawjson.Members(m.Attributes.Raw()) {
		switch {
		case slices.Contains(names, name), all && slices.Contains(labelAttributes, name):
			out = appendValue(rawjson.AppendKey(out, name), value, false)
		case all && !carriesSecrets(name) && !slices.Contains(secretAttributes, name):
			out = appendValue(rawjson.AppendKey(out, name), value, true)
		}
	}
	return append(out, '}')
}

func appendValue(out []byte, raw string, dropCarriers bool) []byte {
	switch {
	case raw == rawjson.Sensitive:
		return append(out, "null"...)
	case rawjson.IsObject(raw):
		out = append(out, '{')
		for key, value := range rawjson.Members(raw) {
			if !dropCarriers || !carriesSecrets(key) {
				out = appendValue(rawjson.AppendKey(out, key), value, dropCarriers)
			}
		}
		return append(out, '}')
	case rawjson.IsArray(raw):
		out = append(out, '[')
		for element := range rawjson.Elements(raw) {
			out = appendValue(rawjson.AppendComma(out), element, dropCarriers)
		}
		return append(out, ']')
	}
	return rawjson.AppendCompact(out, raw)
}
