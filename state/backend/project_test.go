package backend_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"
)

func localAt(path string) string { return block("local", "path = "+path) }

func projectWith(t *testing.T, content files) string {
	all := files{
		"terraform.tfstate": stateOf(
			"default",
		),
		"a":             stateOf("a"),
		"b":             stateOf("b"),
		"st/my.tfstate": stateOf("recorded"),
		"terraform.tfstate.d/qa/terraform.tfstate": stateOf(
			"qa",
		),
		"terraform.tfstate.d/uat/terraform.tfstate": stateOf("uat"),
		"wsd/qa/terraform.tfstate":                  stateOf("wsd-qa"),
	}
	maps.Copy(all, content)
	return tree(t, all)
}

const recordPath = ".terraform/terraform.tfstate"

func TestProjects(t *testing.T) {
	record := testdata(t, "records/backend-local.tofu.json")
	otherHash := strings.Replace(record, "3379956407", "1", 1)
	recorded := block("local", "path = \"st/my.tfstate\"\nworkspace_dir = \"wsd\"")
	variable := localAt("var.p") + "variable \"p\" {\n default = \"a\"\n validation {}\n}\n"
	for name, c := range map[string]struct {
		files, env files
		source     source
		want       string
	}{
		"no block":   {want: "default"},
		"block":      {files: files{"main.tf": localAt(`"a"`)}, want: "a"},
		"bare label": {files: files{"main.tf": "terraform {\nbackend local { path = \"a\" }\n}"}, want: "a"},
		"comments": {
			files: files{"main.tf": "/* */ terraform /* */ {\n/**/ backend/**/\"local\" { path = \"a\" }\n}"},
			want:  "a",
		},
		"commented out": {files: files{"main.tf": "/*\n" + localAt(`"a"`) + "*/"}, want: "default"},
		"BOM and CRLF": {
			files: files{"main.tf": "\ufeff" + strings.ReplaceAll(localAt(`"a"`), "\n", "\r\n")}, want: "a",
		},
		"JSON": {
			files: files{"m.tf.json": `{"terraform":[{"backend":{"local":{"//":"note","path":"a"}}}]}`}, want: "a",
		},
		"override": {
			files: files{"main.tf": block("s3", ""), "a_override.tf": localAt(`"a"`), "override.tf": localAt(`"b"`)},
			want:  "b",
		},
		"tofu file wins": {files: files{"main.tf": localAt(`"a"`), "main.tofu": localAt(`"b"`)}, want: "b"},
		"ignored files": {
			files: files{".x.tf": localAt(`"a"`), "x.tf~": localAt(`"a"`), "m/x.tf": localAt(`"a"`)}, want: "default",
		},
		"other file is bad": {
			files: files{"b.tf": localAt(`"a"`), "x.tf": "terraform {\ncloud_id = backend ??\nbackend = 1"}, want: "a",
		},
		"variable default": {files: files{"main.tf": variable}, want: "a"},
		"TF_VAR":           {files: files{"main.tf": variable}, env: files{"TF_VAR_p": "b"}, want: "b"},
		"tfvars beat TF_VAR": {
			files: files{"main.tf": variable, "x.auto.tfvars": `p = "b"`}, env: files{"TF_VAR_p": "a"}, want: "b",
		},
		"-var": {
			files: files{"main.tf": variable, "x.auto.tfvars": `p = "a"`},
			env:   files{"TF_CLI_ARGS_init": "-upgrade -var=p=b"},
			want:  "b",
		},
		"-var-file": {
			files: files{"main.tf": variable, "v": `p = "b"`},
			env:   files{"TF_CLI_ARGS": "-var p=a -var-file v"},
			want:  "b",
		},
		"locals": {
			files: files{
				"main.tf": localAt(`"${path.module}/${local.x}"`), "l.tf": "locals {\nx = lower(local.y)\ny = \"B\"\n}",
			},
			want: "b",
		},
		"unknown, but given": {
			files: files{"main.tf": localAt("var.p")}, source: source{BackendConfig: config(`{"path":"b"}`)}, want: "b",
		},
		"config file": {
			files:  files{"main.tf": localAt(`"x"`), "1": `path = "a"`, "2": `{"path":"b"}`},
			source: source{BackendConfigFiles: []string{"1", "2"}},
			want:   "b",
		},
		"inline beats file": {
			files:  files{"1": `path = "a"`},
			source: source{BackendConfigFiles: []string{"1"}, BackendConfig: config(`{"path":"b"}`)},
			want:   "b",
		},
		"init arguments": {
			files: files{"main.tf": block("local", ""), "x y": `path = "a"`},
			env:   files{"TF_CLI_ARGS_init": `-backend-config=path=b -backend-config 'x y'`},
			want:  "a",
		},
		"type replaces": {
			files:  files{"main.tf": block("s3", ""), ".terraform/environment": "qa"},
			source: source{BackendType: "local"},
			want:   "default",
		},
		"type completes": {files: files{"main.tf": localAt(`"a"`)}, source: source{BackendType: "local"}, want: "a"},

		"record": {
			files: files{"main.tf": recorded, recordPath: record, "terraform.tfstate": ""}, want: "recorded",
		},
		"record alone":    {files: files{recordPath: record}, want: "recorded"},
		"record fills in": {files: files{"main.tf": block("local", ""), recordPath: otherHash}, want: "recorded"},
		"record's value":  {files: files{"main.tf": localAt("var.p"), recordPath: otherHash}, want: "recorded"},
		"record removed": {
			files: files{"main.tf": "", recordPath: testdata(t, "records/backend-removed.tofu.json")}, want: "default",
		},
		"user moves it": {
			files:  files{"main.tf": localAt(`"a"`), recordPath: record},
			source: source{BackendConfig: config(`{"path":"b"}`)},
			want:   "b",
		},
		"Terraform ignores .tofu": {
			files: files{
				"main.tf":   recorded,
				"main.tofu": localAt(`"b"`),
				recordPath:  testdata(t, "records/backend-local.terraform.json"),
			},
			want: "recorded",
		},

		"selected":     {files: files{".terraform/environment": "qa\n"}, want: "qa"},
		"TF_WORKSPACE": {files: files{".terraform/environment": "qa"}, env: files{"TF_WORKSPACE": "uat"}, want: "uat"},
		"Workspace":    {env: files{"TF_WORKSPACE": "uat"}, source: source{Workspace: "default"}, want: "default"},
		"TF_DATA_DIR": {
			files: files{"d/environment": "qa", "d/terraform.tfstate": record},
			env:   files{"TF_DATA_DIR": "d"},
			want:  "wsd-qa",
		},
		"workspace_dir": {files: files{"main.tf": recorded}, source: source{Workspace: "*"}, want: "recorded wsd-qa"},
	} {
		t.Run(name, func(t *testing.T) {
			setenv(t, c.env)
			c.source.Dir = projectWith(t, c.files)
			wantStates(t, c.want, c.source)
		})
	}
}

