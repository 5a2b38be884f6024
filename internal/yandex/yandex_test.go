package yandex

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tf-inventory/internal/dev/fakeyandex"
	"tf-inventory/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testenv.Isolate()
	os.Exit(m.Run())
}

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func clientOf(t *testing.T, endpoint string) *Client {
	t.Setenv("YC_TOKEN", fakeyandex.Token)
	return New(Settings{Endpoint: endpoint}).ForZone("")
}

func TestSigningIn(t *testing.T) {
	cloud := fakeyandex.Start(t, fakeyandex.Instance("id-a", "f1", "a", "10.0.0.1", ""))
	metadata := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Metadata-Flavor") == "Google" {
			fmt.Fprintf(w, `{"access_token": %q}`, fakeyandex.Token)
		}
	})
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{
		"key.json": cloud.AuthorizedKey(), "other.json": fakeyandex.Start(t).AuthorizedKey(),
		"bin/yc": "#!/bin/sh\n[ \"$*\" = 'iam create-token --profile work' ] && echo " + fakeyandex.Token,
	})
	t.Chdir(dir)
	t.Setenv("PATH", filepath.Join(dir, "bin"))
	const keyFile = "YC_SERVICE_ACCOUNT_KEY_FILE"
	inCamelCase := strings.NewReplacer("service_account_id", "serviceAccountId", "private_key", "privateKey")
	for name, c := range map[string]struct {
		settings               Settings
		variable, value, fault string
	}{
		"a key's path":        {Settings{KeyFile: "key.json"}, "YC_TOKEN", "t1.not.used", ""},
		"a key's content":     {Settings{}, keyFile, cloud.AuthorizedKey(), ""},
		"a key in camel case": {Settings{}, keyFile, inCamelCase.Replace(cloud.AuthorizedKey()), ""},
		"another key":         {Settings{}, keyFile, "other.json", "the key still exists"},
		"a key that is cut":   {Settings{}, keyFile, `{"private_key": "Hunter2"`, "neither a readable file"},
		"a key without PEM": {
			Settings{}, keyFile, `{"id":"a","service_account_id":"b","private_key":"Hunter2"}`, "neither a readable",
		},
		"a profile":                       {Settings{Profile: "work"}, "YC_TOKEN", "", ""},
		"a wrong profile":                 {Settings{Profile: "home"}, "YC_TOKEN", "", "run it by hand"},
		"metadata":                        {Settings{}, "YC_METADATA_ADDR", metadata.Listener.Addr().String(), ""},
		"nothing":                         {Settings{}, "YC_TOKEN", "", "no credentials for Yandex Cloud"},
		"an expired token":                {Settings{}, "YC_TOKEN", "t1.old.Hunter2", "code 16"},
		"an OAuth token beside a profile": {Settings{Profile: "work"}, "YC_TOKEN", "y0_Hunter2", ""},
		"an OAuth token":                  {Settings{}, "YC_TOKEN", "y0_Hunter2", "OAuth"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(c.variable, c.value)
			c.settings.Endpoint = cloud.URL
			machines, err := New(c.settings).ForZone("").Instances(t.Context(), "f1")
			if c.fault == "" && (err != nil || len(machines) != 1) {
				t.Errorf("got %d machines, %v", len(machines), err)
			}
			if text := fmt.Sprint(err); !strings.Contains(text, c.fault) || strings.Contains(text, "Hunter2") {
				t.Errorf("got %q, want %q and no secret", text, c.fault)
			}
		})
	}
}

func TestAProxysAnswerIsNoEmptyList(t *testing.T) {
	for body, isList := range map[string]bool{
		`{"error":"denied"}`: false, `null`: false, `[]`: false, `{}`: true, `{"instances":[]}`: true,
	} {
		proxy := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
		if _, err := clientOf(t, proxy.URL).Instances(t.Context(), "f1"); (err == nil) != isList {
			t.Errorf("%s: got %v", body, err)
		}
	}
}

func TestOnlyTheAPISaysThatAMachineIsGone(t *testing.T) {
	for endpoint, isGone := range map[string]bool{fakeyandex.Start(t).URL: true, serve(t, http.NotFound).URL: false} {
		_, err := clientOf(t, endpoint).Instance(t.Context(), "id-a")
		if err == nil || errors.Is(err, ErrNotFound) != isGone {
			t.Errorf("got %v, want it to be ErrNotFound: %t", err, isGone)
		}
	}
}

func TestAZoneOnlyChoosesBetweenTheKnownDomains(t *testing.T) {
	for zone, want := range map[string]string{
		"ru-central1-a": russia, "": russia, "example.test": russia, "kz1-a": kazakhstan, "kz.example.test": kazakhstan,
	} {
		if got := New(Settings{}).ForZone(zone).domain; got != want {
			t.Errorf("%q: got %s, want %s", zone, got, want)
		}
	}
}
