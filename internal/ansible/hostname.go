package ansible

import (
	"net/netip"
	"slices"
	"strings"
	"unicode"
)

// IsSpecial reports whether Ansible's patterns, its templates or a shell could act on a character.
func IsSpecial(r rune) bool {
	isText := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
	return !isText && r != '-' && r != '_' && r != '.' && r != '/'
}

// CleanHostName makes a host name of any text. Each run of special characters becomes a dash.
func CleanHostName(name string) string {
	if strings.ContainsFunc(name, IsSpecial) {
		if ip, err := netip.ParseAddr(name); err == nil && ip.Zone() == "" {
			return name
		}
		name = strings.Join(strings.FieldsFunc(name, IsSpecial), "-")
	}
	// Ansible makes paths of host names, so a name must not lead to a parent directory.
	if strings.Contains(name, "..") && slices.Contains(strings.Split(name, "/"), "..") {
		name = strings.ReplaceAll(name, "/", "-")
	}
	// ssh would take a leading dash for an option.
	name = strings.TrimLeft(name, "-./")
	return WithoutMarker(name)
}

// WithoutMarker changes a name that starts like the keys with which Ansible's JSON marks the type of a value.
func WithoutMarker(name string) string {
	if strings.HasPrefix(name, "__ansible_") {
		return name[2:]
	}
	return name
}
