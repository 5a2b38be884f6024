package store

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/smithy-go/middleware"
)

func (c s3Config) transport() (*awshttp.BuildableClient, error) {
	tlsConfig := &tls.Config{InsecureSkipVerify: c.insecure}
	if c.caBundle != "" {
		pem, err := os.ReadFile(c.caBundle)
		if tlsConfig.RootCAs = x509.NewCertPool(); err == nil && !tlsConfig.RootCAs.AppendCertsFromPEM(pem) {
			err = fmt.Errorf("%s holds no certificate", c.caBundle)
		}
		if err != nil {
			return nil, fmt.Errorf("reading the CA bundle: %w\ncheck custom_ca_bundle and AWS_CA_BUNDLE", err)
		}
	}
	return awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) {
		t.TLSClientConfig, t.Proxy, t.DisableCompression = tlsConfig, c.proxy, true
	}), nil
}

// proxy follows the rules of the usual environment variables, with the backend's settings in their place.
func (c s3Config) proxy(request *http.Request) (*url.URL, error) {
	text := c.httpProxy
	if request.URL.Scheme == "https" {
		text = c.httpsProxy
	}
	if text == "" || bypassesProxy(request.URL, c.proxyException) {
		return nil, nil
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	address, err := url.Parse(text)
	if err != nil {
		return nil, errors.New("the proxy's address is not a URL")
	}
	return address, nil
}

func bypassesProxy(address *url.URL, exceptions string) bool {
	host := strings.ToLower(address.Hostname())
	ip, _ := netip.ParseAddr(host)
	if host == "localhost" || ip.IsLoopback() || ip.IsLinkLocalUnicast() {
		return true
	}
	for entry := range strings.SplitSeq(strings.ToLower(exceptions), ",") {
		entry = strings.TrimSpace(entry)
		if network, err := netip.ParsePrefix(entry); entry == "*" || err == nil && network.Contains(ip) {
			return true
		}
		if name, port, err := net.SplitHostPort(entry); err == nil && port == portOf(address) {
			entry = name
		}
		entry = strings.TrimPrefix(entry, "*")
		if entry != "" && (host == entry || strings.HasSuffix(host, "."+strings.TrimPrefix(entry, "."))) {
			return true
		}
	}
	return false
}

// dropAcceptEncoding keeps that header out of the signature, because Google's front end rewrites it.
func dropAcceptEncoding(stack *middleware.Stack) error {
	_, _ = stack.Finalize.Remove("DisableAcceptEncodingGzip")
	return nil
}
