//go:build servers

package servers

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/dev/testenv"
)

// store is a running server that keeps states.
type store struct {
	// backend is the type. settings is the block's body, with PLACE wherever the state's own name goes.
	backend, settings string
	env               []string
	// contents lists all that the server holds, in a form that changes with any write.
	contents func() string
	// wrongLogin, if the server checks credentials, has a wrong one.
	wrongLogin string
}

const wrongSecret = "d3Jvbmctc2VjcmV0"

func startPostgres(t *testing.T) store {
	tool(t, "postgres")
	pg := testenv.StartPostgres(t)
	address, _ := url.Parse(pg.URL)
	address.User = url.User(address.User.Username())
	return store{
		backend: "pg", settings: `schema_name = "PLACE"`,
		env:        []string{"PG_CONN_STR=" + address.String(), "PGPASSWORD=" + pg.Password},
		wrongLogin: "PGPASSWORD=" + wrongSecret,
		contents: func() string {
			return pg.Query(t, "select nspname from pg_namespace union all select xmin || name from app.states")
		},
	}
}

func startConsul(more string) func(*testing.T) store {
	return func(t *testing.T) store {
		port := testenv.FreePort(t)
		keys := fmt.Sprintf("http://127.0.0.1:%d/v1/kv/", port)
		ready := func() error {
			_, err := ask(http.DefaultClient, http.MethodPut, keys+"ready", "", nil)
			return err
		}
		config := fmt.Sprintf(`disable_update_check = true
			connect { enabled = false }
			ports { http = %d, server = %d, serf_lan = %d, serf_wan = -1, dns = -1, grpc = -1 }`,
			port, testenv.FreePort(t), testenv.FreePort(t))
		start(t, ready, nil, "consul", "agent", "-dev", "-bind", "127.0.0.1", "-client", "127.0.0.1", "-hcl", config)
		return store{
			backend: "consul", settings: `path = "team/PLACE"` + "\n" + more,
			env:      []string{fmt.Sprint("CONSUL_HTTP_ADDR=127.0.0.1:", port)},
			contents: func() string { return get(t, http.DefaultClient, keys+"?recurse") },
		}
	}
}

func startGCS(t *testing.T) store {
	port := fmt.Sprint(testenv.FreePort(t))
	server := "http://127.0.0.1:" + port
	ready := func() error {
		_, err := ask(http.DefaultClient, http.MethodPost, server+"/storage/v1/b", `{"name":"tfstate"}`, nil)
		return err
	}
	start(t, ready, nil, "fake-gcs-server", "-scheme", "http", "-host", "127.0.0.1", "-port", port,
		"-backend", "memory", "-public-host", "127.0.0.1:"+port, "-external-url", server)
	return store{
		backend: "gcs", settings: "bucket = \"tfstate\"\nprefix = \"team/PLACE\"",
		env: []string{
			"GOOGLE_OAUTH_ACCESS_TOKEN=any", "GOOGLE_BACKEND_STORAGE_CUSTOM_ENDPOINT=" + server + "/storage/v1/",
		},
		contents: func() string { return get(t, http.DefaultClient, server+"/storage/v1/b/tfstate/o") },
	}
}

const azureKey = "the account's key"

// accountSAS returns a query that allows everything on the blobs of the account "acct".
func accountSAS() string {
	mac := hmac.New(sha256.New, []byte(azureKey))
	fmt.Fprint(mac, "acct\nrwdlc\nb\nsco\n\n2099-01-01T00:00:00Z\n\n\n2019-12-12\n")
	signature := url.QueryEscape(base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	return "sv=2019-12-12&ss=b&srt=sco&sp=rwdlc&se=2099-01-01T00%3A00%3A00Z&sig=" + signature
}

// startAzurite stands behind a tunnel, because the backend takes no URL: it makes a host name of the account's.
func startAzurite(variable, value string) func(*testing.T) store {
	return func(t *testing.T) store {
		certificate, dir := testenv.NewCertificate("acct.blob.azure.test"), t.TempDir()
		testenv.WriteFiles(t, dir, files{"cert.pem": certificate.Text, "key.pem": certificate.Key})
		metadata := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, `{"name":"test","resourceManager":"https://%s/","suffixes":{"storage":"azure.test"},
				"authentication":{"loginEndpoint":"https://%[1]s/","audiences":["https://%[1]s/"]}}`, r.Host)
		}))
		metadata.TLS = &tls.Config{Certificates: []tls.Certificate{certificate.Pair}}
		metadata.StartTLS()
		t.Cleanup(metadata.Close)

		port := fmt.Sprint(testenv.FreePort(t))
		container := "https://127.0.0.1:" + port + "/acct/tfstate?restype=container&" + accountSAS()
		ready := func() error {
			_, err := ask(metadata.Client(), http.MethodPut, container, "", nil)
			return err
		}
		accounts := "AZURITE_ACCOUNTS=acct:" + base64.StdEncoding.EncodeToString([]byte(azureKey))
		start(t, ready, []string{accounts}, "azurite-blob", "--blobHost", "127.0.0.1", "--blobPort", port,
			"--cert", dir+"/cert.pem", "--key", dir+"/key.pem",
			"--inMemoryPersistence", "--skipApiVersionCheck", "--disableTelemetry")
		return store{
			backend: "azurerm",
			settings: `storage_account_name = "acct"
				container_name = "tfstate"
				key = "my team/PLACE.tfstate"
				use_cli = false`,
			env: []string{
				"ARM_METADATA_HOST=" + metadata.Listener.Addr().String(), "SSL_CERT_FILE=" + dir + "/cert.pem",
				"HTTPS_PROXY=" + testenv.StartTunnel(t, "127.0.0.1:"+port), variable + "=" + value,
			},
			wrongLogin: variable + "=" + wrongSecret,
			contents:   func() string { return get(t, metadata.Client(), container+"&comp=list") },
		}
	}
}

