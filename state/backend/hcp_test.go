package backend_test

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
)

// startHCP serves the part of the HCP Terraform API that reading a state needs.
func startHCP(t *testing.T) (host string, archive *recorder) {
	if runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE has no effect here")
	}
	archive = serveTLS(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, stateOf(r.URL.Path[1:])) })
	mux := http.NewServeMux()
	mux.HandleFunc(
		"GET /api/tfe/organizations/org/projects",
		answer(200, `{"data":[{"id":"prj-1","attributes":{"name":"shop"}}]}`),
	)
	mux.HandleFunc("GET /api/tfe/organizations/org/workspaces", func(w http.ResponseWriter, r *http.Request) {
		switch query := r.URL.Query(); {
		case query.Get("filter[project][id]") == "prj-1" || query.Get("filter[tagged][0][value]") == "prod":
			fmt.Fprint(w, `{"data":[{"attributes":{"name":"app-prod"}}]}`)
		case query.Get("search[tags]") != "app" && query.Get("search[name]") != "app-":
			fmt.Fprint(w, `{"data":[{"attributes":{"name":"unrelated"}}]}`)
		case query.Get("page[number]") == "":
			fmt.Fprint(
				w,
				`{"data":[{"attributes":{"name":"app-prod"}},{"attributes":{"name":"app-new"}}],
				"meta":{"pagination":{"next-page":2}}}`,
			)
		default:
			fmt.Fprint(w, `{"data":[{"attributes":{"name":"app-dev"}}],"meta":{"pagination":{"next-page":null}}}`)
		}
	})
	for _, name := range []string{"app-prod", "app-dev", "app-new", "locked-away"} {
		current := `{"id":"sv-1"}`
		if name == "app-new" {
			current = "null"
		}
		mux.HandleFunc(
			"GET /api/tfe/organizations/org/workspaces/"+name,
			answer(
				200,
				fmt.Sprintf(
					`{"data":{"id":"ws-%s","relationships":{"current-state-version":{"data":%s}}}}`,
					name,
					current,
				),
			),
		)
	}
	const version = `{"data":{"attributes":{"hosted-state-download-url":%q}}}`
	mux.HandleFunc(
		"GET /api/tfe/workspaces/ws-app-prod/current-state-version",
		answer(200, fmt.Sprintf(version, archive.URL+"/prod?"+secret)),
	)
	mux.HandleFunc(
		"GET /api/tfe/workspaces/ws-app-dev/current-state-version",
		answer(200, fmt.Sprintf(version, "/api/state-versions/sv-1/hosted_state")),
	)
	mux.Handle("GET /api/state-versions/sv-1/hosted_state", http.RedirectHandler(archive.URL+"/dev", http.StatusFound))
	api := serveTLS(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/.well-known/terraform.json":
			fmt.Fprint(w, `{"tfe.v2":"/api/tfe/"}`)
		case r.Header.Get("Authorization") != "Bearer "+secret:
			w.WriteHeader(http.StatusUnauthorized)
		default:
			mux.ServeHTTP(w, r)
		}
	})
	return strings.TrimPrefix(api.URL, "https://"), archive
}

