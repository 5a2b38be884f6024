package backend_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/dev/testenv"
	"tf-inventory/state"
)

const resources = `resource "terraform_data" "where" { input = "${terraform.workspace}" }` + "\n"

// cli is a real terraform or tofu in a project.
type cli struct {
	*testing.T
	program, dir string
}

// forEachTool runs a test with OpenTofu, and with Terraform where it is installed.
func forEachTool(t *testing.T, test func(t *testing.T, tool, program string)) {
	for _, tool := range []string{"tofu", "terraform"} {
		if tool == "tofu" || testenv.Find(tool) != "" {
			t.Run(tool, func(t *testing.T) {
				t.Parallel()
				test(t, tool, testenv.Tool(t, tool))
			})
		}
	}
}

func (c cli) run(args ...string) string {
	c.Helper()
	return testenv.Run(c, c.dir, nil, c.program, args...).Stdout
}

// apply returns the state as `state pull` then gives it.
func (c cli) apply() *state.State {
	c.Helper()
	c.run("apply", "-auto-approve")
	pulled, err := state.Parse([]byte(c.run("state", "pull")), state.Options{})
	if err != nil || len(pulled.Resources) == 0 {
		c.Fatalf("state pull gave %+v, %v", pulled, err)
	}
	return pulled
}

// wantSame checks that a source gives the wanted states, and that reading leaves its directory as it was.
func wantSame(t *testing.T, s source, want ...*state.State) {
	t.Helper()
	before := fingerprint(t, s.Dir)
	var got []*state.State
	for _, snapshot := range mustRead(t, options{}, s) {
		got = append(got, compacted(t, snapshot.State))
	}
	for i := range want {
		want[i] = compacted(t, want[i])
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%+v:\ngot  %+v\nwant %+v", s, got, want)
	}
	if after := fingerprint(t, s.Dir); after != before {
		t.Errorf("the project changed from\n%sto\n%s", before, after)
	}
}

// compacted drops the differences between a stored state and a pulled one: white space, and the time of writing.
func compacted(t *testing.T, s *state.State) (compact *state.State) {
	text, err := json.Marshal(s)
	if err == nil {
		err = json.Unmarshal([]byte(strings.NewReplacer(`\n`, "", " ", "").Replace(string(text))), &compact)
	}
	if err != nil {
		t.Fatal(err)
	}
	compact.Written = time.Time{}
	return compact
}

func startStateServer(t *testing.T) *recorder {
	var states sync.Map
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != secret {
			w.WriteHeader(http.StatusUnauthorized)
		} else if r.Method == http.MethodPost {
			body, _ := io.ReadAll(r.Body)
			states.Store(r.URL.Path, body)
		} else if body, ok := states.Load(r.URL.Path); ok {
			_, _ = w.Write(body.([]byte))
		} else {
			w.WriteHeader(http.StatusNotFound)
		}
	})
}

// startS3Backend returns the block that Yandex Cloud documents, pointed at MinIO.
func startS3Backend(t *testing.T) (body, kept string) {
	m := testenv.StartMinIO(t)
	return `key = "%[1]s/app"` + fmt.Sprintf(`
		endpoints = { s3 = %q }
		bucket = %q
		region = %q
		use_path_style = "true"
		use_lockfile = true
		shared_config_files = ["~/z", "~/a"]
		shared_credentials_files = []
		skip_region_validation = true
		skip_credentials_validation = true
		skip_requesting_account_id = true
		skip_s3_checksum = true`, m.Endpoint, m.Bucket, m.Region),
		fmt.Sprintf("access_key = %q\nsecret_key = %q", m.AccessKey, m.SecretKey)
}

