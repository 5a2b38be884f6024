package web

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/net/http/httpproxy"
)

func serve(t *testing.T, handler http.HandlerFunc) *url.URL {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	address, _ := ParseURL(server.URL + "/")
	return address
}

func TestPostIsSignedAndSentWholeOnEachAttempt(t *testing.T) {
	var attempts atomic.Int32
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if attempts.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintln(w, r.Method, string(body), r.Header.Get("Authorization"), r.Header.Get("Content-Type"),
			r.Header.Get("Signature"))
	})
	client := &Client{Origin: address, Header: Bearer("token"), Retries: 1}
	client.Sign = func(r *http.Request, body []byte) error {
		r.Header.Set("Signature", fmt.Sprint(attempts.Load(), "-", len(body)))
		return nil
	}
	response, err := client.Do(t.Context(), Request{
		Method: http.MethodPost, URL: address, Header: http.Header{"Content-Type": {"text/xml"}}, Body: []byte("<a/>"),
	})
	if err != nil || string(response.Body) != "POST <a/> Bearer token text/xml 1-4\n" {
		t.Errorf("got %+v, %v", response, err)
	}
}

func TestCredentialsStayAtTheOrigin(t *testing.T) {
	other := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header) })
	origin := serve(t, http.RedirectHandler(other.String(), http.StatusTemporaryRedirect).ServeHTTP)
	client := &Client{Origin: origin, Header: Bearer("secret"), Sign: func(r *http.Request, _ []byte) error {
		r.Header.Set("Signature", "secret")
		return nil
	}}
	response, err := client.Do(t.Context(), Request{URL: origin, Header: http.Header{"X-Token": {"secret"}}})
	if err != nil || strings.Contains(string(response.Body), "secret") || *response.URL != *other {
		t.Errorf("got %+v, %v", response, err)
	}
	_, err = client.Do(t.Context(), Request{Method: http.MethodPost, URL: origin, Body: []byte("secret")})
	if err == nil || !strings.Contains(err.Error(), "refusing to send") {
		t.Errorf("a body followed the redirect: %v", err)
	}
}

func TestRefusalKeepsItsBodyOutOfTheMessage(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "secret", http.StatusForbidden) })
	_, err := (&Client{Origin: address}).Do(t.Context(), Request{URL: address})
	refusal, ok := errors.AsType[*StatusError](err)
	if !ok || Status(err) != http.StatusForbidden || string(refusal.Body) != "secret\n" {
		t.Fatalf("got %#v", err)
	}
	if err.Error() != "HTTP 403 Forbidden" {
		t.Errorf("got %q", err)
	}
}

func TestEndlessAnswerIsCutShort(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = w.Write(make([]byte, 1<<20))
		}
	})
	_, err := (&Client{Origin: address}).Do(t.Context(), Request{URL: address})
	if err == nil || !strings.Contains(err.Error(), "larger than 32 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestProxy(t *testing.T) {
	choose := Proxy(&httpproxy.Config{
		HTTPSProxy: "proxy.test:3128", HTTPProxy: "http://me:%zz@proxy.test",
		NoProxy: "example.test, .sub.test,10.0.0.0/8,port.test:8443",
	})
	for host, wantDirect := range map[string]bool{
		"example.test": true, "a.example.test": true, "notexample.test": false, "a.sub.test": true, "sub.test": false,
		"10.1.2.3": true, "192.0.2.1": false, "port.test:8443": true, "port.test": false, "localhost:9000": true,
		"169.254.1.1": true,
	} {
		proxy, err := choose(&http.Request{URL: &url.URL{Scheme: "https", Host: host}})
		if err != nil || (proxy == nil) != wantDirect {
			t.Errorf("%s: got %v, %v", host, proxy, err)
		}
	}
	if _, err := choose(&http.Request{URL: &url.URL{Scheme: "http", Host: "port.test"}}); err == nil {
		t.Error("a malformed proxy was passed over")
	}
}
