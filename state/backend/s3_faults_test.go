package backend_test

import (
	"crypto/sha1"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

const s3Location = "bucket = \"bucket\"\nkey = \"k\"\nregion = \"r\"\n"

func TestOneKeyOnTwoServers(t *testing.T) {
	// The second is a copy of the first, so that only the endpoint tells them apart.
	east, west := serve(t, answer(200, stateOf("copy"))), serve(t, answer(200, stateOf("copy")))
	const profile = "[profile %s]\naws_access_key_id=k\naws_secret_access_key=s\n%s\n"
	dir := tree(t, files{
		"conf": fmt.Sprintf(profile, "east", "endpoint_url="+east.URL) + fmt.Sprintf(profile, "west", "services=own") +
			"[services own]\ns3 =\n  endpoint_url=" + west.URL + "\n",
		"east/main.tf": block("s3", s3Location+`profile = "east"`),
		"west/main.tf": block("s3", s3Location+`profile = "west"`),
	})
	t.Setenv("AWS_CONFIG_FILE", dir+"/conf")
	wantStates(t, "copy copy", source{Dir: dir, ProjectPath: "*"})
	wantStates(t, "copy", source{Dir: dir, ProjectPath: "east"}, s3Source(east.URL, "k", ""))
}

func TestTwoTenantsAtOneAddress(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, stateOf(r.Header.Get("X-Tenant")+strings.Split(signer(r), " ")[0]))
	})
	inBucket := func(tenant string) source { return s3Source(server.URL, "k", `,"access_key":"`+tenant+`"`) }
	overHTTP := func(tenant, user string) source {
		headers := config(`{"headers":{"X-Tenant":%q},"username":%q}`, tenant, user)
		return source{StateFile: server.URL, BackendConfig: headers}
	}
	if got := wantStates(t, "a b", inBucket("a"), inBucket("b"), inBucket("a")); got[0].Name == got[1].Name {
		t.Errorf("both are called %s", got[0].Name)
	}
	wantStates(t, "a b", overHTTP("a", "ann"), overHTTP("b", "ann"), overHTTP("a", "bob"))
}

func TestAPageThatIsNoListing(t *testing.T) {
	const page = "<ListBucketResult><Contents><Key>a</Key></Contents>" +
		"<IsTruncated>true</IsTruncated>%s</ListBucketResult>"
	first := fmt.Sprintf(page, "<NextContinuationToken>1</NextContinuationToken>")
	for second, want := range (files{
		"<html><body>Maintenance</body></html>":     "not a list of objects",
		"<Error><Code>InternalError</Code></Error>": "listing s3://bucket/",
		`{"status":"ok"}`:                           "listing s3://bucket/",
		"":                                          "listing s3://bucket/",
		first[:52]:                                  "listing s3://bucket/",
		first:                                       "the rest of the bucket's list",
		fmt.Sprintf(page, ""):                       "the rest of the bucket's list",
	}) {
		server := serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch query := r.URL.Query(); {
			case !query.Has("list-type"):
				fmt.Fprint(w, stateOf("a"))
			case query.Has("continuation-token"):
				fmt.Fprint(w, second)
			default:
				fmt.Fprint(w, first)
			}
		})
		wantError(t, options{}, s3Source(server.URL, "*", `,"max_retries":0`), want)
		workspaces := s3Source(server.URL, "k", `,"max_retries":0`)
		workspaces.Workspace = "*"
		wantError(t, options{}, workspaces, want)
	}
}

func TestVariablesInAWSPaths(t *testing.T) {
	ca := testenv.NewCertificate()
	server := serveWith(t, ca, 0, answer(200, stateOf("s3")))
	home := tree(t, files{
		"keys": "[default]\naws_access_key_id=from-keys\naws_secret_access_key=s\n",
		"conf": "[default]\naws_access_key_id=from-conf\naws_secret_access_key=s\n",
		"ca":   ca.Text,
	})
	setenv(t, files{"HOME": home, "SECRETS": home, "AWS_ENDPOINT_URL": server.URL, "AWS_CA_BUNDLE": "$SECRETS/ca"})
	for name, c := range map[string]struct {
		body, want string
		env        files
	}{
		"list":            {body: `shared_credentials_files = ["$SECRETS/keys"]`, want: "from-keys"},
		"single":          {body: `shared_credentials_file = "$${SECRETS}/keys"`, want: "from-keys"},
		"config":          {body: `shared_config_files = ["$HOME/conf"]`, want: "from-conf"},
		"config variable": {env: files{"AWS_SHARED_CONFIG_FILE": "~/conf"}, want: "from-conf"},
		"keys variable":   {env: files{"AWS_SHARED_CREDENTIALS_FILE": "$SECRETS/keys"}, want: "from-keys"},
		"CA": {
			body: `custom_ca_bundle = "$HOME/ca"`, want: "from-conf",
			env: files{"AWS_CA_BUNDLE": "", "AWS_CONFIG_FILE": home + "/conf"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			setenv(t, c.env)
			wantStates(t, "s3", source{Dir: tree(t, files{"main.tf": block("s3", s3Location+c.body)})})
			if got := signer(server.only(t)); got != c.want+" r" {
				t.Errorf("signed by %s", got)
			}
		})
	}
}

func TestSSOEndpoint(t *testing.T) {
	server := serve(t, answer(200, stateOf("s3")))
	sso := serve(t, answer(
		200,
		`{"roleCredentials":{"accessKeyId":"sso","secretAccessKey":"s","sessionToken":"t","expiration":9999999999999}}`,
	))
	const startURL = "https://sso.invalid/start"
	cache := fmt.Sprintf(".aws/sso/cache/%x.json", sha1.Sum([]byte(startURL)))
	dir := tree(t, files{
		cache:     `{"accessToken":"t","expiresAt":"2999-01-01T00:00:00Z"}`,
		"conf":    "[default]\nsso_start_url=" + startURL + "\nsso_region=r\nsso_account_id=1\nsso_role_name=n\n",
		"main.tf": block("s3", s3Location+fmt.Sprintf("endpoints = { s3 = %q, sso = %q }", server.URL, sso.URL)),
	})
	setenv(t, files{"HOME": dir, "AWS_CONFIG_FILE": dir + "/conf", "AWS_ENDPOINT_URL_SSO": "http://127.0.0.1:1"})
	wantStates(t, "s3", source{Dir: dir})
	if got := signer(server.only(t)); got != "sso r" {
		t.Errorf("signed by %s", got)
	}
}

func TestMemoryFollowsTheBytesReceived(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(500<<20))
		fmt.Fprint(w, `{"version":`)
	})
	overHTTP := source{StateFile: server.URL, BackendConfig: config(`{"retry_max":1}`)}
	for _, s := range []source{overHTTP, s3Source(server.URL, "k", `,"max_retries":1`)} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		wantError(t, options{}, s, "connection was dropped")
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 16<<20 {
			t.Errorf("%s: allocated %d bytes for an answer of 11", s.StateFile, used)
		}
	}
}