// startS3 has its lock in DynamoDB.
func startS3(t *testing.T) store {
	aws := startMoto(t)
	if _, err := ask(http.DefaultClient, http.MethodPut, aws.url+"/tfstate", "", signedFor("s3")); err != nil {
		t.Fatal(err)
	}
	dynamo := func(action, body string) string {
		header := signedFor("dynamodb")
		header.Set("X-Amz-Target", "DynamoDB_20120810."+action)
		return aws.post(body, header)
	}
	dynamo("CreateTable", `{"TableName":"locks","BillingMode":"PAY_PER_REQUEST",
		"KeySchema":[{"AttributeName":"LockID","KeyType":"HASH"}],
		"AttributeDefinitions":[{"AttributeName":"LockID","AttributeType":"S"}]}`)
	return store{
		backend: "s3", env: aws.env,
		settings: `bucket = "tfstate"
			key = "PLACE.tfstate"
			dynamodb_table = "locks"
			use_path_style = true
			skip_credentials_validation = true
			skip_requesting_account_id = true`,
		contents: func() string {
			objects, err := ask(http.DefaultClient, http.MethodGet, aws.url+"/tfstate", "", signedFor("s3"))
			return fmt.Sprint(objects, err, dynamo("Scan", `{"TableName":"locks"}`))
		},
	}
}

// startKubernetes starts an API server with no nodes. The kubeconfig gets its token from a program, as a cloud's does.
func startKubernetes(t *testing.T) store {
	local := func() string { return fmt.Sprint("http://127.0.0.1:", testenv.FreePort(t)) }
	etcd, peer := local(), local()
	etcdIsReady := func() error {
		_, err := ask(http.DefaultClient, http.MethodGet, etcd+"/health", "", nil)
		return err
	}
	start(t, etcdIsReady, nil, "etcd", "--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)

	certificate, dir, port := testenv.NewCertificate("kubernetes.test"), t.TempDir(), fmt.Sprint(testenv.FreePort(t))
	server := "https://127.0.0.1:" + port
	testenv.WriteFiles(t, dir, files{
		"cert.pem": certificate.Text, "key.pem": certificate.Key, "tokens.csv": "admin-token,admin,1,system:masters",
		"sign-in": "#!/bin/sh\necho '" + `{"apiVersion":"client.authentication.k8s.io/v1beta1",` +
			`"kind":"ExecCredential","status":{"token":"admin-token"}}'`,
		"kubeconfig": fmt.Sprintf(`{current-context: c, contexts: [{name: c, context: {cluster: c, user: u}}],
  clusters: [{name: c, cluster: {server: %q, certificate-authority: cert.pem}}],
  users: [{name: u, user: {exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: ./sign-in}}}]}`, server),
	})
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	asAdmin := func(path string) (string, error) {
		return ask(client, http.MethodGet, server+path, "", http.Header{"Authorization": {"Bearer admin-token"}})
	}
	ready := func() error {
		_, err := asAdmin("/api/v1/namespaces/default")
		return err
	}
	start(t, ready, nil, "kube-apiserver", "--etcd-servers", etcd, "--secure-port", port,
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--endpoint-reconciler-type", "none",
		"--tls-cert-file", dir+"/cert.pem", "--tls-private-key-file", dir+"/key.pem",
		"--token-auth-file", dir+"/tokens.csv", "--authorization-mode", "RBAC",
		"--service-cluster-ip-range", "10.0.0.0/24", "--service-account-issuer", server,
		"--service-account-key-file", dir+"/cert.pem", "--service-account-signing-key-file", dir+"/key.pem")
	return store{
		backend: "kubernetes", settings: `secret_suffix = "PLACE"`,
		env:        []string{"KUBE_CONFIG_PATH=" + dir + "/kubeconfig"},
		wrongLogin: "KUBE_TOKEN=" + wrongSecret,
		contents: func() string {
			secrets, _ := asAdmin("/api/v1/namespaces/default/secrets")
			leases, _ := asAdmin("/apis/coordination.k8s.io/v1/namespaces/default/leases")
			return gjson.Get(secrets, "items.#.metadata").Raw + gjson.Get(leases, "items.#.metadata").Raw
		},
	}
}
