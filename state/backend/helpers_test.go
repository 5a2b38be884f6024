package backend_test

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"tf-inventory/internal/dev/testenv"
	"tf-inventory/state/backend"
)

type (
	files   = map[string]string
	source  = backend.Source
	options = backend.Options
)

var warnOnLock = options{OnLock: backend.WarnOnLock}

// secret stands wherever a test has a credential. No error may show it.
const secret = "s3cr3t-value"

func TestMain(m *testing.M) {
	testenv.Isolate()
	home, err := os.MkdirTemp("", "home-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	os.Setenv("HOME", home)
	for _, name := range []string{
		"XDG_CONFIG_HOME", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy",
	} {
		os.Unsetenv(name)
	}
	if tofu := testenv.Find("tofu"); tofu != "" {
		os.Setenv("PATH", filepath.Dir(tofu)+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	trustTestServers(home)
	m.Run()
}

// stateOf returns a state that the tests know by its lineage.
func stateOf(lineage string) string {
	return fmt.Sprintf(
		`{"version":4,"serial":5,"lineage":%q,"outputs":{"o":{"value":1,"type":"number"}},"resources":[]}`,
		lineage,
	)
}

func tree(t testing.TB, content files) string {
	t.Helper()
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, content)
	return dir
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func setenv(t *testing.T, env files) {
	t.Helper()
	for name, value := range env {
		t.Setenv(name, value)
	}
}

func testdata(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// config turns a JSON object into a BackendConfig.
func config(format string, args ...any) (values map[string]json.RawMessage) {
	if err := json.Unmarshal(fmt.Appendf(nil, format, args...), &values); err != nil {
		panic(err)
	}
	return values
}

func block(backendType, body string) string {
	return fmt.Sprintf("terraform {\n  backend %q {\n%s\n  }\n}\n", backendType, body)
}

func mustRead(t testing.TB, opts options, sources ...source) []backend.Snapshot {
	t.Helper()
	snapshots, err := backend.Read(t.Context(), sources, opts)
	if err != nil {
		t.Fatal(err)
	}
	return snapshots
}

// wantStates checks the lineages of what the sources give, which are separated by spaces in want.
func wantStates(t testing.TB, want string, sources ...source) []backend.Snapshot {
	t.Helper()
	snapshots := mustRead(t, options{}, sources...)
	var got []string
	for _, snapshot := range snapshots {
		got = append(got, snapshot.State.Lineage)
		if strings.Contains(snapshot.Location+snapshot.Name, secret) {
			t.Errorf("the secret is in %q or %q", snapshot.Location, snapshot.Name)
		}
	}
	if strings.Join(got, " ") != want {
		t.Errorf("got the states %q, want %q", got, want)
	}
	return snapshots
}

// wantError checks that reading fails with a next step, with all of the wanted texts, and without the secret.
func wantError(t testing.TB, opts options, s source, wanted ...string) {
	t.Helper()
	t.Log(checkedError(t, opts, s, wanted...))
}

func checkedError(t testing.TB, opts options, s source, wanted ...string) error {
	t.Helper()
	snapshots, err := backend.Read(t.Context(), []source{s}, opts)
	if err == nil || snapshots != nil {
		t.Fatalf("got %d snapshots and the error %v, want only an error with %q", len(snapshots), err, wanted)
	}
	for _, text := range append(wanted, "\n") {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("the error lacks %q:\n%v", text, err)
		}
	}
	if strings.Contains(err.Error(), secret) {
		t.Errorf("the error shows the secret:\n%v", err)
	}
	return err
}

// fingerprint describes everything below dir, to show that nothing there has changed.
func fingerprint(t testing.TB, dir string) string {
	t.Helper()
	var text strings.Builder
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if entry.IsDir() {
			fmt.Fprintln(&text, path)
		} else if err == nil {
			fmt.Fprintln(&text, path, info.Size(), info.ModTime())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// recorder is a server that remembers its requests.
type recorder struct {
	*httptest.Server
	mu       sync.Mutex
	requests []*http.Request
}

func newRecorder(t testing.TB, handler http.HandlerFunc) *recorder {
	r := &recorder{}
	r.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Content-Type") == "application/x-www-form-urlencoded" {
			_ = request.ParseForm()
		}
		r.mu.Lock()
		r.requests = append(r.requests, request)
		r.mu.Unlock()
		handler(w, request)
	}))
	r.Config.ErrorLog = log.New(io.Discard, "", 0)
	t.Cleanup(r.Close)
	return r
}

func serve(t testing.TB, handler http.HandlerFunc) *recorder {
	r := newRecorder(t, handler)
	r.Start()
	return r
}

func serveTLS(t testing.TB, handler http.HandlerFunc) *recorder {
	return serveWith(t, trusted, tls.NoClientCert, handler)
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// take returns the requests since the last call.
func (r *recorder) take() (requests []*http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	requests, r.requests = r.requests, nil
	return requests
}

// only returns the one request since the last call.
func (r *recorder) only(t testing.TB) *http.Request {
	t.Helper()
	requests := r.take()
	if len(requests) != 1 {
		t.Fatalf("the server got %d requests, want 1", len(requests))
	}
	return requests[0]
}

// trusted is the certificate of the tests' servers.
var trusted = testenv.NewCertificate("example.com", "acct.blob.azure.test")

// trustTestServers makes that certificate the system's only root, as a user would with SSL_CERT_FILE.
func trustTestServers(dir string) {
	path := filepath.Join(dir, "roots.pem")
	if err := os.WriteFile(path, []byte(trusted.Text), 0o600); err != nil {
		panic(err)
	}
	os.Setenv("SSL_CERT_FILE", path)
}

func serveWith(t testing.TB, c testenv.Certificate, clientAuth tls.ClientAuthType, handler http.HandlerFunc) *recorder {
	r := newRecorder(t, handler)
	r.TLS = &tls.Config{Certificates: []tls.Certificate{c.Pair}, ClientAuth: clientAuth}
	r.StartTLS()
	return r
}
