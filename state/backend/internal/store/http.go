package store

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/settings"
)

type httpBackend struct {
	client  *web.Client
	address *url.URL
}

// OpenHTTP opens Terraform's http backend, which GitLab serves. It also reads a plain URL.
func OpenHTTP(s *settings.Settings, _ *Shared) (Backend, error) {
	address, valid := web.ParseURL(s.Required("address"))
	if !valid {
		s.Fail("address", "is not a valid http or https URL\n"+
			"check it, and percent-encode special characters in a password")
		return nil, s.Err()
	}
	// The credentials that go with TF_HTTP_ADDRESS are not for another server.
	credential := s.String
	if meant, ok := web.ParseURL(s.FromEnvironment("address")); ok && !web.SameOrigin(meant, address) {
		credential = s.Given
	}
	client := &web.Client{
		Origin:  address,
		Header:  httpHeader(s, credential, address.User),
		TLS:     httpTLS(s, credential),
		Retries: s.Count("retry_max", web.DefaultRetries),
	}
	address.User, address.Fragment = nil, ""
	return &httpBackend{client, address}, s.Err()
}

func httpHeader(s *settings.Settings, credential func(name string) string, inURL *url.Userinfo) http.Header {
	username, password := credential("username"), credential("password")
	if inURL != nil && !s.Has("username") {
		username = inURL.Username()
		if given, ok := inURL.Password(); ok {
			password = given
		}
	}
	request := http.Request{Header: http.Header{}}
	if username != "" || password != "" {
		request.SetBasicAuth(username, password)
	}
	for name, value := range s.Map("headers") {
		request.Header.Set(name, value)
	}
	return request.Header
}

func httpTLS(s *settings.Settings, credential func(name string) string) *tls.Config {
	config := &tls.Config{InsecureSkipVerify: s.Bool("skip_cert_verification")}
	if pem := credential("client_ca_certificate_pem"); pem != "" {
		config.RootCAs = x509.NewCertPool()
		added := config.RootCAs.AppendCertsFromPEM([]byte(pem))
		if !added {
			s.Fail("client_ca_certificate_pem", "holds no certificate\ngive the PEM text, not a path")
		}
	}
	certificate, key := credential("client_certificate_pem"), credential("client_private_key_pem")
	if cmp.Or(certificate, key) != "" {
		pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
		if err != nil {
			s.Fail("client_certificate_pem", "and client_private_key_pem are not a matching pair\n"+
				"give the PEM text of both, not paths")
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config
}

func (h *httpBackend) Workspaces(context.Context) ([]string, error) {
	return []string{DefaultWorkspace}, nil
}

func (h *httpBackend) Object(workspace string) (*Object, error) {
	if workspace != DefaultWorkspace {
		return nil, fmt.Errorf("the http backend has no workspaces, but %q is selected\n"+
			"unset TF_WORKSPACE, or use --workspace default", workspace)
	}
	identity := fmt.Sprint(h.client.Header)
	for _, pair := range h.client.TLS.Certificates {
		identity += string(pair.Certificate[0])
	}
	address := h.address.String()
	return &Object{Location: web.RedactURL(address), ID: address, Identity: identity, Fetch: h.fetch}, nil
}

func (h *httpBackend) fetch(ctx context.Context, limit int64) ([]byte, error) {
	const noState = "no state at this address: %v\ncheck the address, or run `terraform apply` to create the state"
	response, err := h.client.Do(ctx, stateRequest(h.address, limit))
	switch web.Status(err) {
	case http.StatusNoContent, http.StatusNotFound:
		return nil, Absent(noState, err)
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, fmt.Errorf("%w\ncheck TF_HTTP_USERNAME and TF_HTTP_PASSWORD; "+
			"credentials that init recorded outrank those, and backend_config outranks both", err)
	}
	if err != nil {
		return nil, err
	}
	if len(response.Body) == 0 {
		return nil, Absent(noState, "HTTP 200 OK")
	}
	return response.Body, nil
}

// stateRequest asks for a state of at most limit bytes.
func stateRequest(address *url.URL, limit int64) web.Request {
	return web.Request{URL: address, ReadBody: func(body io.Reader, length int64) ([]byte, error) {
		return ReadStream(body, length, limit)
	}}
}
