package machine

import (
	"slices"
	"strings"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secretname"
	"tf-inventory/state"
)

const hiddenAddressAdvice = "has no address: its value in a sensitive output may be a host name or a password\n" +
	"make the value an object such as {host = ...}, or set include_sensitive"

// sensitiveMachine makes the machine of an entry in a sensitive output. A password can have the form of a host name,
// and an address is shown to everyone, so a value counts only if something says that it is an address.
func (r *OutputReader) sensitiveMachine(resource *state.Resource, entry outputEntry, includeSensitive bool) Machine {
	isCalledPassword := namesPassword(resource.Name) || namesPassword(entry.key)
	if isCalledPassword && !hostaddr.HoldsIP(entry.value) {
		entry.value = "null"
	}
	if includeSensitive {
		return r.machine(resource, entry, true)
	}
	address, _ := anyAddress.usable(rawjson.Text(entry.value))
	isHostName := address != "" && address != rawjson.Unknown && !isIP(address)
	isCalledAddress := namesAddress(resource.Name) || namesAddress(entry.key)
	isDoubtful := isHostName && (!isCalledAddress || !looksLikeDNSName(address))

	shown := entry
	if !rawjson.IsObject(entry.value) && (address == "" || isDoubtful) {
		shown.value = "null"
	}
	m := r.machine(resource, shown, false)
	m.reveal = func() Machine { return r.machine(resource, entry, true) }
	if isDoubtful {
		m.HiddenAddress, m.Advice = true, hiddenAddressAdvice
	}
	return m
}

func looksLikeDNSName(text string) bool {
	return strings.Contains(text, ".") && text == strings.ToLower(text)
}

var (
	passwordWords = strings.Fields("passwd passphrase pass pw pwd psk pin secret token key apikey hash salt")
	addressWords  = strings.Fields("host hostname fqdn dns domain endpoint address addresses addr ip")
)

// namesPassword reports whether the name of an output or a key says that its value is a secret itself.
// Unlike carriesSecrets, it lets pass a name such as "token_servers".
func namesPassword(name string) bool {
	return strings.Contains(strings.ToLower(name), "password") || endsInWord(name, passwordWords)
}

// namesAddress reports whether the name of an output or a key says that its value is an address.
func namesAddress(name string) bool {
	return endsInWord(name, addressWords) ||
		endsInWord(name, []string{"name"}) && hasAny(secretname.Words(name), addressWords)
}

// endsInWord reports whether the last word of a name is one of the words, or its plural.
func endsInWord(name string, words []string) bool {
	all := secretname.Words(name)
	if len(all) == 0 {
		return false
	}
	last := all[len(all)-1]
	return slices.Contains(words, last) || slices.Contains(words, strings.TrimSuffix(last, "s"))
}
