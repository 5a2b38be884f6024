package backend_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"math/big"
	"net/http"
	"strings"
	"testing"
	"time"

	"tf-inventory/internal/dev/testenv"
)

// startAzure makes a cloud with two servers: the account "acct", and one for all else.
func startAzure(t *testing.T, blobs, rest http.HandlerFunc) (storage, cloud *recorder) {
	storage = serveTLS(t, blobs)
	cloud = serveTLS(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/metadata/endpoints" {
			rest(w, r)
			return
		}
		fmt.Fprintf(w, `{"resourceManager":"https://%s/","suffixes":{"storage":"azure.test"},
			"authentication":{"loginEndpoint":"https://%[1]s/","audiences":["https://manager.test/"]}}`, r.Host)
	})
	t.Setenv("ARM_METADATA_HOST", cloud.Listener.Addr().String())
	t.Setenv("HTTPS_PROXY", testenv.StartTunnel(t, storage.Listener.Addr().String()))
	return storage, cloud
}

func azureSource(more string) source {
	return source{
		BackendType:   "azurerm",
		BackendConfig: config(`{"storage_account_name":"acct","container_name":"c","key":"app",%s}`, more),
	}
}

func TestAzurePagesAndNames(t *testing.T) {
	startAzure(t, func(w http.ResponseWriter, r *http.Request) {
		const page = "<EnumerationResults><Blobs><Blob><Name>appenv:%s</Name></Blob></Blobs>%s</EnumerationResults>"
		switch {
		case strings.HasPrefix(r.URL.Path, "/typo"):
			w.Header().Set("X-Ms-Error-Code", "ContainerNotFound")
			w.WriteHeader(http.StatusNotFound)
		case r.FormValue("comp") == "":
			fmt.Fprint(w, stateOf(r.URL.Path))
		case r.FormValue("marker") == "":
			fmt.Fprintf(w, page, "dev", "<NextMarker>m</NextMarker>")
		default:
			fmt.Fprintf(w, page, "qa", "<NextMarker/>")
		}
	}, nil)
	s := azureSource(`"sas_token":"sig=x"`)
	s.Workspace = "*"
	wantStates(t, "/c/app /c/appenv:dev /c/appenv:qa", s)
	wantError(
		t,
		options{AllowAbsent: true},
		azureSource(`"sas_token":"s","container_name":"typo"`),
		"ContainerNotFound",
	)
	wantError(t, options{}, azureSource(`"sas_token":"s","storage_account_name":"a.test/"`), "letters and digits")
	wantError(t, options{}, azureSource(`"access_key":"`+secret+`"`), "not base64")
	wantError(t, options{}, azureSource(`"use_cli":false`), "ARM_ACCESS_KEY")
}

// entraID gives tokens that are named after what was presented. It is also Resource Manager, GitHub and an App
// Service's identity.
func entraID(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	presented := r.FormValue("client_secret") + r.FormValue("client_assertion") + r.Header.Get("X-Identity-Header")
	switch {
	case strings.HasSuffix(r.URL.Path, "openid-configuration"):
		fmt.Fprintf(w, `{"token_endpoint":"https://%s/tenant/token","authorization_endpoint":"https://%[1]s/tenant/a",
			"issuer":"https://%[1]s/tenant/v2.0"}`, r.Host)
	case r.URL.Path == "/github":
		fmt.Fprintf(w, `{"value":"%s-for-%s"}`, r.Header.Get("Authorization")[7:], r.FormValue("audience"))
	case strings.HasSuffix(r.URL.Path, "/subscriptions/sub/resourceGroups/group/providers/Microsoft.Storage"+
		"/storageAccounts/acct/listKeys") && r.Header.Get("Authorization") == "Bearer owner":
		fmt.Fprint(w, `{"keys":[{"value":"a2V5"}]}`)
	case presented == "" || presented == secret:
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprintf(w, `{"error":"invalid_client","error_description":"AADSTS7000215: %s"}`, secret)
	default:
		fmt.Fprintf(w, `{"access_token":%q,"expires_in":3600,"token_type":"Bearer"}`, presented)
	}
}

func TestAzureFallsBackToAzWhereAnIdentityIsIncomplete(t *testing.T) {
	storage, _ := startAzure(t, answer(200, stateOf("azure")), entraID)
	t.Setenv("PATH", tree(t, files{"az": "#!/bin/sh\n" + `echo '{"accessToken":"owner","expires_on":4102444800}'`}))
	for _, settings := range []string{
		`"use_oidc":true`, `"use_oidc":true,"tenant_id":"tenant","client_id":"client"`, `"client_secret":"stray"`,
	} {
		wantStates(t, "azure", azureSource(`"use_azuread_auth":true,`+settings))
		if got := storage.take()[0].Header.Get("Authorization"); got != "Bearer owner" {
			t.Errorf("%s: got %q", settings, got)
		}
	}
}

func TestAzureObeysTheTimeoutWhileAzRuns(t *testing.T) {
	startAzure(t, nil, nil)
	t.Setenv("PATH", tree(t, files{"az": "#!/bin/sh\n/bin/sleep 3\necho sub"}))
	s := azureSource(`"resource_group_name":"group"`)
	wantError(t, options{Timeout: 500 * time.Millisecond}, s, "timed out")
}

