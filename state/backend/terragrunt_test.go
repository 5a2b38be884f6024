package backend_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

func TestRealTerragruntOnS3(t *testing.T) {
	terragrunt, _ := testenv.Tool(t, "terragrunt"), testenv.Tool(t, "tofu")
	m := testenv.StartMinIO(t)
	setenv(
		t,
		files{"AWS_ENDPOINT_URL": m.Endpoint, "AWS_ACCESS_KEY_ID": m.AccessKey, "AWS_SECRET_ACCESS_KEY": m.SecretKey},
	)
	m.Put(t, "unit/terraform.tfstate", []byte(needy))
	dir := tree(t, files{
		"unit/main.tf": resources, "unit/.terraform.lock.hcl": lockFile,
		"unit/terragrunt.hcl": `include "root" { path = find_in_parent_folders("root.hcl") }`,
		"root.hcl": fmt.Sprintf(`remote_state {
			backend = "s3"
			generate = { path = "backend.tf", if_exists = "overwrite" }
			config = {
				key = "${path_relative_to_include()}/terraform.tfstate"
				bucket = %q, region = %q, endpoints = { s3 = %q }, use_path_style = true, use_lockfile = true
				skip_credentials_validation = true, skip_requesting_account_id = true, skip_region_validation = true
			}
		}`, m.Bucket, m.Region, m.Endpoint),
	})
	wantStates(t, "needy", source{Dir: dir, ProjectPath: "unit", BinaryPath: terragrunt})

	wantError(t, options{}, source{Dir: dir, ProjectPath: "unit", BinaryPath: terragrunt, Workspace: "typo"}, "typo")
	bucket := config(`{"use_path_style":true,"region":%q}`, m.Region)
	wantStates(
		t,
		"needy",
		source{StateFile: "s3://" + m.Bucket + "/**", BackendConfig: bucket},
	) // and nothing was written

	m.Put(t, "unit/terraform.tfstate.tflock", []byte(applyInfo))
	wantLock(t, source{Dir: dir, ProjectPath: "unit", BinaryPath: terragrunt}, "ci@runner")
}

func TestRealTerragrunt(t *testing.T) {
	t.Parallel()
	terragrunt := testenv.Tool(t, "terragrunt")
	testenv.Tool(t, "tofu")

	t.Run("remote state", func(t *testing.T) {
		t.Parallel()
		pg := testenv.StartPostgres(t)
		const unit = "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\n" +
			"terraform { source = \"../../module\" }\n"
		code := files{
			"module/main.tf":          resources + block("pg", "") + `output "id" { value = terraform_data.where.id }`,
			"live/net/terragrunt.hcl": unit,
			"live/app/terragrunt.hcl": unit + "dependency \"net\" { config_path = \"../net\" }\n" +
				"inputs = { net = dependency.net.outputs.id }",
			"live/root.hcl": fmt.Sprintf(
				"remote_state {\nbackend = \"pg\"\n"+
					"config = { conn_str = %q, schema_name = path_relative_to_include() }\n}",
				pg.URL,
			),
		}
		dir := tree(t, code)
		net, app := cli{t, terragrunt, dir + "/live/net"}.apply(), cli{t, terragrunt, dir + "/live/app"}.apply()
		wantSame(t, source{Dir: dir, ProjectPath: "live/*"}, app, net)

		c := cli{t, terragrunt, dir + "/live/net"}
		c.run("run", "--", "workspace", "new", "qa")
		qa := c.apply()
		wantSame(t, source{Dir: dir, ProjectPath: "live/net"}, qa)

		code["live/net/.terraform.lock.hcl"] = lockFile
		code["module/more.tf"] = `module "m" { source = "./absent" }`
		fresh := tree(t, code)
		wantSame(t, source{Dir: fresh, ProjectPath: "live/net", Workspace: "*"}, net, qa)
		wantError(t, options{}, source{Dir: fresh, ProjectPath: "live/net", Workspace: "typo"}, "typo")
		if err := os.Rename(fresh+"/live/net/.terraform.lock.hcl", fresh+"/module/.terraform.lock.hcl"); err != nil {
			t.Fatal(err)
		}
		wantSame(t, source{Dir: fresh, ProjectPath: "live/net"}, net)
		if got := pg.Query(t, "select string_agg(name, ' ' order by name) from net.states"); got != "default qa" {
			t.Errorf("the workspaces are now %s", got)
		}
		testenv.WriteFiles(
			t,
			fresh,
			files{"live/root.hcl": strings.Replace(code["live/root.hcl"], pg.Password, secret, 1)},
		)
		wantError(
			t,
			options{AllowAbsent: true},
			source{Dir: fresh, ProjectPath: "live/net"},
			"password authentication failed",
		)
	})

	t.Run("state in the cache", func(t *testing.T) {
		t.Parallel()
		c := cli{t, terragrunt, tree(t, files{"terragrunt.hcl": "", "main.tf": resources})}
		wantError(t, options{}, source{Dir: c.dir}, "no state")
		if _, err := os.Stat(filepath.Join(c.dir, ".terragrunt-cache")); err == nil {
			t.Error("reading made a cache")
		}
		wantStates(t, c.apply().Lineage, source{Dir: c.dir})
	})
}

