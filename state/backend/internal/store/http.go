package store

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"

	"tf-inventory/state/backend/internal/redact"
	"tf-inventory/state/backend/internal/settings"
)

type httpBackend struct {
	client  webClient
	address *url.URL
}

// HTTP is Terraform's http backend, which GitLab serves. It also reads a plain URL.
func HTTP(s *settings.Settings) (Backend, error) {
	address, valid := parseWebURL(s.Required("address", "TF_HTTP_ADDRESS"))
	if !valid {
		s.Fail("address", "is not a valid http or https URL\ncheck it, and percent-encode special characters in a password")
		return nil, s.Err()
	}
	// The variables that go with TF_HTTP_ADDRESS are not for another server.
	env := func(name string) []string {
		if meant, ok := parseWebURL(os.Getenv("TF_HTTP_ADDRESS")); ok && !sameOrigin(meant, address) {
			return nil
		}
		return []string{name}
	}
	request := http.Request{Header: http.Header{}}
	username, password := s.String("username", env("TF_HTTP_USERNAME")...), s.String("password", env("TF_HTTP_PASSWORD")...)
	if address.User != nil && !s.Has("username") {
		username = address.User.Username()
		if given, ok := address.User.Password(); ok {
			password = given
		}
	}
	if username != "" || password != "" {
		request.SetBasicAuth(username, password)
	}
	for name, value := range s.Map("headers") {
		request.Header.Set(name, value)
	}
	address.User, address.Fragment = nil, ""

	config := &tls.Config{InsecureSkipVerify: s.Bool("skip_cert_verification")}
	if pem := s.String("client_ca_certificate_pem", env("TF_HTTP_CLIENT_CA_CERTIFICATE_PEM")...); pem != "" {
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM([]byte(pem)) {
			s.Fail("client_ca_certificate_pem", "holds no certificate\ngive the PEM text, not a path")
		}
	}
	certificate := s.String("client_certificate_pem", env("TF_HTTP_CLIENT_CERTIFICATE_PEM")...)
	if key := s.String("client_private_key_pem", env("TF_HTTP_CLIENT_PRIVATE_KEY_PEM")...); certificate != "" || key != "" {
		pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
		if err != nil {
			s.Fail("client_certificate_pem", "and client_private_key_pem are not a matching pair\ngive the PEM text of both, not paths")
		}
		config.Certificates = []tls.Certificate{pair}
	}
	retries := s.Count("retry_max", defaultRetries, "TF_HTTP_RETRY_MAX")
	return &httpBackend{webClient{origin: address, header: request.Header, tls: config, retries: retries}, address}, s.Err()
}

func (h *httpBackend) Workspaces(context.Context) ([]string, error) {
	return []string{DefaultWorkspace}, nil
}

func (h *httpBackend) Object(workspace string) (*Object, error) {
	if workspace != DefaultWorkspace {
		return nil, fmt.Errorf("the http backend has no workspaces, but %q is selected\nunset TF_WORKSPACE, or use --workspace default", workspace)
	}
	return &Object{Location: redact.URL(h.address.String()), ID: h.address.String(), Fetch: h.fetch}, nil
}

func (h *httpBackend) fetch(ctx context.Context, limit int64) ([]byte, error) {
	data, err := h.client.get(ctx, h.address, limit)
	if err == nil && len(data) == 0 {
		err = statusError{code: http.StatusOK}
	}
	switch status, _ := errors.AsType[statusError](err); status.code {
	case http.StatusOK, http.StatusNoContent, http.StatusNotFound:
		return nil, Absent("no state at this address: %w\ncheck the address, or run `terraform apply` to create the state", err)
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, fmt.Errorf("%w\ncheck TF_HTTP_USERNAME and TF_HTTP_PASSWORD; credentials that init recorded outrank those, and backend_config outranks both", err)
	}
	return data, err
}
