package machine

import (
	"net/netip"
	"slices"
	"strings"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/machine/table"
)

func (m *Machine) readFQDN(attributes *rawjson.Index) {
	if m.kind.isAmended(FQDN) {
		m.FQDN, _ = firstText(m.kind.facts[FQDN], attributes, hostName)
	} else {
		m.FQDN, _ = firstText(m.kind.facts[FQDN], attributes, dottedName)
	}
}

// Addresses returns the machine's IP addresses and DNS names, folded for comparing.
func (m *Machine) Addresses() []string {
	return hostaddr.FoldAll(append([]string{m.PublicIP, m.PrivateIP, m.IPv6}, m.DNSNames()...)...)
}

// DNSNames returns every DNS name that the state gives for the machine, its FQDN first.
func (m *Machine) DNSNames() []string {
	if m.kind == nil {
		return nil
	}
	all := m.allAttributes()
	texts := allTexts(m.kind.dnsNames, all)
	search := addressSearch{machine: m, attributes: all}
	isPublicIPOwn := search.firstOf(m.kind.facts[PublicIP], PublicIP).text == m.PublicIP
	if isPublicIPOwn || m.kind.isAmended(PublicIP) {
		texts = append(texts, allTexts(m.kind.publicDNS, all)...)
	}
	for _, value := range m.joined(table.DNSNames, all) {
		texts = append(texts, value.text)
	}
	var names []string
	add := func(name string) {
		if name != "" && name != rawjson.Unknown && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	add(m.FQDN)
	for _, text := range texts {
		add(dottedName(text))
	}
	return names
}

// hostName returns text without a final dot if it is a host name, and otherwise "".
func hostName(text string) string {
	// A boolean or a number such as 1e3 has the form of a host name too.
	isLiteral := text == "true" || text == "false" || text == "null" || startsWithDigit(text) && isNumber(text)
	if isLiteral || !hostaddr.IsName(text) {
		return ""
	}
	return strings.TrimSuffix(text, ".")
}

func startsWithDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }

func isNumber(text string) bool { return rawjson.Validate(text) == nil }

// dottedName is hostName for attributes that may hold a bare word, which DNS does not know.
func dottedName(text string) string {
	if text == rawjson.Unknown || strings.Contains(text, ".") {
		return hostName(text)
	}
	return ""
}

func isIP(text string) bool {
	_, err := netip.ParseAddr(text)
	return err == nil
}
