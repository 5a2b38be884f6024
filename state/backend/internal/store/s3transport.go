package store

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"os"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/smithy-go/middleware"
	"golang.org/x/net/http/httpproxy"

	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/settings"
)

// readS3Proxy puts the backend's proxy settings over the usual environment variables. A proxy given as "" is none.
func readS3Proxy(s *settings.Settings) httpproxy.Config {
	proxy := *httpproxy.FromEnvironment()
	if s.Has("http_proxy") {
		proxy.HTTPProxy = s.String("http_proxy")
		// Terraform uses the setting for HTTPS too if nothing names a proxy for that. OpenTofu does not.
		if s.Tool != settings.OpenTofu {
			proxy.HTTPSProxy = cmp.Or(proxy.HTTPSProxy, proxy.HTTPProxy)
		}
	}
	if s.Has("https_proxy") {
		proxy.HTTPSProxy = s.String("https_proxy")
	}
	proxy.NoProxy = cmp.Or(s.String("no_proxy"), proxy.NoProxy)
	return proxy
}

// transport trusts the system's roots if caBundle is nil.
func (c s3Config) transport(caBundle []byte) *awshttp.BuildableClient {
	return awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) {
		t.TLSClientConfig = &tls.Config{InsecureSkipVerify: c.insecure}
		if caBundle != nil {
			t.TLSClientConfig.RootCAs = x509.NewCertPool()
			t.TLSClientConfig.RootCAs.AppendCertsFromPEM(caBundle)
		}
		t.Proxy = web.Proxy(&c.proxy)
		t.DisableCompression = true
	})
}

// readCABundle returns nil if the path is "".
func readCABundle(path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if !x509.NewCertPool().AppendCertsFromPEM(pem) {
		return nil, errors.New(path + " holds no certificate")
	}
	return pem, nil
}

// dropAcceptEncoding keeps that header out of the signature, because Google's front end rewrites it.
func dropAcceptEncoding(stack *middleware.Stack) error {
	_, _ = stack.Finalize.Remove("DisableAcceptEncodingGzip")
	return nil
}
