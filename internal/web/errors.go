package web

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
)

// StatusError is an answer whose status is not 200. For 204, 401, 403 and 404 its text has no next step, since only
// the caller knows what these mean.
type StatusError struct {
	Code   int
	Header http.Header
	// Body is the start of the answer, for the caller to take an error code from. Never show it: it could repeat a
	// credential.
	Body []byte

	// otherHost is the host that answered, if that is not the client's origin.
	otherHost string
}

func (e *StatusError) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.Code, http.StatusText(e.Code)))
	if e.otherHost != "" {
		text += " from " + e.otherHost + ", which gets no credentials"
	}
	switch e.Code {
	case http.StatusNoContent, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound:
		return text
	}
	if e.Code >= 500 || e.Code == http.StatusTooManyRequests {
		return text + "\nthe server is busy or broken; try again later"
	}
	return text + "\ncheck the address"
}

// Status returns the code of a [StatusError], or 0 for any other error.
func Status(err error) int {
	if refusal, ok := errors.AsType[*StatusError](err); ok {
		return refusal.Code
	}
	return 0
}

// NetworkError words a failure to get a whole response, without the URL that net/http adds or the server's bytes.
// The result is [Transient] unless trying again cannot help.
func NetworkError(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("%w\nif the server has its own CA, name it in custom_ca_bundle (s3), "+
			"client_ca_certificate_pem (http), ca_file (consul) or SSL_CERT_FILE", err)
	}
	// What net/http quotes is what the server sent.
	if text, _, hasQuote := strings.Cut(err.Error(), `"`); hasQuote {
		err = errors.New(strings.TrimSpace(text))
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) {
		return Transient(errors.New("the connection was dropped before the whole answer came\n" +
			"try again, and check any proxy on the way"))
	}
	worded := fmt.Errorf("%w\ncheck the address, and that the server can be reached from here", err)
	dns, isDNS := errors.AsType[*net.DNSError](err)
	if isDNS && dns.IsNotFound || strings.Contains(err.Error(), "tls:") || errors.Is(err, http.ErrSchemeMismatch) {
		return worded
	}
	return Transient(worded)
}

// networkReader wraps the body of a response, so that a failure to read it is a [NetworkError].
type networkReader struct{ body io.Reader }

func (r networkReader) Read(p []byte) (int, error) {
	n, err := r.body.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = NetworkError(err)
	}
	return n, err
}
