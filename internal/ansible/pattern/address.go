package pattern

import (
	"net/netip"
	"regexp"
	"strings"
	"sync"
)

// The expressions are compiled on first use, since most runs need none of them.
var (
	hostRange = lazyRegexp(`(?i)\[([a-z]:[a-z]|\d+:\d+)(:\d+)?\]`)
	// In an IPv6 address a range stands for a whole part between colons.
	hexRange = lazyRegexp(`(?i)\B\[[\da-f]+:[\da-f]+(:\d+)?\]\B`)
	// A label does not start with a dash, and does not end with a dash or an underscore.
	label = lazyRegexp(`^([\pL\pN_][\pL\pN_-]*)?[\pL\pN]$`)
)

func lazyRegexp(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

// SplitAddress reads `HOST`, `HOST:PORT` or `[HOST]:PORT` as Ansible does, with ranges such as [1:3].
// The port is "" if there is none.
// If text is no address, SplitAddress returns it whole as the host, and false.
func SplitAddress(text string) (host, port string, ok bool) {
	colon := strings.LastIndexByte(text, ':')
	if colon > 0 && isNumber(text[colon+1:]) {
		host, port = text[:colon], text[colon+1:]
		isBracketed := host[0] == '[' && host[len(host)-1] == ']'
		if isBracketed {
			host = host[1 : len(host)-1]
		}
		if isHostName(host) || isBracketed && isIPv6(host) {
			return host, port, true
		}
	}
	return text, "", isHostName(text) || isIPv6(text)
}

func isNumber(text string) bool {
	return text != "" && strings.Trim(text, "0123456789") == ""
}

// isHostName also holds for an IPv4 address.
func isHostName(text string) bool {
	for part := range strings.SplitSeq(hostRange().ReplaceAllString(text, "0"), ".") {
		if !label().MatchString(part) {
			return false
		}
	}
	return true
}

func isIPv6(text string) bool {
	ip, err := netip.ParseAddr(hexRange().ReplaceAllString(text, "0"))
	return err == nil && ip.Is6() && ip.Zone() == ""
}