func TestBadProjects(t *testing.T) {
	record := testdata(t, "records/backend-local.tofu.json")
	for name, c := range map[string]struct {
		files  files
		source source
		want   string
	}{
		"syntax": {files: files{"main.tf": block("http", `password = "`+secret+`\q`)}, want: "main.tf:3: "},
		"JSON syntax": {
			files: files{"m.tf.json": `{"terraform":{"backend":{"http":{"password":` + secret + `}}}}`},
			want:  "m.tf.json:1: ",
		},
		"nesting":         {files: files{"main.tf": localAt(strings.Repeat("[", 1<<20))}, want: "nested too deeply"},
		"two backends":    {files: files{"a.tf": localAt(`"a"`), "b.tf": localAt(`"b"`)}, want: "two backends"},
		"variable":        {files: files{"main.tf": localAt(`"x/${var.env}"`)}, want: `"path" cannot be worked out: `},
		"variable's name": {files: files{"main.tf": localAt("local.x") + "locals { x = var.env }"}, want: "TF_VAR_env"},
		"cycle": {
			files: files{"main.tf": localAt("local.x") + "locals { x = local.x }"}, want: "cannot be worked out",
		},
		"function":   {files: files{"main.tf": localAt(`uuid()`)}, want: "main.tf:3 has an expression"},
		"partial":    {files: files{"main.tf": block("s3", `bucket = "b"`)}, want: `"key" is not set`},
		"wrong type": {files: files{"main.tf": localAt(`["a"]`)}, want: "single value"},
		"typo": {
			source: source{BackendType: "s3", BackendConfig: config(`{"endpont":"x"}`)},
			want:   `did you mean "endpoint"`,
		},
		"no boolean": {
			source: source{BackendType: "s3", BackendConfig: config(`{"bucket":"b","key":"k","insecure":%q}`, secret)},
			want:   "true or false",
		},
		"no config file": {source: source{BackendConfigFiles: []string{"nope"}}, want: "backend_config_files: open "},
		"unquoted": {
			files:  files{"c": "password = " + secret},
			source: source{BackendConfigFiles: []string{"c"}},
			want:   "c:1: the value of \"password\"",
		},
		"block as config": {
			files:  files{"c": localAt(`"a"`)},
			source: source{BackendConfigFiles: []string{"c"}},
			want:   "no terraform block",
		},
		"damaged record": {files: files{recordPath: record[:50]}, want: "is damaged"},
		"block moved": {
			files: files{"main.tf": localAt(`"a"`), recordPath: record},
			want:  "\"path\" has changed since the project was initialised\nrun `terraform init`",
		},
		"setting removed": {
			files: files{"main.tf": block("local", `workspace_dir = "wsd"`), recordPath: record},
			want:  `"path" has changed`,
		},
		"block removed": {
			files: files{"main.tf": "", recordPath: testdata(t, "records/backend-pg.tofu.json")},
			want:  "initialised with pg",
		},
		"local removed": {files: files{"main.tf": "", recordPath: record}, want: `"path" has changed`},
		"type changed": {
			files: files{"main.tf": block("s3", ""), recordPath: record}, want: "now has the s3 backend",
		},
		"secret changed": {
			files: files{
				"main.tf":  block("pg", `conn_str = "`+secret+`"`),
				recordPath: testdata(t, "records/backend-pg.tofu.json"),
			},
			want: `"conn_str" has changed`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.source.Dir = projectWith(t, c.files)
			if err := checkedError(
				t,
				options{AllowAbsent: true},
				c.source,
				c.want,
			); !strings.HasPrefix(
				err.Error(),
				c.source.Dir,
			) {
				t.Errorf("the error does not start with the location: %v", err)
			}
		})
	}
}