func TestHCPWorkspaces(t *testing.T) {
	host, archive := startHCP(t)
	t.Setenv("TF_TOKEN_"+strings.ReplaceAll(host, ".", "_"), secret)
	setenv(t, files{"TF_CLOUD_HOSTNAME": host, "TF_CLOUD_ORGANIZATION": "org"})
	cloud := func(workspaces string) string {
		return tree(t, files{"main.tf": "terraform {\ncloud {\nworkspaces {\n" + workspaces + "\n}\n}\n}"})
	}
	recorded := func(name, selected string) string {
		return tree(
			t,
			files{
				recordPath:               strings.Replace(testdata(t, "records/"+name), "127.0.0.1:19021", host, 1),
				".terraform/environment": selected,
			},
		)
	}
	if got := wantStates(t, "prod", source{Dir: cloud(`name = "app-prod"`)})[0]; got.Workspace != "app-prod" {
		t.Errorf("got the workspace %q", got.Workspace)
	}
	wantStates(t, "dev", source{Dir: recorded("backend-remote-prefix.terraform.json", "dev")})
	wantStates(t, "dev prod", source{Dir: recorded("backend-remote-prefix.terraform.json", "dev"), Workspace: "*"})
	wantStates(t, "dev", source{Dir: recorded("backend-cloud-tags.tofu.json", "app-dev")})
	wantStates(t, "dev prod", source{Dir: recorded("backend-cloud-tags.terraform.json", ""), Workspace: "*"})
	wantStates(t, "prod", source{Dir: cloud(`tags = { env = "prod" }`), Workspace: "*"})
	wantStates(t, "prod", source{Dir: cloud("tags = [\"app\"]\nproject = \"shop\""), Workspace: "*"})
	wantStates(t, "dev", source{Dir: t.TempDir(), BackendType: "remote",
		BackendConfig: config(`{"hostname":%q,"organization":"org","workspaces":{"name":"app-dev"}}`, host)})
	for _, request := range archive.take() {
		if request.Header.Get("Authorization") != "" {
			t.Error("the token followed the download link")
		}
	}

	wantError(t, options{}, source{Dir: cloud(`tags = ["app"]`)}, "no workspace is selected")
	wantError(t, options{}, source{Dir: cloud(`name = "app-prod"`), Workspace: "app-dev"}, "tied to the workspace")
	wantError(t, options{}, source{Dir: cloud(`name = "app-new"`)}, "has no state")
	wantError(
		t,
		options{},
		source{Dir: cloud(`tags = ["app"]`), Workspace: "*new"},
		"matches no workspace that has a state",
	)
	wantError(
		t,
		options{AllowAbsent: true},
		source{Dir: cloud(`name = "typo"`)},
		host+"/app/org/workspaces/typo: no such workspace",
	)
	wantError(t, options{AllowAbsent: true}, source{Dir: cloud(`name = "locked-away"`)}, "may not read")

	t.Setenv("TF_WORKSPACE", "app-dev")
	wantStates(t, "dev", source{Dir: cloud("")})
	wantStates(t, "prod", source{Dir: cloud(""), Workspace: "app-prod"})
}

func TestHCPTokens(t *testing.T) {
	host, _ := startHCP(t)
	rc := func(token string) string { return fmt.Sprintf("credentials %q {\n token = %q\n}\n", host, token) }
	const devOverrides = "provider_installation {\ndev_overrides {\n\"acme/vm\" = \"/go/bin\"\n}\ndirect {}\n}\n"
	login := fmt.Sprintf(`{"credentials":{%q:{"token":%q},"other.test":{"token":"no"}}}`, host, secret)
	s := source{
		Dir:           t.TempDir(),
		BackendType:   "cloud",
		BackendConfig: config(`{"hostname":%q,"organization":"org","workspaces":{"name":"app-prod"}}`, host),
	}
	for name, c := range map[string]struct {
		home, env files
		wantError string
	}{
		"login":       {home: files{".terraform.d/credentials.tfrc.json": login}},
		"XDG":         {home: files{".config/opentofu/credentials.tfrc.json": login}},
		"terraformrc": {home: files{".terraformrc": `plugin_cache_dir = "$HOME/x"` + "\n" + rc(secret)}},
		"chosen file": {
			home: files{"rc": rc(secret), ".terraformrc": rc("no")}, env: files{"TF_CLI_CONFIG_FILE": "rc"},
		},
		"variable": {home: files{".tofurc": rc("no")}, env: files{"TF_TOKEN_" + host: secret}},
		"helper": {home: files{
			".terraformrc": `credentials_helper "vault" { args = ["-x"] }`,
			".terraform.d/plugins/terraform-credentials-vault": fmt.Sprintf("#!/bin/sh\n"+
				"[ \"$*\" = '-x get %s' ] && echo '{\"token\":%q}'", host, secret),
		}},
		"dev_overrides": {home: files{".terraformrc": devOverrides + rc(secret)}},
		"none":          {wantError: "terraform login " + host},
		"wrong":         {home: files{".tofurc": rc(secret + "x")}, wantError: "HTTP 401"},
		"unreadable":    {home: files{".tofurc": rc(secret)[:len(rc(secret))-4]}, wantError: ".tofurc:2"},
	} {
		t.Run(name, func(t *testing.T) {
			home := tree(t, c.home)
			t.Chdir(home)
			t.Setenv("HOME", home)
			setenv(t, c.env)
			if c.wantError != "" {
				wantError(t, options{}, s, c.wantError)
			} else {
				wantStates(t, "prod", s)
			}
		})
	}
}
