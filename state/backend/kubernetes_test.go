package backend_test

import (
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"
)

// kubeAPI answers with the objects of those names, and fails the test on any request that could write.
func kubeAPI(t *testing.T, objects files) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		object, found := objects[path.Base(r.URL.Path)]
		if r.Method != http.MethodGet {
			t.Errorf("got %s %s", r.Method, r.URL)
		}
		if !found {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, object)
	}
}

func gzippedState(lineage string) []byte { return []byte(gzipped(stateOf(lineage))) }

func kubeSecret(data []byte) string {
	return fmt.Sprintf(`{"kind":"Secret","data":{"tfstate":%q}}`, base64.StdEncoding.EncodeToString(data))
}

func kubeSource(server *recorder, suffix string) source {
	const settings = `{"host":%q,"token":%q,"secret_suffix":%q}`
	return source{BackendType: "kubernetes", BackendConfig: config(settings, server.URL, secret, suffix)}
}

func TestKubernetesStates(t *testing.T) {
	t.Parallel()
	large := gzippedState("large")
	const item = `{"metadata":{"labels":{"tfstateWorkspace":%q}}}`
	server := serve(t, kubeAPI(t, files{
		"secrets": fmt.Sprintf(`{"kind":"SecretList","items":[`+item+","+item+","+item+"]}", "qa", "default", "qa"),

		"tfstate-default-app":   kubeSecret(gzippedState("small")),
		"tfstate-qa-app":        kubeSecret(large[:20]),
		"tfstate-qa-app-part-1": kubeSecret(large[20:40]),
		"tfstate-qa-app-part-2": kubeSecret(large[40:]),
		"tfstate-default-cut":   kubeSecret(large[:20]),
		"tfstate-default-proxy": "<html>",

		"lock-tfstate-default-app": `{"kind":"Lease","spec":{}}`,
		"tfstate-default-busy":     kubeSecret(large),
		"lock-tfstate-default-busy": fmt.Sprintf(`{"kind":"Lease","spec":{"holderIdentity":"1"},
			"metadata":{"annotations":{"app.terraform.io/lock-info":%q}}}`, applyInfo),
	}))
	all := kubeSource(server, "app")
	all.Workspace, all.BinaryPath = "*", "never-run"
	wantStates(t, "small large", all)
	wantError(t, options{}, kubeSource(server, "typo"), "default/tfstate-default-typo", "secret_suffix")
	wantError(t, options{}, kubeSource(server, "cut"), "ends too early")
	wantError(t, options{}, kubeSource(server, "proxy"), "not that of Kubernetes")
	wantError(t, options{}, kubeSource(server, "a/b"), "no valid name")
	wantError(t, options{MaxSize: 30}, kubeSource(server, "app"), "--max-state-size")
	wantError(t, options{AllowAbsent: true}, kubeSource(serve(t, answer(403, "")), "app"), "`get` on the Secret")
	wantLock(t, kubeSource(server, "app"), "")
	wantLock(t, kubeSource(server, "busy"), "ci@runner")
}

func TestKubernetesLogins(t *testing.T) {
	t.Parallel()
	api := kubeAPI(t, files{"tfstate-default-app": kubeSecret(gzippedState("s"))})
	server := serveWith(t, trusted, tls.RequestClientCert, api)
	const signIn = "#!/bin/sh\ncase $KUBERNETES_EXEC_INFO in *ExecCredential*v1*) ;; *) exit 1; esac\n" +
		`echo "{\"status\":{\"token\":\"$1-$STAGE\"}}"`
	kubeconfig := fmt.Sprintf(`current-context: c
contexts:
- {name: c, context: {cluster: here, user: token}}
- {name: other, context: {cluster: here, user: file}}
clusters:
- {name: here, cluster: {server: %q, certificate-authority: ca.pem}}
users:
- {name: token, user: {token: first}}
- {name: file, user: {tokenFile: token}}
- {name: oidc, user: {auth-provider: {name: oidc, config: {id-token: by-oidc}}}}
- {name: certificate, user: {client-certificate: ca.pem, client-key-data: %s}}
- {name: program, user: {exec: {apiVersion: v1, command: ./sign-in, args: [yc], env: [{name: STAGE, value: qa}]}}}
`, server.URL, base64.StdEncoding.EncodeToString([]byte(trusted.Key)))
	project := func(settings string) source {
		return source{Dir: tree(t, files{
			"main.tf":   block("kubernetes", "secret_suffix = \"app\"\n"+settings),
			"kube/main": kubeconfig, "kube/windows": "\ufeff" + strings.ReplaceAll(kubeconfig, "\n", "\r\n"),
			"kube/more":   "users: [{name: token, user: {token: second}}]",
			"kube/ca.pem": trusted.Text, "kube/token": "from-file\n", "kube/sign-in": signIn,
			"kube/broken": "users: " + secret,
		})}
	}
	const main, user = `config_path = "kube/main"` + "\n", "config_context_auth_info = "
	const execBlock = "\nexec {\napi_version = \"v1\"\ncommand = \"kube/sign-in\"\nargs = [\"block\"]\n" +
		"env = { STAGE = \"dev\" }\n}"
	for settings, want := range map[string]string{
		`config_path = "kube/windows"`:                      "Bearer first",
		`config_paths = ["none", "kube/more", "kube/main"]`: "Bearer second",
		main + `config_context = "other"`:                   "Bearer from-file",
		main + `token = "given"`:                            "Bearer given",
		main + user + `"oidc"`:                              "Bearer by-oidc",
		main + user + `"certificate"`:                       "certificate",
		main + user + `"program"`:                           "Bearer yc-qa",
		main + user + `"program"` + execBlock:               "Bearer block-dev",
	} {
		wantStates(t, "s", project(settings))
		request := server.take()[0]
		got := request.Header.Get("Authorization")
		if len(request.TLS.PeerCertificates) > 0 {
			got += "certificate"
		}
		if got != want {
			t.Errorf("%s: signed in with %q, want %q", settings, got, want)
		}
	}
	wantError(t, options{}, project(""), "has no cluster", "KUBE_CONFIG_PATH")
	wantError(t, options{}, project(`config_path = "kube/broken"`), "no valid kubeconfig")
	wantError(t, options{}, project(main+`config_context = "typo"`), `no context "typo"`)
	wantError(t, options{}, project(main+user+`"program"`+"\nexec { command = \"false\" }"), "signing in with false")
}

func TestAMistypedKubeconfigDoesNotLeadToThePodsCluster(t *testing.T) {
	setenv(t, files{"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": "1"})
	s := source{BackendType: "kubernetes", BackendConfig: config(`{"secret_suffix":"app","config_path":"typo"}`)}
	wantError(t, options{}, s, "has no cluster")
}
