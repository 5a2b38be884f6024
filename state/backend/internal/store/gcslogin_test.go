package store

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestActingAsAnotherGoogleAccount(t *testing.T) {
	var asked string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		asked = fmt.Sprintf("%s %s %s", r.URL.Path, r.Header.Get("Authorization"), body)
		if strings.Contains(r.URL.Path, "stranger") {
			w.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprint(w, `{"accessToken":"borrowed"}`)
	}))
	defer server.Close()
	original := iamCredentials
	iamCredentials = server.URL
	defer func() { iamCredentials = original }()

	request := httptest.NewRequest(http.MethodGet, "/", nil)
	login := googleLogin{accessToken: "own", impersonated: "reader", delegates: []string{"middle"}}
	if err := login.sign(request, nil); err != nil || request.Header.Get("Authorization") != "Bearer borrowed" {
		t.Errorf("got %v, %v", request.Header, err)
	}
	want := `/v1/projects/-/serviceAccounts/reader:generateAccessToken Bearer own ` +
		`{"delegates":["projects/-/serviceAccounts/middle"],"scope":["` + readOnlyScope + `"]}`
	if asked != want {
		t.Errorf("got  %s\nwant %s", asked, want)
	}
	refused := googleLogin{accessToken: "own", impersonated: "stranger"}
	if err := refused.sign(request, nil); err == nil || !strings.Contains(err.Error(), "serviceAccountTokenCreator") {
		t.Errorf("got %v", err)
	}
}
