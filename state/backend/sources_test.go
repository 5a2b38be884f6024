package backend_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"tf-inventory/internal/dev/testenv"
	"tf-inventory/state/backend"
)

func TestPatternsAndNames(t *testing.T) {
	content := files{
		"envs/README.md":                      "",
		"envs/notes/todo":                     "",
		"envs/.old/terraform.tfstate":         "",
		"app/terraform.tfstate.d/fresh/.keep": "",
	}
	for path, lineage := range (files{
		"terraform.tfstate": "root", "envs/dev/terraform.tfstate": "dev", "envs/prod/terraform.tfstate": "prod",
		"live/eu/net/terraform.tfstate":                 "eu-net",
		"live/us/net/terraform.tfstate":                 "us-net",
		"live/us/db/terraform.tfstate":                  "us-db",
		"app/terraform.tfstate":                         "app",
		"app/terraform.tfstate.d/qa/terraform.tfstate":  "qa",
		"app/terraform.tfstate.d/uat/terraform.tfstate": "uat",
		"only/terraform.tfstate.d/qa/terraform.tfstate": "only",
		"saved/a.tfstate":                               "a",
		"saved/a.json":                                  "a-json",
		"saved/b.tfstate":                               "b",
	}) {
		content[path] = stateOf(lineage)
	}
	for name, c := range map[string]struct {
		sources       []source
		states, names string
	}{
		"the directory itself": {[]source{{}}, "root", "[default]"},
		"projects":             {[]source{{ProjectPath: "envs/*"}}, "dev prod", "[dev prod]"},
		"files": {
			[]source{{StateFile: "envs/*/terraform.tfstate"}, {StateFile: "saved/*.tfstate"}},
			"dev prod a b",
			"[dev prod a b]",
		},
		"any depth":           {[]source{{ProjectPath: "live/**"}}, "eu-net us-db us-net", "[eu_net us_db us_net]"},
		"every file below":    {[]source{{StateFile: "live/us/**"}}, "us-db us-net", "[db net]"},
		"wildcard in between": {[]source{{ProjectPath: "live/*/net"}}, "eu-net us-net", "[eu us]"},
		"named pattern":       {[]source{{Name: "e", ProjectPath: "envs/[dp]*"}}, "dev prod", "[e_dev e_prod]"},
		"workspaces":          {[]source{{ProjectPath: "app", Workspace: "*"}}, "app qa uat", "[app app_qa app_uat]"},
		"named workspaces": {
			[]source{{Name: "x", ProjectPath: "app", Workspace: "*a*"}}, "app qa uat", "[x_default x_qa x_uat]",
		},
		"named workspace":  {[]source{{Name: "x", ProjectPath: "app", Workspace: "qa"}}, "qa", "[x]"},
		"no default state": {[]source{{ProjectPath: "only", Workspace: "*"}}, "only", "[only_qa]"},
		"same folder name": {
			[]source{{ProjectPath: "live/us/net"}, {ProjectPath: "live/eu/net"}}, "us-net eu-net", "[us_net eu_net]",
		},
		"same stem": {[]source{{StateFile: "saved/a.*"}}, "a-json a", "[saved_a.json saved_a.tfstate]"},
		"user's name first": {
			[]source{{ProjectPath: "envs/dev"}, {Name: "dev", ProjectPath: "app"}}, "dev app", "[envs_dev dev]",
		},
		"named twice": {
			[]source{
				{ProjectPath: "envs/*"},
				{StateFile: "./envs/../envs/dev/terraform.tfstate"},
				{Name: "live", ProjectPath: "envs/prod"},
			},
			"dev prod", "[dev live]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "check[out]*")
			testenv.WriteFiles(t, dir, content)
			for i := range c.sources {
				c.sources[i].Dir = dir
			}
			var names []string
			byState := map[string]string{}
			for _, snapshot := range wantStates(t, c.states, c.sources...) {
				names, byState[snapshot.State.Lineage] = append(names, snapshot.Name), snapshot.Name
			}
			if fmt.Sprint(names) != c.names {
				t.Errorf("got the names %v, want %s", names, c.names)
			}
			slices.Reverse(c.sources)
			for _, snapshot := range mustRead(t, options{}, c.sources...) {
				if want := byState[snapshot.State.Lineage]; snapshot.Name != want {
					t.Errorf("in the other order %s is called %s", want, snapshot.Name)
				}
			}
		})
	}

	dir := tree(t, content)
	wantError(t, options{}, source{Dir: dir, ProjectPath: "envs/x*"}, "matches no Terraform project")
	wantError(t, options{}, source{Dir: dir, StateFile: "nope/*.tfstate"}, "matches no file")
	wantError(t, options{}, source{Dir: dir, StateFile: "saved/[a"}, "syntax error in pattern")
	wantError(
		t,
		options{},
		source{Dir: dir, ProjectPath: "app", Workspace: "x*"},
		"matches no workspace",
		"default, fresh, qa, uat",
	)
	wantError(t, options{}, source{Dir: dir, ProjectPath: "app", Workspace: "q["}, "syntax error in pattern")
	wantError(t, options{}, source{Dir: dir, ProjectPath: "app", Workspace: "../x"}, "not a valid workspace name")
	wantError(t, options{}, source{Dir: dir, ProjectPath: "only"}, `no state in workspace "default"`, "one of: qa")
	for _, sources := range [][]source{
		{{Dir: dir, ProjectPath: "app"}, {Dir: dir, StateFile: "missing"}},
		{{Dir: dir, Name: "x", ProjectPath: "app"}, {Dir: dir, Name: "x"}},
	} {
		if snapshots, err := backend.Read(t.Context(), sources, options{}); err == nil || snapshots != nil {
			t.Errorf("%v: got %v, %v", sources, snapshots, err)
		}
	}
}

func TestIsURL(t *testing.T) {
	for location, want := range map[string]bool{
		"s3://bucket/key": true, "HTTPS://host": true, "ftp://host": true, "prod.tfstate": false, "./a://b": false,
	} {
		if got := backend.IsURL(location); got != want {
			t.Errorf("%s: got %v", location, got)
		}
	}
}

func TestIsProject(t *testing.T) {
	for file, want := range map[string]bool{
		"main.tf": true, "main.tofu.json": true, ".terraform/environment": true, "terraform.tfstate.backup": true,
		"terragrunt.hcl": true, "terragrunt.hcl.json": true, "site.yml": false, "infra/main.tf": false,
	} {
		if got := backend.IsProject(tree(t, files{file: ""})); got != want {
			t.Errorf("a directory with %s: got %v", file, got)
		}
	}
}

func TestUnitsOfAStack(t *testing.T) {
	dir := tree(t, files{
		"live/prod/terragrunt.stack.hcl":                                          "",
		"live/prod/.terragrunt-stack/db/terraform.tfstate":                        stateOf("db"),
		"live/prod/.terragrunt-stack/db/.terragrunt-cache/terraform.tfstate":      stateOf("cached"),
		"live/prod/.terragrunt-stack/app/.terragrunt-stack/web/terraform.tfstate": stateOf("web"),
		"fresh/prod/terragrunt.stack.hcl":                                         "",
		"fresh/net/terraform.tfstate":                                             stateOf("net"),
	})
	got := wantStates(t, "web db", source{Dir: dir, ProjectPath: "live/**"})
	if names := got[0].Name + " " + got[1].Name; names != "prod_app_web prod_db" {
		t.Errorf("got the names %s", names)
	}
	wantError(t, options{}, source{Dir: dir, ProjectPath: "fresh/**"}, "terragrunt stack generate")
}