func TestPassphrases(t *testing.T) {
	const provider = `key_provider "pbkdf2" "k" { passphrase = "correct-horse-battery-staple" }` + "\n"
	t.Setenv("PATH", "")
	dir := tree(t, files{
		"plain/terraform.tfstate": testdata(t, "encrypted-default.tofu.json"),
		"block/terraform.tfstate": testdata(t, "encrypted-alias-aad.tofu.json"),
		"block/main.tf": "variable \"p\" {}\nterraform {\nencryption {\n" +
			"key_provider \"pbkdf2\" \"k\" { passphrase = var.p }\n" +
			"method \"aes_gcm\" \"m\" {\nkeys = key_provider.pbkdf2.k\naad = [97, 98, 99]\n}\n}\n}\n",
	})
	plain, inBlock := source{Dir: dir, ProjectPath: "plain"}, source{Dir: dir, ProjectPath: "block"}
	wantDecrypted := func(s source) {
		t.Helper()
		if got := mustRead(t, options{}, s)[0].State; len(got.Resources)+len(got.Outputs) == 0 {
			t.Errorf("got %+v", got)
		}
	}
	wantError(t, options{}, plain, "encrypted", "TF_ENCRYPTION")
	wantError(t, options{}, inBlock, "encrypted", "TF_VAR_p")
	t.Setenv("TF_VAR_p", "correct-horse-battery-staple")
	wantDecrypted(source{StateFile: filepath.Join(dir, "block", "terraform.tfstate")})

	t.Setenv("TF_VAR_p", secret)
	wantError(t, options{}, inBlock, "cannot be decrypted")
	t.Setenv("TF_ENCRYPTION", provider)
	wantDecrypted(inBlock)
	t.Setenv("TF_ENCRYPTION", `{"key_provider":{"pbkdf2":{"k":{"passphrase":"correct-horse-battery-staple"}}}}`)
	wantDecrypted(plain)
	t.Setenv("TF_ENCRYPTION", secret)
	wantError(t, options{}, plain, "not a bare passphrase")
}

