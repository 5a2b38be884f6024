package backend_test

import (
	"fmt"
	"net/http"
	"path"
	"runtime"
	"strings"
	"testing"
)

// carelessAPI answers every list of workspaces with the given page, whatever the filters. Each workspace has a state
// whose lineage is its name. The bindings are the workspaces' key/value tags, or nil for a server that has none.
func carelessAPI(t *testing.T, page string, bindings files) *recorder {
	if runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE has no effect here")
	}
	mux := http.NewServeMux()
	handle := func(pattern string, body func(name string) string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer "+secret {
				w.WriteHeader(http.StatusUnauthorized)
			}
			fmt.Fprint(w, body(r.PathValue("name")))
		})
	}
	mux.Handle("/.well-known/terraform.json", answer(200, `{"tfe.v2":"/api/"}`))
	mux.Handle("/api/organizations/org/workspaces", answer(200, page))
	mux.Handle("/api/organizations/org/projects", answer(200, `{"data":[{"id":"p1","attributes":{"name":"shop"}}]}`))
	handle("/api/organizations/org/workspaces/{name}", func(name string) string {
		return fmt.Sprintf(`{"data":{"id":%q}}`, name)
	})
	handle("/api/workspaces/{name}/current-state-version", func(name string) string {
		return fmt.Sprintf(`{"data":{"attributes":{"hosted-state-download-url":"/states/%s"}}}`, name)
	})
	handle("/states/{name}", stateOf)
	if bindings != nil {
		handle("/api/workspaces/{name}/effective-tag-bindings", func(name string) string {
			return `{"data":[` + bindings[name] + `]}`
		})
	}
	return serveTLS(t, mux.ServeHTTP)
}

func hcpSource(t *testing.T, server *recorder, backendType, workspaces, workspace string) source {
	const settings = `{"hostname":%q,"organization":"org","token":%q,"workspaces":%s}`
	return source{
		Dir: t.TempDir(), BackendType: backendType, Workspace: workspace,
		BackendConfig: config(settings, server.Listener.Addr(), secret, workspaces),
	}
}

func TestHCPFiltersAreCheckedOnTheAnswer(t *testing.T) {
	const page = `{"data":[
		{"id":"dev","attributes":{"name":"dev","tag-names":["env"]},"relationships":{"project":{"data":{"id":"p2"}}}},
		{"id":"prod","attributes":{"name":"prod","tag-names":["env"]},"relationships":{"project":{"data":{"id":"p1"}}}},
		{"id":"other","attributes":{"name":"other","tag-names":[]}}]}`
	older := carelessAPI(t, page, nil)
	wantStates(t, "dev prod", hcpSource(t, older, "cloud", `{"tags":{"env":"prod"}}`, "*"))
	if got := older.take()[1].URL.Query(); got.Get("search[tags]") != "env" {
		t.Errorf("asked with %v", got)
	}
	wantStates(t, "dev prod", hcpSource(t, older, "cloud", `{"tags":["env"]}`, "*"))
	wantStates(t, "prod", hcpSource(t, older, "cloud", `{"tags":["env"],"project":"shop"}`, "*"))

	newer := carelessAPI(t, page, files{
		"dev":  `{"attributes":{"key":"env","value":"dev"}}`,
		"prod": `{"attributes":{"key":"env","value":"prod"}},{"attributes":{"key":"inherited","value":""}}`,
	})
	wantStates(t, "prod", hcpSource(t, newer, "cloud", `{"tags":{"env":"prod"}}`, "*"))
	wantStates(t, "prod", hcpSource(t, newer, "cloud", `{"tags":["inherited"]}`, "*"))
}

func TestHCPPageThatIsNoList(t *testing.T) {
	for _, page := range []string{"<html>", `{"status":"maintenance"}`, `{"data":{}}`} {
		s := hcpSource(t, carelessAPI(t, page, nil), "cloud", `{"tags":["env"]}`, "*")
		wantError(t, options{}, s, "not one of the HCP Terraform API")
	}
}

func TestHCPPrefixIsAddedOnce(t *testing.T) {
	server := carelessAPI(t, `{"data":[{"attributes":{"name":"app-app-x"}},{"attributes":{"name":"app-default"}},
		{"attributes":{"name":"app-x"}},{"attributes":{"name":"my-app-x"}}]}`, nil)
	for workspace, want := range (files{"x": "app-x", "app-x": "app-x", "*": "app-app-x app-default app-x"}) {
		wantStates(t, want, hcpSource(t, server, "remote", `{"prefix":"app-"}`, workspace))
	}
}

func TestHCPAPIOnAnotherHost(t *testing.T) {
	api := carelessAPI(t, "", nil)
	onHost := func(discovery http.HandlerFunc) (source, *recorder) {
		host := serveTLS(t, discovery)
		return hcpSource(t, host, "cloud", `{"name":"prod"}`, ""), host
	}
	named, _ := onHost(answer(200, fmt.Sprintf(`{"tfe.v2":"%s/api/"}`, api.URL)))
	wantStates(t, "prod", named)
	redirected, _ := onHost(http.RedirectHandler(api.URL+"/.well-known/terraform.json", http.StatusFound).ServeHTTP)
	wantStates(t, "prod", redirected)
	clearText, _ := onHost(answer(200, fmt.Sprintf(`{"tfe.v2":%q}`, strings.Replace(api.URL, "https", "http", 1))))
	wantError(t, options{}, clearText, "without https")

	configured, host := onHost(answer(404, ""))
	rc := fmt.Sprintf(
		"host %q {\n  services = {\n    \"tfe.v2\" = \"%s/api/\"\n  }\n}\n",
		host.Listener.Addr(),
		api.URL,
	)
	t.Setenv("HOME", tree(t, files{".terraformrc": rc}))
	wantStates(t, "prod", configured)
	if len(host.take()) > 0 {
		t.Error("the host was asked, although a host block names its services")
	}
}

func TestHCPLocks(t *testing.T) {
	// The workspace's name is the status of its run, or the reason of its lock.
	api := carelessAPI(t, "", nil).Config.Handler
	server := serveTLS(t, func(w http.ResponseWriter, r *http.Request) {
		name := path.Base(r.URL.Path)
		switch path.Base(path.Dir(r.URL.Path)) {
		case "workspaces":
			fmt.Fprintf(w, `{"data":{"id":"ws","attributes":{"locked":true,"locked-reason":"Locked by %s"},
				"relationships":{"current-run":{"data":{"id":%[1]q}}}}}`, name)
		case "runs":
			fmt.Fprintf(w, `{"data":{"id":"run-1","attributes":{"status":%q}}}`, name)
		default:
			api.ServeHTTP(w, r)
		}
	})
	for name, want := range (files{"applying": "run-1", "planning": "", "Terraform": "an apply or a plan", "ann": ""}) {
		wantLock(t, hcpSource(t, server, "cloud", fmt.Sprintf(`{"name":%q}`, name), ""), want)
	}
}
