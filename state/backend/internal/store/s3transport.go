package store

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"os"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/smithy-go/middleware"
	"golang.org/x/net/http/httpproxy"

	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/settings"
)

// readS3Proxy puts the backend's proxy settings over the usual environment variables.
func readS3Proxy(s *settings.Settings) httpproxy.Config {
	proxy := *httpproxy.FromEnvironment()
	proxy.HTTPProxy = cmp.Or(s.String("http_proxy"), proxy.HTTPProxy)
	proxy.HTTPSProxy = cmp.Or(s.String("https_proxy"), proxy.HTTPSProxy)
	proxy.NoProxy = cmp.Or(s.String("no_proxy"), proxy.NoProxy)
	return proxy
}

func (c s3Config) transport() (*awshttp.BuildableClient, error) {
	roots, err := readCABundle(c.caBundle)
	if err != nil {
		return nil, fmt.Errorf("reading the CA bundle: %w\ncheck custom_ca_bundle and AWS_CA_BUNDLE", err)
	}
	return awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) {
		t.TLSClientConfig = &tls.Config{InsecureSkipVerify: c.insecure, RootCAs: roots}
		t.Proxy = web.Proxy(&c.proxy)
		t.DisableCompression = true
	}), nil
}

// readCABundle returns nil, which means the system's roots, if the path is "".
func readCABundle(path string) (*x509.CertPool, error) {
	if path == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	added := roots.AppendCertsFromPEM(pem)
	if !added {
		return nil, errors.New(path + " holds no certificate")
	}
	return roots, nil
}

// dropAcceptEncoding keeps that header out of the signature, because Google's front end rewrites it.
func dropAcceptEncoding(stack *middleware.Stack) error {
	_, _ = stack.Finalize.Remove("DisableAcceptEncodingGzip")
	return nil
}
