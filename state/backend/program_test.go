package backend_test

import (
	"fmt"
	"net/http"
	"path"
	"testing"

	"tf-inventory/internal/dev/testenv"
	"tf-inventory/state/backend"
)

// readOnlyGCS has objects by the last part of their names, and fails the test on any request that could write.
// It returns the settings of a backend that is there.
func readOnlyGCS(t *testing.T, objects files) string {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Errorf("got %s %s", r.Method, r.URL.Path)
			w.WriteHeader(http.StatusForbidden)
		} else if path.Base(r.URL.Path) == "o" {
			fmt.Fprint(w, `{"kind":"storage#objects"}`)
		} else if object, found := objects[path.Base(r.URL.Path)]; found {
			fmt.Fprint(w, object)
		} else {
			w.WriteHeader(http.StatusNotFound)
		}
	})
	return fmt.Sprintf("bucket = \"b\"\naccess_token = \"t\"\nstorage_custom_endpoint = \"%s/storage/v1/\"", server.URL)
}

func TestAProgramCreatesNoStateAndHidesNoLock(t *testing.T) {
	// Terragrunt's own client would not go to the backend's endpoint.
	setenv(t, files{"HTTPS_PROXY": "http://127.0.0.1:1", "GCE_METADATA_HOST": "127.0.0.1:1"})
	tofu := testenv.Tool(t, "tofu")
	const unit = "terragrunt.hcl"
	for name, code := range map[string]func(settings string) files{
		"binary_path": func(settings string) files { return files{"main.tf": block("gcs", settings)} },
		"unit's code": func(settings string) files { return files{"main.tf": block("gcs", settings), unit: ""} },
		"remote_state": func(settings string) files {
			return files{"main.tf": block("gcs", ""), unit: "remote_state {\nbackend = \"gcs\"\nconfig = {\n" +
				settings + "\nskip_bucket_creation = true\n}\n}"}
		},
		"generate": func(settings string) files {
			return files{"main.tf": "", unit: "generate \"b\" {\npath = \"b.tf\"\nif_exists = \"overwrite\"\n" +
				"contents = <<END\n" + block("gcs", settings) + "END\n}"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if _, isUnit := code("")[unit]; isUnit {
				testenv.Tool(t, "terragrunt")
			}
			s := source{BinaryPath: tofu, Dir: tree(t, code(readOnlyGCS(t, files{"qa.tfstate": stateOf("qa")})))}
			wantError(t, options{}, s, "no such object")
			s.Workspace = "qa"
			wantStates(t, "qa", s)
			if name == "remote_state" {
				return // Its init needs the real service. TestRealTerragruntOnS3 has its lock.
			}
			locked := readOnlyGCS(t, files{"default.tfstate": stateOf("s"), "default.tflock": applyInfo})
			s = source{BinaryPath: tofu, Dir: tree(t, code(locked))}
			wantError(t, options{OnLock: backend.FailOnLock}, s, "ci@runner")
		})
	}
}

func TestAProgramThatMightCreateAStateNeedsAnInit(t *testing.T) {
	t.Parallel()
	s := source{BinaryPath: "./tool", Dir: tree(t, files{
		"main.tf": block("gcs", "bucket = \"b\"\nuniverse_domain = \"example.invalid\""),
		"tool":    "#!/bin/sh\necho '" + stateOf("pulled") + "'",
	})}
	wantError(t, options{}, s, "creates a state", "terraform init")
	testenv.WriteFiles(t, s.Dir, files{
		recordPath: `{"version":3,"backend":{"type":"gcs",
			"config":{"bucket":"b","universe_domain":"example.invalid"}}}`,
	})
	wantStates(t, "pulled", s)
}
