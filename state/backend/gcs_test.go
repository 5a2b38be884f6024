package backend_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"tf-inventory/state/backend"
)

func gcsSource(server *recorder, more string) source {
	return source{BackendType: "gcs", BackendConfig: config(
		`{"bucket":"b","prefix":"/app","storage_custom_endpoint":"%s/storage/v1/",%s}`, server.URL, more)}
}

// gcsBucket lists one of its objects on each page. An object's lineage is its name.
func gcsBucket(names ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if name, isObject := strings.CutPrefix(r.URL.Path, "/storage/v1/b/b/o/"); isObject {
			if strings.HasSuffix(name, ".tflock") {
				w.WriteHeader(http.StatusNotFound)
			}
			fmt.Fprint(w, stateOf(name))
			return
		}
		page := len(r.FormValue("pageToken"))
		next := strings.Repeat("x", (page+1)%len(names))
		fmt.Fprintf(w, `{"kind":"storage#objects","items":[{"name":%q}],"nextPageToken":%q}`, names[page], next)
	}
}

func TestGCSWorkspacesAndURLs(t *testing.T) {
	t.Setenv("GOOGLE_OAUTH_ACCESS_TOKEN", secret)
	server := serve(t, gcsBucket("app/default.tfstate", "app/qa.tflock", "app/inner/x.tfstate", "app/qa.tfstate"))
	s := gcsSource(server, `"kms_encryption_key":"for-writes"`)
	wantStates(t, "app/default.tfstate", s)
	s.Workspace = "*"
	wantStates(t, "app/default.tfstate app/qa.tfstate", s)

	t.Setenv("GOOGLE_STORAGE_CUSTOM_ENDPOINT", server.URL)
	wantStates(t, "app/a+b%20.tfstate", source{StateFile: "gs://b/app/a+b%20.tfstate"})
	wantStates(t, "app/default.tfstate app/inner/x.tfstate app/qa.tfstate", source{StateFile: "gs://b/app/**"})
	wantError(t, options{}, source{StateFile: "gs://b/app/qa.tfstate", Workspace: "qa"}, "single state")
	wantError(t, options{}, source{StateFile: "gs://me:" + secret + "@b/k"}, "GOOGLE_CREDENTIALS")

	s = gcsSource(serve(t, answer(200, `{"kind":"storage#objects","nextPageToken":"again"}`)), `"credentials":null`)
	s.Workspace = "*"
	wantError(t, options{}, s, "does not give the rest")
	s = gcsSource(serve(t, answer(404, "The specified bucket does not exist.")), `"credentials":null`)
	wantError(t, options{AllowAbsent: true}, s, "the bucket's name")
}

func TestGCSPrefixIsAPath(t *testing.T) {
	server := serve(t, gcsBucket())
	for prefix, want := range map[string]string{"a//b": "a/b/", "./a/b/": "a/b/", "/.a": ".a/", ".": "", "": ""} {
		wantStates(t, want+"default.tfstate", gcsSource(server, fmt.Sprintf(`"access_token":"t","prefix":%q`, prefix)))
	}
}

func TestGCSSaysThatAnObjectIsMissingInSeveralWays(t *testing.T) {
	for _, body := range []string{
		"No such object: b/app/default.tfstate", "Not Found\n",
		`{"error":{"code":404,"message":"No such object: b/k"}}`,
	} {
		wantError(t, options{}, gcsSource(serve(t, answer(404, body)), `"access_token":"t"`), "terraform apply")
	}
}

func TestAGCSURLDoesNotPassOverAnEmulator(t *testing.T) {
	setenv(t, files{"STORAGE_EMULATOR_HOST": "127.0.0.1:1", "HTTPS_PROXY": "http://127.0.0.1:1"})
	wantError(t, options{}, source{StateFile: "gs://b/k"}, "only `state pull` supports")
}

func TestGCSEncryptionKey(t *testing.T) {
	key := base64.StdEncoding.EncodeToString([]byte(strings.Repeat("k", 32)))
	server := serve(t, gcsBucket())
	s := gcsSource(server, `"access_token":"t","encryption_key":"key.txt"`)
	s.Dir = tree(t, files{"key.txt": key + "\n"})
	mustRead(t, options{OnLock: backend.IgnoreLock}, s)
	if header := server.only(t).Header; header.Get("X-Goog-Encryption-Key") != key {
		t.Errorf("got %v", header)
	}
	wantError(t, options{}, gcsSource(server, `"access_token":"t","encryption_key":"`+secret+`"`), "32 bytes")
}

func TestGCSCredentials(t *testing.T) {
	// Each token is named after the path that gave it.
	google := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Path == "/revoked" {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"error":"invalid_grant","error_description":%q}`, secret)
			return
		}
		fmt.Fprintf(w, `{"access_token":%q,"token_type":"Bearer","expires_in":3600}`, r.URL.Path)
	})
	private, _ := rsa.GenerateKey(rand.Reader, 2048)
	key := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(private)})
	account := func(name string) string {
		return fmt.Sprintf(`{"type":"service_account","private_key":%q,"token_uri":"%s/%s"}`, key, google.URL, name)
	}
	dir := tree(t, files{"key.json": account("file"), "adc.json": account("adc")})
	t.Setenv("GCE_METADATA_HOST", google.Listener.Addr().String())
	bucket := serve(t, gcsBucket())
	want := func(settings, token string) {
		t.Helper()
		s := gcsSource(bucket, settings)
		s.Dir = dir
		mustRead(t, options{OnLock: backend.IgnoreLock}, s)
		if got := bucket.only(t).Header.Get("Authorization"); got != "Bearer "+token {
			t.Errorf("got %q, want the token %q", got, token)
		}
		for _, request := range google.take() {
			if !strings.HasPrefix(token, "/compute") && request.URL.Path != token {
				t.Errorf("with the token %q, Google was asked for %s", token, request.URL)
			}
		}
	}

	// Each step adds what outranks all before it.
	const none = `"credentials":null`
	want(none, "/computeMetadata/v1/instance/service-accounts/default/token")
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", dir+"/adc.json")
	want(none, "/adc")
	t.Setenv("GOOGLE_CREDENTIALS", account("variable"))
	want(none, "/variable")
	t.Setenv("GOOGLE_BACKEND_CREDENTIALS", account("backend"))
	want(none, "/backend")
	want(`"credentials":"key.json"`, "/file")

	for credentials, text := range map[string]string{
		account("revoked"): "invalid_grant", secret: "neither a readable file",
		`{"type":"service_account","private_key":"` + secret + `"}`: "signing in to Google Cloud failed",
	} {
		wantError(t, options{}, gcsSource(bucket, fmt.Sprintf(`"credentials":%q`, credentials)), text)
	}
	google.take()
	t.Setenv("GOOGLE_OAUTH_ACCESS_TOKEN", "given")
	want(none, "given")
}