func TestRealBackends(t *testing.T) {
	t.Parallel()
	// Each returns the block's body, with %[1]s where its location is, and the settings that are kept out of it.
	for backendType, start := range map[string]func(t *testing.T) (body, kept string){
		"local": func(t *testing.T) (string, string) {
			dir := t.TempDir()
			return `path = "` + dir + `/%[1]s"` + "\n" + `workspace_dir = "` + dir + `/%[1]s.d"`, ""
		},
		"s3": startS3Backend,
		"http": func(t *testing.T) (string, string) {
			return `address = "` + startStateServer(t).URL + `/%[1]s"`,
				fmt.Sprintf("username = \"me\"\npassword = %q", secret)
		},
		"pg": func(t *testing.T) (string, string) {
			return `schema_name = "%[1]s"`, fmt.Sprintf("conn_str = %q", testenv.StartPostgres(t).URL)
		},
	} {
		t.Run(backendType, func(t *testing.T) {
			t.Parallel()
			testenv.Tool(t, "tofu")
			body, kept := start(t)
			forEachTool(t, func(t *testing.T, tool, program string) {
				code := func(location string) files {
					return files{
						"main.tf":        block(backendType, fmt.Sprintf(body, location)) + resources,
						"kept.tfbackend": kept,
					}
				}
				c := cli{t, program, tree(t, code(tool))}
				initialised := source{Dir: c.dir}
				fresh := source{
					Dir:                tree(t, code(tool)),
					BackendConfigFiles: []string{"kept.tfbackend"},
					BinaryPath:         program,
				}
				c.run("init", "-backend-config=kept.tfbackend")
				wantError(t, options{}, initialised, "terraform apply")
				first := c.apply()
				wantSame(t, initialised, first)
				wantSame(t, fresh, first)

				if backendType != "http" {
					c.run("workspace", "new", "qa")
					second := c.apply()
					wantSame(t, initialised, second)
					initialised.Workspace, fresh.Workspace = "default", "*"
					wantSame(t, initialised, first)
					wantSame(t, fresh, first, second)
					fresh.Workspace = "typo"
					wantError(t, options{}, fresh, "typo")
					if list := c.run("workspace", "list"); strings.Contains(list, "typo") {
						t.Errorf("reading made a workspace:\n%s", list)
					}
				}

				testenv.WriteFiles(t, c.dir, code("moved"))
				wantError(t, options{}, initialised, "has changed since the project was initialised")

				// The same difference between block and record is no fault when -backend-config made it.
				c = cli{t, program, tree(t, code("placeholder"))}
				testenv.WriteFiles(t, c.dir, files{"real.tfbackend": fmt.Sprintf(body, tool)})
				c.run("init", "-backend-config=kept.tfbackend", "-backend-config=real.tfbackend")
				wantSame(t, source{Dir: c.dir}, first)
			})
		})
	}
}

// needy is a state whose provider is not installed, and lockFile is what a project that uses it has.
const (
	needy = `{"version":4,"serial":9,"lineage":"needy","outputs":{},"resources":[
		{"mode":"managed","type":"vm","name":"a","provider":"provider[\"registry.invalid/acme/vm\"]",
		"instances":[{"schema_version":0,"attributes":{"id":"1"}}]}]}`
	lockFile = `provider "registry.invalid/acme/vm" { version = "1.0.0" }`
)

func TestRealFallback(t *testing.T) {
	t.Parallel()
	pg := testenv.StartPostgres(t)
	forEachTool(t, func(t *testing.T, tool, program string) {
		schema := tool + "${x}"
		c := cli{
			t,
			program,
			tree(
				t,
				files{
					"needy":   needy,
					"main.tf": block("pg", fmt.Sprintf("conn_str = %q\nschema_name = \"%s$${x}\"", pg.URL, tool)),
				},
			),
		}
		c.run("init")
		c.run("state", "push", "needy")
		testenv.WriteFiles(
			t,
			c.dir,
			files{".terraform.lock.hcl": lockFile, "more.tf": `module "m" { source = "./absent" }`},
		)
		lineage := gjson.Get(pg.Query(t, fmt.Sprintf("select data from %q.states", schema)), "lineage").Str
		wantStates(t, lineage, source{Dir: c.dir, BinaryPath: program})

		alone := source{
			Dir:           t.TempDir(),
			BackendType:   "pg",
			BinaryPath:    program,
			BackendConfig: config(`{"conn_str":%q,"schema_name":%q}`, pg.URL, schema),
		}
		wantStates(t, lineage, alone, source{Dir: c.dir, BinaryPath: program})
		wantError(t, options{MaxSize: 100}, alone, "--max-state-size")

		first := options{AllowAbsent: true}
		alone.BackendConfig = config(`{"conn_str":%q,"schema_name":"typo"}`, pg.URL)
		wantError(t, first, alone, "does not exist")
		if got := pg.Query(t, "select count(*) from pg_namespace where nspname = 'typo'"); got != "0" {
			t.Error("reading made a schema")
		}
		alone.BackendConfig = config(`{"conn_str":%q}`, strings.Replace(pg.URL, pg.Password, secret, 1))
		wantError(t, first, alone, "`"+tool+" ", "password authentication failed")
		alone.BackendConfig = config(`{"conn_str":%q}`, strings.Replace(pg.URL, pg.Password, secret+"/%zz", 1))
		wantError(t, first, alone, "`"+tool+" ")
		alone.BackendConfig = config(`{"pasword":%q}`, secret)
		wantError(t, first, alone, "pasword")
		alone.BackendType = "gsc"
		wantError(t, first, alone, "gsc")
	})
}