func TestRealTerragruntChoosesTheWorkspace(t *testing.T) {
	t.Parallel()
	terragrunt := testenv.Tool(t, "terragrunt")
	testenv.Tool(t, "tofu")
	states := tree(t, files{"default": stateOf("default"), "d/qa/terraform.tfstate": stateOf("qa")})
	backendBlock := block("local", fmt.Sprintf("path = \"%s/default\"\nworkspace_dir = \"%[1]s/d\"", states))
	unit := func(t *testing.T, body string) source {
		return source{BinaryPath: terragrunt, Dir: tree(t, files{
			"main.tf": backendBlock, "select": "#!/bin/sh\ntofu workspace select qa >&2",
			"terragrunt.hcl": "terraform {\n" + body + "\n}",
		})}
	}
	const (
		variable = "extra_arguments \"w\" {\ncommands = [%s]\nenv_vars = { TF_WORKSPACE = \"qa\" }\n}"
		hook     = "%s \"w\" {\ncommands = [%s]\nexecute = [%s]\n}"
		selects  = `"tofu", "workspace", "select", "qa"`
	)
	for name, body := range (files{
		"variable for apply": fmt.Sprintf(variable, `"plan", "apply"`),
		"variable for all":   fmt.Sprintf(variable, `"init", "apply", "state", "workspace"`),
		"hook for apply":     fmt.Sprintf(hook, "before_hook", `"apply"`, `"sh", "-c", "tofu workspace select 'qa'"`),
		"hook for state":     fmt.Sprintf(hook, "before_hook", `"apply", "state"`, selects),
		"script after init":  fmt.Sprintf(hook, "after_hook", `"init"`, `"./select"`),
		"script for state":   fmt.Sprintf(hook, "before_hook", `"state"`, `"./select"`),
	}) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := unit(t, body)
			before := fingerprint(t, s.Dir)
			if got := wantStates(t, "qa", s)[0].Workspace; got != "qa" {
				t.Errorf("got the workspace %q", got)
			}
			s.Workspace = "default"
			wantStates(t, "default", s)
			if fingerprint(t, s.Dir) != before {
				t.Error("the unit changed")
			}
		})
	}
	unclear := fmt.Sprintf(hook, "before_hook", `"apply"`, `"sh", "-c", "tofu workspace select $STAGE"`)
	wantError(t, options{}, unit(t, unclear), "cannot be worked out", "--workspace")
	hidden := fmt.Sprintf(hook, "before_hook", `"apply"`, `"sh", "./select"`)
	wantError(t, options{}, unit(t, hidden), "cannot be worked out", "--workspace")

	t.Run("state in the cache", func(t *testing.T) {
		t.Parallel()
		creates := fmt.Sprintf(hook, "before_hook", `"apply", "state"`,
			`"sh", "-c", "tofu workspace select -or-create qa >&2"`)
		c := cli{
			t,
			terragrunt,
			tree(t, files{"terragrunt.hcl": "terraform {\n" + creates + "\n}", "main.tf": resources}),
		}
		wantStates(t, c.apply().Lineage, source{Dir: c.dir})
	})
}
