package web

import (
	"cmp"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// ParseURL accepts an http or https URL. It returns no error, since that would repeat the text, in which a password
// may be what is malformed.
func ParseURL(text string) (address *url.URL, valid bool) {
	address, err := url.Parse(text)
	return address, err == nil && (address.Scheme == "http" || address.Scheme == "https") && address.Hostname() != ""
}

// SameOrigin reports whether two URLs have the same scheme, host and port.
func SameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && portOf(a) == portOf(b)
}

func portOf(address *url.URL) string {
	if address.Scheme == "https" {
		return cmp.Or(address.Port(), "443")
	}
	return cmp.Or(address.Port(), "80")
}

// Proxy returns the function that chooses the proxy for a request. Loopback is never asked through a proxy. Nor is a
// link-local address, where a cloud's metadata service hands out credentials.
func Proxy(config *httpproxy.Config) func(*http.Request) (*url.URL, error) {
	proxyFor := config.ProxyFunc()
	return func(request *http.Request) (*url.URL, error) {
		if ip, err := netip.ParseAddr(request.URL.Hostname()); err == nil && ip.IsLinkLocalUnicast() {
			return nil, nil
		}
		// The library passes over a proxy whose address is malformed, and the request would then go out directly.
		lenient := httpproxy.Config{NoProxy: config.NoProxy, HTTPProxy: wellFormed(config.HTTPProxy)}
		lenient.HTTPSProxy = wellFormed(config.HTTPSProxy)
		wanted, _ := lenient.ProxyFunc()(request.URL)
		proxy, err := proxyFor(request.URL)
		if err == nil && proxy == nil && wanted != nil {
			return nil, errors.New("the proxy's address is not a URL")
		}
		return proxy, err
	}
}

// wellFormed replaces a proxy's address with one that is sure to parse.
func wellFormed(proxy string) string {
	if proxy == "" {
		return ""
	}
	return "http://proxy.invalid"
}