func TestRealEncryption(t *testing.T) {
	t.Parallel()
	tofu := testenv.Tool(t, "tofu")
	const passphrase = "key_provider \"pbkdf2\" \"first\" {\npassphrase = local.phrase\niterations = 200000\n}\n"
	for name, c := range map[string]struct{ providers, key, binary string }{
		"passphrase": {passphrase, "first", "not-needed"},
		"chained": {
			passphrase + "key_provider \"pbkdf2\" \"second\" {\n" +
				"chain = key_provider.pbkdf2.first\niterations = 200000\n}\n",
			"second",
			tofu,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			code := files{
				"main.tf": block(
					"local",
					fmt.Sprintf("path = %q", filepath.Join(t.TempDir(), "s")),
				) + resources + fmt.Sprintf(
					`terraform {
					encryption {
						%s
						method "aes_gcm" "m" { keys = key_provider.pbkdf2.%s }
						state { method = method.aes_gcm.m }
					}
				}`,
					c.providers,
					c.key,
				),
				"values.tf":        "variable \"word\" {}\nlocals { phrase = \"${var.word}-$${and}-more\" }",
				"terraform.tfvars": fmt.Sprintf("word = %q", secret),
			}
			project := cli{t, tofu, tree(t, code)}
			project.run("init")
			want := project.apply()
			wantSame(t, source{Dir: project.dir, BinaryPath: c.binary}, want)
			wantSame(t, source{Dir: tree(t, code), BinaryPath: c.binary}, want)
			code["terraform.tfvars"] = fmt.Sprintf(`word = "%s-wrong"`, secret)
			wantError(t, options{}, source{Dir: tree(t, code), BinaryPath: c.binary}, "decrypt")
		})
	}
}

func TestRealOpenTofuRefusesTheSamePlainStates(t *testing.T) {
	t.Parallel()
	tofu := testenv.Tool(t, "tofu")
	plain := strings.Replace(stateOf("plain"), "{", `{"terraform_version":"1.9.0",`, 1)
	for name, c := range plainStateCases {
		dir := tree(t, files{"main.tf": encryptionBlock(c.block), "terraform.tfstate": plain})
		result := testenv.Try(t, dir, []string{"TF_ENCRYPTION=" + c.variable}, tofu, "output")
		if refused := result.Exit != 0; refused != c.refused {
			t.Errorf("%s: OpenTofu gave %+v", name, result)
		}
	}
}

func TestRealExternalKeyProvider(t *testing.T) {
	t.Parallel()
	tofu := testenv.Tool(t, "tofu")
	code := files{
		"infra/main.tf": block("local", fmt.Sprintf("path = %q", filepath.Join(t.TempDir(), "s"))) + resources + `
			terraform {
				encryption {
					key_provider "external" "k" { command = ["../bin/key.sh", "key.txt"] }
					method "aes_gcm" "m" { keys = key_provider.external.k }
					state { method = method.aes_gcm.m }
				}
			}`,
		"infra/key.txt": strings.Repeat("A", 43) + "=",
		"bin/key.sh": `#!/bin/sh
			echo '{"magic":"OpenTofu-External-Key-Provider","version":1}'
			key=$(cat "$1") || exit 1
			if [ "$(cat)" != null ]; then more=",\"decryption_key\":\"$key\""; fi
			echo "{\"keys\":{\"encryption_key\":\"$key\"$more},\"meta\":{\"external_data\":{}}}"`,
	}
	project := cli{t, tofu, tree(t, code) + "/infra"}
	project.run("init")
	wantSame(t, source{Dir: tree(t, code), ProjectPath: "infra"}, project.apply())
}
