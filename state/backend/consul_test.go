package backend_test

import (
	"bytes"
	"compress/gzip"
	"crypto/md5"
	"crypto/tls"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"tf-inventory/internal/dev/testenv"
	"tf-inventory/state/backend"
)

func consulSource(server *recorder, more string) source {
	return source{BackendType: "consul", BackendConfig: config(`{"address":%q,"path":"app",%s}`, server.URL, more)}
}

func consulKeys(values files) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		value, isThere := values[strings.TrimPrefix(r.URL.Path, "/v1/kv/")]
		if !isThere {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, value)
	}
}

// chunked stores a state in two chunks.
func chunked(plain, stored string) files {
	return files{
		"app":   fmt.Sprintf(`{"current-hash":"%x","chunks":["app/0","app/1"]}`, md5.Sum([]byte(plain))),
		"app/0": stored[:len(stored)/2], "app/1": stored[len(stored)/2:],
	}
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	fmt.Fprint(w, text)
	w.Close()
	return packed.String()
}

func TestConsulChunks(t *testing.T) {
	at := func(values files) source { return consulSource(serve(t, consulKeys(values)), `"gzip":false`) }
	plain := strings.Replace(stateOf("whole"), "{", "{\n    ", 1)
	wantStates(t, "whole", at(chunked(plain, plain)))
	wantStates(t, "whole", at(chunked(plain, gzipped(plain))))
	wantStates(t, "whole", at(files{"app": gzipped(plain)}))

	first := options{AllowAbsent: true, MaxSize: 1 << 20}
	vanished := chunked(plain, plain)
	delete(vanished, "app/1")
	wantError(t, first, at(vanished), "a chunk of the state is missing")
	wantError(t, first, at(chunked(plain, stateOf("other"))), "checksum")
	huge := plain + strings.Repeat(" ", 3<<19)
	wantError(t, first, at(chunked(huge, huge)), "--max-state-size")
	wantError(t, first, at(chunked(huge, gzipped(huge))), "--max-state-size")
	wantError(t, first, at(files{"app": gzipped(huge)}), "--max-state-size")

	var isRewritten atomic.Bool
	rewriting := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if isRewritten.Load() {
			consulKeys(files{"app": stateOf("new")})(w, r)
			return
		}
		isRewritten.Store(strings.HasSuffix(r.URL.Path, "/1"))
		consulKeys(vanished)(w, r)
	})
	wantStates(t, "new", consulSource(rewriting, `"gzip":false`))
}

func TestConsulLockWithoutASessionIsNone(t *testing.T) {
	values := files{"app": stateOf("s"), "app/.lock": `[{"Key":"app/.lock"}]`, "app/.lockinfo": `{"ID":"1"}`}
	mustRead(t, options{OnLock: backend.FailOnLock}, consulSource(serve(t, consulKeys(values)), `"lock":true`))
}

func TestConsulVariables(t *testing.T) {
	ca := testenv.NewCertificate()
	server := serveWith(t, ca, tls.RequireAnyClientCert, consulKeys(files{"app": stateOf("s")}))
	dir := tree(t, files{"ca": ca.Text, "key": ca.Key, "token": "in-file\n"})
	setenv(t, files{
		"CONSUL_HTTP_ADDR": server.Listener.Addr().String(), "CONSUL_HTTP_SSL": "true", "CONSUL_NAMESPACE": "team",
		"CONSUL_CLIENT_CERT": dir + "/ca", "CONSUL_CLIENT_KEY": dir + "/key", "CONSUL_HTTP_AUTH": "me:" + secret,
		"CONSUL_HTTP_TOKEN": "plain", "CONSUL_HTTP_TOKEN_FILE": dir + "/token",
	})
	s := source{BackendType: "consul", BackendConfig: config(`{"path":"app","datacenter":"east"}`)}
	wantError(t, options{}, s, "ca_file")
	t.Setenv("CONSUL_CACERT", dir+"/ca")
	mustRead(t, options{OnLock: backend.IgnoreLock}, s)
	request := server.only(t)
	_, password, _ := request.BasicAuth()
	got := fmt.Sprintln(request.URL, request.Header.Get("X-Consul-Token"), password)
	if want := "/v1/kv/app?dc=east&ns=team&raw= in-file " + secret + "\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}

	// The server speaks only TLS, so this read shows that the token does not go out in the clear.
	t.Setenv("CONSUL_HTTP_ADDR", "http://"+server.Listener.Addr().String())
	wantStates(t, "s", s)
}
