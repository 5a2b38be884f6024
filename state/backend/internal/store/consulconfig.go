package store

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"

	"tf-inventory/internal/web"
	"tf-inventory/state/backend/internal/settings"
)

// ConsulNeedsPull reports whether Consul is behind a socket, or is verified by a directory of certificates.
func ConsulNeedsPull(s *settings.Settings) bool {
	scratch := *s // A getter of a copy cannot fail the read.
	return strings.HasPrefix(scratch.String("address"), "unix://") || os.Getenv("CONSUL_CAPATH") != ""
}

// OpenConsul opens the store of Terraform's consul backend. It also takes the variables of Consul's own client.
func OpenConsul(s *settings.Settings, _ *Shared) (Bucket, error) {
	address := cmp.Or(s.String("address"), "127.0.0.1:8500")
	scheme := "http"
	if usesTLS, _ := strconv.ParseBool(os.Getenv("CONSUL_HTTP_SSL")); usesTLS {
		scheme = "https"
	}
	// An address can ask for TLS, but its http:// does not switch TLS off.
	address = strings.TrimPrefix(address, "http://")
	if !strings.Contains(address, "://") {
		address = cmp.Or(s.String("scheme"), scheme) + "://" + address
	}
	origin, isValid := web.ParseURL(address)
	if !isValid || origin.User != nil {
		s.Fail("address", "is not a host and port, or a plain URL\ncheck it, and CONSUL_HTTP_ADDR")
		return nil, s.Err()
	}
	query := url.Values{}
	for name, value := range map[string]string{
		"dc": s.String("datacenter"), "ns": os.Getenv("CONSUL_NAMESPACE"), "partition": os.Getenv("CONSUL_PARTITION"),
	} {
		if value != "" {
			query.Set(name, value)
		}
	}
	client := &web.Client{Origin: origin, Header: consulHeader(s), TLS: consulTLS(s), Retries: web.DefaultRetries}
	return &consulStore{client, query}, s.Err()
}

func consulHeader(s *settings.Settings) http.Header {
	request := http.Request{Header: http.Header{}}
	token := s.String("access_token")
	if path := os.Getenv("CONSUL_HTTP_TOKEN_FILE"); path != "" && s.Given("access_token") == "" {
		content, err := os.ReadFile(path)
		if err != nil {
			s.Fail("access_token", "is unset, and the file that CONSUL_HTTP_TOKEN_FILE names cannot be read")
		}
		token = cmp.Or(strings.TrimSpace(string(content)), token)
	}
	if token != "" {
		request.Header.Set("X-Consul-Token", token)
	}
	if login := s.String("http_auth"); login != "" {
		user, password, _ := strings.Cut(login, ":")
		request.SetBasicAuth(user, password)
	}
	return request.Header
}

func consulTLS(s *settings.Settings) *tls.Config {
	verifies, err := strconv.ParseBool(os.Getenv("CONSUL_HTTP_SSL_VERIFY"))
	config := &tls.Config{InsecureSkipVerify: err == nil && !verifies, ServerName: os.Getenv("CONSUL_TLS_SERVER_NAME")}
	if pem := fileSetting(s, "ca_file"); pem != "" {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM([]byte(pem)) {
			s.Fail("ca_file", "holds no certificate")
		}
	}
	if certificate, key := fileSetting(s, "cert_file"), fileSetting(s, "key_file"); certificate+key != "" {
		pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
		if err != nil {
			s.Fail("cert_file", "and key_file are not a matching pair")
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config
}
