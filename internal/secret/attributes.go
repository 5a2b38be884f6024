package secret

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/suggest"
)

// Providers keep secrets under names like these without marking them.
var (
	attributeParts = strings.Fields(`rawkey productkey metadata userdata customdata vendordata cloudinit cloudconfig
		script ignition sysprep unattend extraconfig guestcustomization personality encryptedkey consoleurl consolews
		runonce commandline`)
	attributeWords = []string{"kvm", "vapp"}
	// These count only as a resource's own attribute. Nested, they are harmless words.
	topLevelAttributes = strings.Fields(`env environment environment_variables command entrypoint upload cmdline args
		xml healthcheck container_logs file execs exec xenstore`)
)

// MayShowAttribute reports whether an attribute of a resource may be shown when the user has not named it.
// It is stricter than [MayShow]: user data, for example, often holds a secret, so it is never shown.
func MayShowAttribute(name string) bool {
	return MayShowKey(name) && !slices.Contains(topLevelAttributes, name)
}

// MayShowKey is [MayShowAttribute] for a key inside an attribute.
func MayShowKey(name string) bool {
	words := suggest.Words(name)
	joined := strings.Join(words, "")
	if joined == "metadataoptions" {
		return true
	}
	// "description" and "subscription" only happen to contain "script".
	joined = strings.ReplaceAll(strings.ReplaceAll(joined, "descript", ""), "subscript", "")
	// LXD keeps each environment variable under a key that starts with "environment.".
	return !hasPart(joined, secretParts) && !hasPart(joined, attributeParts) &&
		!lo.Some(words, secretWords) && !lo.Some(words, attributeWords) && !strings.HasPrefix(name, "environment.")
}

var passwordWords = strings.Fields("passwd passphrase pass pw pwd psk pin secret token key apikey hash salt")

// MayShowAsAddress reports whether a sensitive value with this name may be shown as a host's address. A password can
// have the form of a host name, so "admin_token" may not. Unlike [MayShow], it lets "token_servers" pass.
func MayShowAsAddress(name string) bool {
	return !strings.Contains(strings.ToLower(name), "password") && !suggest.EndsInWord(name, passwordWords)
}
