// Package hostaddr tells which text is safe to connect to.
package hostaddr

import (
	"net/netip"
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
)

// Valid reports whether text is an IP address or a host name, and so means nothing else to ssh or a shell.
func Valid(text string) bool {
	if ip, err := netip.ParseAddr(text); err == nil {
		return ip.Zone() == "" && !ip.IsUnspecified()
	}
	return IsName(text)
}

// IsName reports whether text is a host name. Underscores are allowed, as in containers' names and ssh aliases.
func IsName(text string) bool {
	if len(text) > 253 {
		return false
	}
	last := ""
	for label := range strings.SplitSeq(strings.TrimSuffix(text, "."), ".") {
		if label == "" || label[0] == '-' || strings.ContainsFunc(label, isNotNameChar) {
			return false
		}
		last = label
	}
	// Resolvers read "10.1" or "7" as an address; "300.1.1.1" is a broken one.
	return strings.Trim(last, "0123456789") != ""
}

func isNotNameChar(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_'
}

// HoldsIP reports whether a JSON value is an IP address, a list that starts with one, or a map that has one.
func HoldsIP(raw string) bool {
	for element := range rawjson.Elements(raw) {
		return HoldsIP(element)
	}
	for _, member := range rawjson.Members(raw) {
		if HoldsIP(member) {
			return true
		}
	}
	_, err := netip.ParseAddr(rawjson.Unquote(raw))
	return err == nil
}

// Fold spells an address or a DNS name in the one form in which equal ones are equal text.
func Fold(address string) string {
	// Only IPv6 has several spellings of one address.
	if strings.Contains(address, ":") {
		if ip, err := netip.ParseAddr(address); err == nil {
			return ip.String()
		}
	}
	return strings.ToLower(strings.TrimSuffix(address, "."))
}

// FoldAll returns the folded form of each address that is not empty, once.
func FoldAll(addresses ...string) []string {
	var folded []string
	for _, address := range addresses {
		if address = Fold(address); address != "" && !slices.Contains(folded, address) {
			folded = append(folded, address)
		}
	}
	return folded
}