// BenchmarkLocalProject finds and reads a small state among 30 files of 16 kB that have no backend block.
func BenchmarkLocalProject(b *testing.B) {
	content := files{
		"terraform.tfstate": stateOf("s"),
		"versions.tf":       "terraform {\n required_version = \">= 1.0\"\n}\n",
	}
	for i := range 30 {
		content[fmt.Sprint(i, ".tf")] = strings.Repeat(
			"resource \"terraform_data\" \"x\" {\n  input = var.cloud_id_of_backend\n}\n",
			240,
		)
	}
	dir := tree(b, content)
	for b.Loop() {
		mustRead(b, options{}, source{Dir: dir})
	}
}

func TestConfigFileBesideTheConfigOrInTheProject(t *testing.T) {
	dir := tree(
		t,
		files{
			"p/main.tf": block("local", ""),
			"p/a":       stateOf("a"),
			"p/b":       stateOf("b"),
			"p/own":     `path = "a"`,
			"p/both":    `path = "a"`,
			"both":      `path = "b"`,
		},
	)
	with := func(name string) source {
		return source{Dir: dir, ProjectPath: "p", BackendConfigFiles: []string{name}}
	}
	wantStates(t, "a", with("own"))
	wantStates(t, "b", with("./both"))
	wantError(t, options{}, with("both"), "both beside the config and in the project")
}

func TestFunctionsInABackendBlock(t *testing.T) {
	for expression, want := range (files{
		`format("%s/%s", "st", "my.tfstate")`:       "recorded",
		`join("/", ["st", "my.tfstate"])`:           "recorded",
		`coalesce(null, "", "b", "a")`:              "b",
		`replace("xa", "x", "")`:                    "a",
		`replace("12b", "/[0-9]+/", "")`:            "b",
		`lookup({ qa = "a" }, "prod", "b")`:         "b",
		`trimspace(file("name"))`:                   "a",
		`element(split("-", basename("x/a-b")), 1)`: "b",
	}) {
		wantStates(t, want, source{Dir: projectWith(t, files{"main.tf": localAt(expression), "name": "a\n"})})
	}
	guess := projectWith(t, files{"main.tf": localAt(`try(md5("x"), "a")`)})
	wantError(t, options{}, source{Dir: guess}, "cannot be worked out")
}

func TestTofuFilesCountOnlyForOpenTofu(t *testing.T) {
	const (
		terraformLock = `provider "registry.terraform.io/hashicorp/null" {}`
		tofuLock      = `provider "registry.opentofu.org/hashicorp/null" {}`
		lockPath      = ".terraform.lock.hcl"
		record        = `{"version":3,%s"backend":{"type":"local","config":{"path":%q},"hash":1}}`
	)
	for name, c := range map[string]struct {
		files        files
		binary, want string
	}{
		"binary_path":       {binary: "/opt/terraform", want: "a"},
		"Terraform's lock":  {files: files{lockPath: terraformLock}, want: "a"},
		"OpenTofu's lock":   {files: files{lockPath: terraformLock + "\n" + tofuLock}, want: "b"},
		"binary beats lock": {files: files{lockPath: terraformLock}, binary: "tofu", want: "b"},
		"version pin":       {files: files{".terraform-version": "1.9.0"}, want: "a"},
		"OpenTofu 1.12": {
			files: files{lockPath: terraformLock, recordPath: fmt.Sprintf(record, "", "b")}, want: "b",
		},
		"Terraform 1.5": {
			files: files{lockPath: terraformLock, recordPath: fmt.Sprintf(record, `"modules":[],`, "a")}, want: "a",
		},
	} {
		t.Run(name, func(t *testing.T) {
			content := files{"main.tf": localAt(`"a"`), "main.tofu": localAt(`"b"`)}
			maps.Copy(content, c.files)
			wantStates(t, c.want, source{Dir: projectWith(t, content), BinaryPath: c.binary})
		})
	}
}
