package store

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"

	"tf-inventory/state"
	"tf-inventory/state/backend/internal/redact"
)

const (
	defaultRetries = 4
	firstBackoff   = 100 * time.Millisecond
	longestBackoff = 5 * time.Second
	maxRedirects   = 10
)

// transientError is a fault that may pass. The server may have said how long to wait.
type transientError struct {
	error
	wait time.Duration
}

func (e transientError) Unwrap() error { return e.error }

// retry repeats an attempt while it fails with a transientError, with waits that double.
func retry[T any](ctx context.Context, retries int, attempt func() (T, error)) (T, error) {
	backoff := firstBackoff
	for n := 1; ; n++ {
		result, err := attempt()
		transient, ok := errors.AsType[transientError](err)
		if !ok {
			return result, err
		}
		wait := max(backoff+rand.N(backoff/2), transient.wait) // the jitter keeps concurrent reads from returning together
		// The fault says more than a timeout would.
		if deadline, ok := ctx.Deadline(); n > retries || ok && time.Until(deadline) < wait {
			if n > 1 {
				err = fmt.Errorf("after %d attempts: %w", n, err)
			}
			return result, err
		}
		if err := Sleep(ctx, wait); err != nil {
			return result, err
		}
		backoff = min(2*backoff, longestBackoff)
	}
}

// markTransient marks err if the response says that the server is busy or broken.
func markTransient(err error, response *http.Response) error {
	code := response.StatusCode
	if code != http.StatusTooManyRequests && code != http.StatusRequestTimeout && (code < 500 || code == http.StatusNotImplemented) {
		return err
	}
	after := response.Header.Get("Retry-After")
	seconds, _ := strconv.ParseUint(after, 10, 24)
	wait := time.Duration(seconds) * time.Second
	if at, err := http.ParseTime(after); err == nil {
		wait = time.Until(at)
	}
	return transientError{err, wait}
}

// networkError words a failure to get a whole response, without the URL that net/http adds or the server's bytes.
func networkError(err error) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, state.ErrTooLarge) {
		return err
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("%w\nif the server has its own CA, name it in custom_ca_bundle (s3), client_ca_certificate_pem (http) or SSL_CERT_FILE", err)
	}
	if text, _, quotes := strings.Cut(err.Error(), `"`); quotes {
		err = errors.New(strings.TrimSpace(text))
	}
	dns, isDNS := errors.AsType[*net.DNSError](err)
	lasting := isDNS && dns.IsNotFound || strings.Contains(err.Error(), "tls:") || errors.Is(err, http.ErrSchemeMismatch)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET):
		err = errors.New("the connection was dropped before the whole answer came\ntry again, and check any proxy on the way")
	default:
		err = fmt.Errorf("%w\ncheck the address, and that the server can be reached from here", err)
	}
	if lasting {
		return err
	}
	return transientError{error: err}
}

// statusError is an answer that holds no document. Its body is never shown: it could repeat a credential.
type statusError struct {
	code int
	// from is the host that answered, if a redirect led there.
	from string
}

func (e statusError) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.code, http.StatusText(e.code)))
	if e.from != "" {
		text += " from " + e.from + ", which gets no credentials"
	}
	switch e.code {
	case http.StatusOK, http.StatusNoContent, http.StatusNotFound, http.StatusUnauthorized, http.StatusForbidden:
		return text // the caller knows what these mean
	}
	if e.code >= 500 || e.code == http.StatusTooManyRequests {
		return text + "\nthe server is busy or broken; try again later"
	}
	return text + "\ncheck the address"
}

func statusOf(err error) int {
	status, _ := errors.AsType[statusError](err)
	return status.code
}

// webClient makes GET requests. Its credentials go to one origin only.
type webClient struct {
	origin  *url.URL
	header  http.Header
	tls     *tls.Config
	retries int
}

func sameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && portOf(a) == portOf(b)
}

func portOf(address *url.URL) string {
	if address.Scheme == "https" {
		return cmp.Or(address.Port(), "443")
	}
	return cmp.Or(address.Port(), "80")
}

func (c *webClient) get(ctx context.Context, address *url.URL, limit int64) ([]byte, error) {
	return retry(ctx, c.retries, func() ([]byte, error) {
		at := address
		for range maxRedirects {
			data, next, err := c.getOnce(ctx, at, limit)
			if next == nil {
				return data, err
			}
			if at.Scheme == "https" && next.Scheme != "https" {
				return nil, fmt.Errorf("refusing a redirect from https to %s\nname that address itself if you trust it", redact.URL(next.String()))
			}
			at = next
		}
		return nil, errors.New("too many redirects\ncheck the address and the credentials")
	})
}

// getOnce returns a document or where a redirect leads. It does not use [http.Client], whose redirects keep custom
// headers and client certificates, and count another port or a subdomain as the same host.
func (c *webClient) getOnce(ctx context.Context, address *url.URL, limit int64) ([]byte, *url.URL, error) {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: c.tls.Clone(), DisableKeepAlives: true}
	request := (&http.Request{Method: http.MethodGet, URL: address, Header: http.Header{"User-Agent": {"tf-inventory"}}}).WithContext(ctx)
	status := statusError{}
	if sameOrigin(address, c.origin) {
		for name, values := range c.header {
			request.Header[name] = values
		}
	} else {
		status.from = redact.Printable(address.Host)
		if c.tls != nil {
			transport.TLSClientConfig.Certificates = nil
		}
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, nil, networkError(err)
	}
	defer response.Body.Close()
	status.code = response.StatusCode
	if next, err := response.Location(); err == nil && status.code/100 == 3 {
		return nil, next, nil
	}
	if status.code != http.StatusOK {
		return nil, nil, markTransient(status, response)
	}
	data, err := readAll(response.Body, response.ContentLength, limit)
	if err != nil {
		return nil, nil, networkError(err)
	}
	return data, nil, nil
}

// parseWebURL never repeats the text, in which a password may be what is malformed.
func parseWebURL(text string) (*url.URL, bool) {
	address, err := url.Parse(text)
	return address, err == nil && (address.Scheme == "http" || address.Scheme == "https") && address.Hostname() != ""
}
