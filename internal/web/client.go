// Package web is the HTTP client for services that the program asks without an SDK. It retries faults that may pass,
// limits the size of an answer, sends credentials to one origin only, and shows no credential in its errors.
//
// Start with [Client.Do]. Code that must go through an SDK uses [Retry], [NetworkError] and [Proxy] instead.
// [RedactURL] and [RedactText] make addresses and other programs' messages safe to show.
package web

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"
)

const (
	maxRedirects = 10
	// maxAnswer is the size limit of a request that does not read the answer itself.
	maxAnswer = 32 << 20
	// maxErrorBody is how much of a refusal is kept for the caller to look at.
	maxErrorBody = 64 << 10
	// idleTimeout is short so that nobody has to close a Client.
	idleTimeout = 5 * time.Second
)

// Client talks to one service. It is safe for concurrent use, and must not be copied after its first request.
type Client struct {
	// Origin is the scheme, host and port that get the credentials: Header, Sign and the certificates in TLS.
	// A request or a redirect to any other origin goes without them.
	Origin *url.URL
	// Header is added to each request to Origin.
	Header http.Header
	// Sign, if set, may change each request to Origin just before it is sent. It is called again for each retry.
	Sign func(request *http.Request, body []byte) error
	// TLS is nil for the system's defaults.
	TLS *tls.Config
	// Proxy, unless it is nil, is used in place of the one that the environment names.
	Proxy *url.URL
	// Retries is how many times a request is repeated after a fault that may pass. See [DefaultRetries].
	Retries int

	once               sync.Once
	toOrigin, toOthers *http.Transport
}

// Request is something to ask a service. It may be sent several times, so it must change nothing there.
type Request struct {
	// Method is GET if it is empty.
	Method string
	URL    *url.URL
	// Header and Body may hold credentials, so they too go only to the client's Origin.
	Header http.Header
	Body   []byte
	// ReadBody, if set, reads a successful answer and enforces a size limit of its own. The length is what the server
	// announced, or -1. Without it the limit is 32 MiB.
	ReadBody func(body io.Reader, length int64) ([]byte, error)
}

// Response is a whole answer with the status 200.
type Response struct {
	// URL is the address that answered, after any redirects.
	URL    *url.URL
	Header http.Header
	Body   []byte
}

// Bearer returns the header that presents a token.
func Bearer(token string) http.Header { return http.Header{"Authorization": {"Bearer " + token}} }

// Do sends a request and follows its redirects. Any status but 200 is a [StatusError].
func (c *Client) Do(ctx context.Context, request Request) (*Response, error) {
	return Retry(ctx, c.Retries, func() (*Response, error) { return c.followRedirects(ctx, request) })
}

// followRedirects stands in for [http.Client], whose redirects keep custom headers and client certificates, and count
// another port or a subdomain as the same host.
func (c *Client) followRedirects(ctx context.Context, request Request) (*Response, error) {
	for range maxRedirects {
		response, next, err := c.exchange(ctx, request)
		if next == nil {
			return response, err
		}
		if request.URL.Scheme == "https" && next.Scheme != "https" {
			return nil, fmt.Errorf("refusing a redirect from https to %s\nname that address itself if you trust it",
				RedactURL(next.String()))
		}
		request.URL = next
	}
	return nil, errors.New("too many redirects\ncheck the address and the credentials")
}

// exchange sends one request. It returns the answer, or the address to which a redirect leads.
func (c *Client) exchange(ctx context.Context, request Request) (*Response, *url.URL, error) {
	isOrigin := SameOrigin(request.URL, c.Origin)
	outgoing, err := c.prepare(ctx, request, isOrigin)
	if err != nil {
		return nil, nil, err
	}
	answer, err := c.transport(isOrigin).RoundTrip(outgoing)
	if err != nil {
		return nil, nil, NetworkError(err)
	}
	defer answer.Body.Close()

	if next, err := answer.Location(); err == nil && answer.StatusCode/100 == 3 {
		return nil, next, nil
	}
	if answer.StatusCode != http.StatusOK {
		refusal := &StatusError{Code: answer.StatusCode, Header: answer.Header}
		refusal.Body, _ = io.ReadAll(io.LimitReader(answer.Body, maxErrorBody))
		if !isOrigin {
			refusal.otherHost = Printable(request.URL.Host)
		}
		return nil, nil, TransientIfBusy(refusal, answer)
	}

	read := request.ReadBody
	if read == nil {
		read = readSmallBody
	}
	body, err := read(networkReader{answer.Body}, answer.ContentLength)
	if err != nil {
		return nil, nil, err
	}
	return &Response{URL: request.URL, Header: answer.Header, Body: body}, nil, nil
}

func (c *Client) prepare(ctx context.Context, request Request, isOrigin bool) (*http.Request, error) {
	if !isOrigin && len(request.Body) > 0 {
		return nil, fmt.Errorf("refusing to send the request on to %s\nname that address itself if you trust it",
			RedactURL(request.URL.String()))
	}
	method := cmp.Or(request.Method, http.MethodGet)
	outgoing, err := http.NewRequestWithContext(ctx, method, "", bytes.NewReader(request.Body))
	if err != nil {
		return nil, err
	}
	outgoing.URL = new(*request.URL)
	outgoing.Header.Set("User-Agent", "tf-inventory")
	if !isOrigin {
		return outgoing, nil
	}
	maps.Copy(outgoing.Header, c.Header)
	maps.Copy(outgoing.Header, request.Header)
	if c.Sign == nil {
		return outgoing, nil
	}
	return outgoing, c.Sign(outgoing, request.Body)
}

func (c *Client) transport(isOrigin bool) *http.Transport {
	c.once.Do(func() {
		proxy := Proxy(httpproxy.FromEnvironment())
		if c.Proxy != nil {
			proxy = http.ProxyURL(c.Proxy)
		}
		c.toOrigin = &http.Transport{Proxy: proxy, TLSClientConfig: c.TLS.Clone(), IdleConnTimeout: idleTimeout}
		c.toOthers = &http.Transport{Proxy: proxy, TLSClientConfig: c.TLS.Clone(), IdleConnTimeout: idleTimeout}
		if c.TLS != nil {
			c.toOthers.TLSClientConfig.Certificates = nil
		}
	})
	if isOrigin {
		return c.toOrigin
	}
	return c.toOthers
}

func readSmallBody(body io.Reader, _ int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(body, maxAnswer+1))
	if len(data) > maxAnswer {
		return nil, fmt.Errorf("the answer is larger than %d MiB\ncheck the address", maxAnswer>>20)
	}
	return data, err
}
