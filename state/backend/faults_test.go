package backend_test

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"tf-inventory/internal/dev/testenv"
	"tf-inventory/state/backend"
)

// webBackends start a source of each backend that speaks plain HTTP. Its credential is the secret.
var webBackends = map[string]func(*testing.T, http.HandlerFunc) source{
	"gcs": func(t *testing.T, handler http.HandlerFunc) source {
		return gcsSource(serve(t, handler), `"access_token":"`+secret+`"`)
	},
	"azurerm": func(t *testing.T, handler http.HandlerFunc) source {
		startAzure(t, handler, nil)
		return azureSource(`"sas_token":"?sig=` + secret + `"`)
	},
	"consul": func(t *testing.T, handler http.HandlerFunc) source {
		return consulSource(serve(t, handler), `"access_token":"`+secret+`"`)
	},
}

// echo refuses a request and repeats it, as some servers do.
func echo(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"error":{"message":%q}}`, fmt.Sprint(r.URL, r.Header))
	}
}

func TestFaultsOfWebBackends(t *testing.T) {
	t.Setenv("PATH", "")
	missing := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Ms-Error-Code", "BlobNotFound")
		w.WriteHeader(http.StatusNotFound)
	}
	endless := func(w http.ResponseWriter, r *http.Request) {
		for r.Method == http.MethodGet && r.Context().Err() == nil {
			fmt.Fprint(w, strings.Repeat("x", 4096))
		}
	}
	cut := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "5000")
		fmt.Fprint(w, stateOf("cut"))
	}
	silent := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	first := options{AllowAbsent: true, OnLock: backend.IgnoreLock}
	for backendType, start := range webBackends {
		for name, c := range map[string]struct {
			handler   http.HandlerFunc
			opts      options
			workspace string
			want      string
		}{
			"missing":        {missing, options{}, "", "terraform apply"},
			"not signed in":  {echo(401), first, "", "401"},
			"denied":         {echo(403), first, "", "403"},
			"denied listing": {echo(403), first, "*", "403"},
			"broken":         {echo(500), first, "", "500"},
			"a login page":   {answer(200, "<html>"+secret), first, "", "JSON"},
			"a bad page":     {answer(200, "<html>"+secret+"</html>"), first, "*", "not a list"},
			"an empty page":  {answer(200, "{}"), first, "*", "not a list"},
			"a proxy's 404":  {answer(404, "<html>Not Found</html>"), first, "", "404"},
			"a 404 listing":  {answer(404, "<html>Not Found</html>"), first, "*", "404"},
			"cut off":        {cut, first, "", "connection"},
			"endless":        {endless, options{MaxSize: 1 << 20}, "", "--max-state-size"},
			"silent":         {silent, options{Timeout: 200 * time.Millisecond}, "", "timed out"},
		} {
			t.Run(backendType+"/"+name, func(t *testing.T) {
				s := start(t, c.handler)
				s.Workspace = c.workspace
				wantError(t, c.opts, s, c.want)
			})
		}
		t.Run(backendType+"/before the first apply", func(t *testing.T) {
			if got := mustRead(t, first, start(t, missing)); len(got[0].State.Resources) != 0 {
				t.Errorf("got %+v", got[0].State)
			}
		})
		t.Run(backendType+"/a redirect gets no credential", func(t *testing.T) {
			other := serveTLS(t, answer(200, stateOf("moved")))
			wantStates(t, "moved", start(t, http.RedirectHandler(other.URL, http.StatusFound).ServeHTTP))
			for _, request := range other.take() {
				if text := fmt.Sprint(request.URL, request.Header); strings.Contains(text, secret) {
					t.Errorf("the other host got %s", text)
				}
			}
		})
	}
}

func TestFaultsOfReachingPostgres(t *testing.T) {
	t.Setenv("PATH", "")
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	at := func(connection string) source {
		return source{BackendType: "pg", BackendConfig: config(`{"conn_str":%q}`, connection)}
	}
	login := "postgres://me:" + secret + "@"
	wantError(t, options{Timeout: 200 * time.Millisecond}, at(login+silent.Addr().String()), "timed out")
	wantError(t, options{AllowAbsent: true}, at(login+"127.0.0.1:1"), "refused")
	wantError(t, options{}, at("postgres://me:"+secret+"/%zz@127.0.0.1:1"), "no valid connection string")
	wantError(t, options{}, at("password='"+secret), "no valid connection string")
}

func TestPostgresDoesNotRepeatAPassword(t *testing.T) {
	address, _ := url.Parse(testenv.StartPostgres(t).URL)
	setenv(t, files{"PGHOST": address.Hostname(), "PGPORT": address.Port(), "PGSSLMODE": "disable", "PGPASSWORD": "x"})
	// The server repeats the user's name, which each of these slips has put the password into.
	for _, connection := range []string{"user= password=" + secret, "postgres://" + secret + ":" + secret + "@/"} {
		s := source{BackendType: "pg", BackendConfig: config(`{"conn_str":%q}`, connection)}
		wantError(t, options{}, s, "PostgreSQL says")
	}
}

func TestPostgresFindsAPasswordFileInTheProject(t *testing.T) {
	pg := testenv.StartPostgres(t)
	dir := tree(t, files{"pgpass": "*:*:*:*:" + pg.Password + "\n"})
	if err := os.Chmod(dir+"/pgpass", 0o600); err != nil {
		t.Fatal(err)
	}
	connection := strings.Replace(pg.URL, ":"+pg.Password, "", 1) + "&passfile=pgpass"
	testenv.WriteFiles(t, dir, files{"main.tf": block("pg", fmt.Sprintf("conn_str = %q", connection))})
	wantError(t, options{}, source{ProjectPath: dir}, "check schema_name")
}

func TestWhatIsNotSupportedGoesThroughStatePull(t *testing.T) {
	t.Setenv("PATH", "")
	const azure = "storage_account_name = \"a\"\ncontainer_name = \"c\"\nkey = \"k\"\n"
	const consul = "path = \"p\"\naddress = \"127.0.0.1:1\""
	for name, c := range map[string]struct {
		backendType, body string
		env               files
	}{
		"a new setting":        {"pg", "added_next_year = 1", nil},
		"another universe":     {"gcs", `bucket = "b"`, files{"GOOGLE_UNIVERSE_DOMAIN": "example.test"}},
		"an emulator":          {"gcs", `bucket = "b"`, files{"STORAGE_EMULATOR_HOST": "127.0.0.1:1"}},
		"a key of its own":     {"azurerm", azure, files{"ARM_CUSTOMER_PROVIDED_KEY": secret}},
		"another cloud":        {"azurerm", azure + `environment = "stack"`, nil},
		"Terraform's universe": {"gcs", `bucket = "b"`, files{"GOOGLE_CLOUD_UNIVERSE_DOMAIN": "example.test"}},
		"a variable of libpq":  {"pg", `conn_str = "host=127.0.0.1 port=1"`, files{"PGGSSENCMODE": "disable"}},
		"another certificate":  {"azurerm", azure + `client_certificate = "bm8gcGZ4"`, nil},
		"two identities":       {"azurerm", azure + "use_msi = true\nuse_aks_workload_identity = true", nil},
		"a socket":             {"consul", `path = "p"`, files{"CONSUL_HTTP_ADDR": "unix:///absent"}},
		"a CA directory":       {"consul", consul, files{"CONSUL_CAPATH": "/absent"}},
	} {
		t.Run(name, func(t *testing.T) {
			setenv(t, c.env)
			t.Setenv("HTTPS_PROXY", "http://127.0.0.1:1")
			project := source{Dir: tree(t, files{"main.tf": block(c.backendType, c.body)})}
			wantError(t, options{}, project, "no terraform or tofu on PATH")
		})
	}
}
