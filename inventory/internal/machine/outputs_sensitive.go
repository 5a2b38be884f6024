package machine

import (
	"strings"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/internal/suggest"
	"tf-inventory/state"
)

const hiddenAddressAdvice = "has no address: its value in a sensitive output may be a host name or a password\n" +
	"make the value an object such as {host = ...}, or set include_sensitive"

// sensitiveMachine makes the machine of an entry in a sensitive output. A password can have the form of a host name,
// and an address is shown to everyone, so a value counts only if something says that it is an address.
func (r *OutputReader) sensitiveMachine(resource *state.Resource, entry outputEntry, includeSensitive bool) Machine {
	isCalledPassword := !secret.MayShowAsAddress(resource.Name) || !secret.MayShowAsAddress(entry.key)
	if isCalledPassword && !hostaddr.HoldsIP(entry.value) {
		entry.value = "null"
	}
	if includeSensitive {
		return r.machine(resource, entry, true)
	}
	address, _ := anyAddress.usable(rawjson.Text(entry.value))
	isHostName := address != "" && address != rawjson.Unknown && !isIP(address)
	isCalledAddress := namesAddress(resource.Name) || namesAddress(entry.key)
	mayBePassword := isHostName && (!isCalledAddress || !looksLikeDNSName(address))

	shown := entry
	if !rawjson.IsObject(entry.value) && (address == "" || mayBePassword) {
		shown.value = "null"
	}
	m := r.machine(resource, shown, false)
	m.reveal = func() Machine { return r.machine(resource, entry, true) }
	if mayBePassword {
		m.HiddenAddress, m.Advice = true, hiddenAddressAdvice
	}
	return m
}

func looksLikeDNSName(text string) bool {
	return strings.Contains(text, ".") && text == strings.ToLower(text)
}

var addressWords = strings.Fields("host hostname fqdn dns domain endpoint address addresses addr ip")

// namesAddress reports whether the name of an output or a key says that its value is an address.
func namesAddress(name string) bool {
	return suggest.EndsInWord(name, addressWords) ||
		suggest.EndsInWord(name, []string{"name"}) && hasAny(suggest.Words(name), addressWords)
}
