package backend_test

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tf-inventory/internal/dev/testenv"
)

func withUser(address string) string { return strings.Replace(address, "://", "://me:"+secret+"@", 1) }

func TestHTTPCredentials(t *testing.T) {
	server := serve(t, answer(200, stateOf("web")))
	wantLogin := func(want string, s source) *http.Request {
		t.Helper()
		wantStates(t, "web", s)
		request := server.only(t)
		if user, password, _ := request.BasicAuth(); user+":"+password != want {
			t.Errorf("got the login %s:%s, want %s", user, password, want)
		}
		return request
	}
	const path = "/api/v4/projects/team%2Fapp/terraform/state/prod?private_token=" + secret
	if got := wantLogin("me:"+secret, source{StateFile: withUser(server.URL) + path}).RequestURI; got != path {
		t.Errorf("asked for %s", got)
	}
	if got := wantLogin(
		":",
		source{StateFile: server.URL, BackendConfig: config(`{"headers":{"X-Token":"t"}}`)},
	).Header; got.Get(
		"X-Token",
	) != "t" {
		t.Errorf("got the headers %v", got)
	}

	setenv(t, files{"TF_HTTP_ADDRESS": server.URL, "TF_HTTP_USERNAME": "env", "TF_HTTP_PASSWORD": "pw"})
	project := tree(
		t,
		files{"main.tf": block("http", ""), recordPath: testdata(t, "records/backend-http-env-only.terraform.json")},
	)
	wantLogin("env:pw", source{Dir: project})
	wantLogin("env:mine", source{Dir: project, BackendConfig: config(`{"password":"mine"}`)})
	wantLogin("env:pw", source{Dir: project, Workspace: "*"})
	expired := tree(t, files{"main.tf": block("http", `password = "expired"`)})
	wantLogin("env:expired", source{Dir: expired})
	wantLogin("env:pw", source{Dir: expired, BackendConfig: config(`{"password":null}`)})
	wantError(t, options{}, source{Dir: project, Workspace: "qa"}, "has no workspaces")
	t.Setenv("TF_HTTP_ADDRESS", "http://127.0.0.1:1/elsewhere")
	wantLogin(":", source{StateFile: server.URL})
}

func TestHTTPFaults(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		handler  http.HandlerFunc
		want     string
		requests int
		absent   bool
	}{
		"404":      {answer(404, secret), "HTTP 404", 1, true},
		"204":      {answer(204, ""), "HTTP 204", 1, true},
		"empty":    {answer(200, ""), "no state at this address", 1, true},
		"401":      {answer(401, secret), "TF_HTTP_PASSWORD", 1, false},
		"400":      {answer(400, secret), "HTTP 400", 1, false},
		"503":      {answer(503, secret), "after 3 attempts: HTTP 503", 3, false},
		"web page": {answer(200, "<html>"+secret), "not a Terraform state", 1, false},
		"dropped": {
			func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
			"connection was dropped",
			3,
			false,
		},
		"loop": {
			func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/?"+secret, http.StatusFound) },
			"too many redirects",
			10,
			false,
		},
		"come back tomorrow": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "86400")
			w.WriteHeader(http.StatusTooManyRequests)
		}, "HTTP 429", 1, false},
		"endless": {func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = w.Write(make([]byte, 4096))
			}
		}, "--max-state-size", 1, false},
		"not HTTP": {func(w http.ResponseWriter, _ *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			fmt.Fprintf(conn, "%s\r\n\r\n", secret)
			conn.Close()
		}, "malformed HTTP", 3, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := serve(t, c.handler)
			s := source{
				StateFile:     withUser(server.URL) + "/s?token=" + secret,
				BackendConfig: config(`{"retry_max":"2"}`),
			}
			wantError(t, options{MaxSize: 1 << 20, AllowAbsent: !c.absent}, s, server.URL+"/s: ", c.want)
			if got := len(server.take()); got != c.requests {
				t.Errorf("made %d requests, want %d", got, c.requests)
			}
			if c.absent {
				mustRead(t, options{AllowAbsent: true}, s)
			}
		})
	}
	silent := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	wantError(t, options{Timeout: 50 * time.Millisecond}, source{StateFile: silent.URL}, "timed out", "--timeout")
	wantError(t, options{}, source{StateFile: "http://me:" + secret + "/#@127.0.0.1/s"}, "not a valid")
}

// flaky fails in each way that is worth a retry, and then lets the handler answer.
func flaky(handler http.HandlerFunc) http.HandlerFunc {
	var count atomic.Int32
	return func(w http.ResponseWriter, r *http.Request) {
		switch count.Add(1) {
		case 1:
			w.WriteHeader(http.StatusBadGateway)
		case 2:
			w.WriteHeader(http.StatusTooManyRequests)
		case 3:
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, `{"version":`)
		default:
			handler(w, r)
		}
	}
}

func TestRetries(t *testing.T) {
	t.Parallel()
	wantStates(t, "web s3",
		source{StateFile: serve(t, flaky(answer(200, stateOf("web")))).URL},
		s3Source(serve(t, flaky(answer(200, stateOf("s3")))).URL, "k", ""))
}

func TestRedirectsDropCredentials(t *testing.T) {
	ca := testenv.NewCertificate()
	other := serveWith(t, ca, tls.RequestClientCert, answer(200, stateOf("moved")))
	plain := serve(t, answer(200, stateOf("plain")))
	origin := serveWith(t, ca, tls.RequireAnyClientCert, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(
			w,
			r,
			files{"/first": "/second", "/second": other.URL, "/down": plain.URL + "?" + secret}[r.URL.Path],
			http.StatusTemporaryRedirect,
		)
	})
	s := source{StateFile: withUser(origin.URL) + "/first?" + secret}
	wantError(t, options{}, s, "certificate", "client_ca_certificate_pem")

	setenv(
		t,
		files{
			"TF_HTTP_CLIENT_CA_CERTIFICATE_PEM": ca.Text,
			"TF_HTTP_CLIENT_CERTIFICATE_PEM":    ca.Text,
			"TF_HTTP_CLIENT_PRIVATE_KEY_PEM":    ca.Key,
		},
	)
	s.BackendConfig = config(`{"headers":{"X-Token":%q}}`, secret)
	wantStates(t, "moved", s)
	if second := origin.take()[1]; second.Header.Get("Authorization") == "" || second.Header.Get("X-Token") != secret {
		t.Errorf("the same host got only %v", second.Header)
	}
	if got := other.only(
		t,
	); got.Header.Get("Authorization") != "" || strings.Contains(fmt.Sprint(got.Header), secret) ||
		len(got.TLS.PeerCertificates) > 0 {
		t.Errorf("the other host got %v and %d certificates", got.Header, len(got.TLS.PeerCertificates))
	}
	wantError(t, options{}, source{StateFile: origin.URL + "/down"}, "refusing a redirect from https")
	t.Setenv("TF_HTTP_CLIENT_PRIVATE_KEY_PEM", secret)
	wantError(t, options{}, s, "not a matching pair")
}