func TestAzureSignsInWithACertificate(t *testing.T) {
	storage, _ := startAzure(t, answer(200, stateOf("azure")), entraID)
	s := azureSource(
		`"use_azuread_auth":true,"tenant_id":"tenant","client_id":"client","client_certificate_path":"pem"`,
	)
	s.Dir = tree(t, files{"pem": rsaCertificate(t)})
	wantStates(t, "azure", s)
	// The stand-in's token is the assertion that it was shown, which is a JWT.
	if got := storage.take()[0].Header.Get("Authorization"); !strings.HasPrefix(got, "Bearer eyJ") {
		t.Errorf("got %q", got)
	}
}

// rsaCertificate returns a certificate with its key. Entra ID takes no other kind of key.
func rsaCertificate(t *testing.T) string {
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	template := &x509.Certificate{SerialNumber: big.NewInt(1)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	if err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})) +
		string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
}

func TestAzureTakesTerraformsVariableForItsCloud(t *testing.T) {
	_, cloud := startAzure(t, answer(200, stateOf("azure")), nil)
	setenv(t, files{"ARM_METADATA_HOST": "", "ARM_METADATA_HOSTNAME": cloud.Listener.Addr().String()})
	wantStates(t, "azure", azureSource(`"sas_token":"s"`))
}

func TestAzureIdentities(t *testing.T) {
	storage, cloud := startAzure(t, answer(200, stateOf("azure")), entraID)
	const az = "#!/bin/sh\n" + `[ "$2" = show ] && echo sub || echo '{"accessToken":"owner","expires_on":4102444800}'`
	dir := tree(t, files{"token": "in-file\n", "az": az})
	setenv(t, files{
		"PATH": dir, "ARM_TENANT_ID": "tenant", "ARM_CLIENT_ID": "client",
		"IDENTITY_ENDPOINT": cloud.URL + "/identity", "IDENTITY_HEADER": "managed",
		"ACTIONS_ID_TOKEN_REQUEST_URL": cloud.URL + "/github?x=1", "ACTIONS_ID_TOKEN_REQUEST_TOKEN": "job",
	})
	const direct, byKey = `"use_azuread_auth":true,`, `"resource_group_name":"group",`
	for settings, want := range map[string]string{
		direct + `"client_secret":"word","use_msi":true`:          "Bearer word",
		direct + `"client_secret_file_path":"token"`:              "Bearer in-file",
		direct + `"use_oidc":true,"oidc_token":"given"`:           "Bearer given",
		direct + `"use_oidc":true,"oidc_token_file_path":"token"`: "Bearer in-file",
		direct + `"use_oidc":true`:                                "Bearer job-for-api://AzureADTokenExchange",
		direct + `"use_msi":true`:                                 "Bearer managed",
		direct + `"use_cli":true`:                                 "Bearer owner",
		direct + `"access_key":"a2V5"`:                            "SharedKey acct:",
		byKey + `"client_secret":"owner","subscription_id":"sub"`: "SharedKey acct:",
		byKey + `"use_cli":true`:                                  "SharedKey acct:",
	} {
		s := azureSource(settings)
		s.Dir = dir
		wantStates(t, "azure", s)
		if got := storage.take()[0].Header.Get("Authorization"); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", settings, got, want)
		}
		for _, request := range cloud.take() {
			if request.URL.Path == "/identity" && want != "Bearer managed" {
				t.Errorf("%s: the managed identity was asked", settings)
			}
		}
	}
	for settings, want := range map[string]string{
		direct + `"client_secret":"` + secret + `"`:                "AADSTS7000215",
		byKey + `"client_secret":"reader","subscription_id":"sub"`: "listKeys",
		`"client_secret":"owner"`:                                  "resource_group_name",
	} {
		wantError(t, options{AllowAbsent: true}, azureSource(settings), want)
	}
}

func TestAzureTakesTheAccountsRealEndpoint(t *testing.T) {
	inZone := serveTLS(t, answer(200, stateOf("real")))
	startAzure(t, answer(200, stateOf("guessed")), func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/storageAccounts/acct") && r.Header.Get("Authorization") == "Bearer owner" {
			fmt.Fprintf(w, `{"properties":{"primaryEndpoints":{"blob":"%s/"}}}`, inZone.URL)
			return
		}
		entraID(w, r)
	})
	const identity = `"tenant_id":"tenant","client_id":"client","resource_group_name":"group","subscription_id":"sub",`
	for settings, want := range (files{
		`"client_secret":"owner"`:                                                     "real",
		`"client_secret":"owner","use_azuread_auth":true`:                             "guessed",
		`"client_secret":"owner","use_azuread_auth":true,"lookup_blob_endpoint":true`: "real",
		`"client_secret":"owner","access_key":"a2V5","lookup_blob_endpoint":true`:     "real",
	}) {
		wantStates(t, want, azureSource(identity+settings))
	}
	denied := azureSource(identity + `"client_secret":"reader","sas_token":"s","lookup_blob_endpoint":true`)
	wantError(t, options{}, denied, "looking up the storage account")
}
