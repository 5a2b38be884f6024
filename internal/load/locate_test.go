package load

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
	"tf-inventory/internal/finding"
)

func TestALinkReadsItsOwnProject(t *testing.T) {
	const renames = "hostnames: [{name: name, prefix: by, separator: _}]\n"
	for name, c := range map[string]struct {
		inWorkingDir files
		want         string
	}{
		"nothing":                    {files{"site.yml": ""}, "dev"},
		"a project":                  {files{"terraform.tfstate": stateWith("prod", 3)}, "dev"},
		"a project with its config":  {files{"terraform.tfstate": stateWith("prod", 3), configName: renames}, "dev"},
		"a config of another state":  {files{configName: "state_file: s3://bucket/prod.tfstate"}, "dev"},
		"a config of more projects":  {files{configName: renames + "project_path: [../dev, ../prod]"}, "dev"},
		"a config of the project":    {files{configName: renames + "project_path: ../dev"}, "by_dev"},
		"a config of the same state": {files{configName: renames + "state_file: ../dev/terraform.tfstate"}, "by_dev"},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, files{"dev/terraform.tfstate": stateWith("dev", 3)})
			link(t, "dev/tf-inventory")
			testenv.WriteFiles(t, "here", c.inWorkingDir)
			t.Chdir("here")
			wantHosts(t, Request{Program: "../dev/tf-inventory"}, c.want)
		})
	}
}

func TestALinkOutsideAnyProjectReadsTheWorkingDirectory(t *testing.T) {
	enter(t, files{"terraform.tfstate": stateWith("here", 3), "bin/other": ""})
	link(t, "bin/tf-inventory")
	wantHosts(t, Request{Program: "bin/tf-inventory"}, "here")
}

func TestAnErrorNamesTheConfigThatALinkWouldRead(t *testing.T) {
	enter(t, files{"dev/terraform.tfstate": stateWith("dev", 3)})
	link(t, "dev/tf-inventory")
	cfg, err := findConfig(Request{Program: "dev/tf-inventory"})
	if err != nil {
		t.Fatal(err)
	}
	message := cfg.ApplyAllow(finding.List{finding.New(finding.SharedAddress, "")})[0].Message
	if !strings.Contains(message, "add to dev/"+configName) {
		t.Errorf("got %s", message)
	}
}

func TestOtherWaysToLieInAProject(t *testing.T) {
	enter(t, files{
		"dev/terraform.tfstate": stateWith("dev", 3), "prod/terraform.tfstate": stateWith("prod", 3),
		"dev/eu/terraform.tfstate": stateWith("eu", 3),
		"dev/copy":                 "", "dev/inventory/other": "", "dev/bin/other": "", "inventories/other": "",
	})
	for _, path := range []string{"dev/tf-inventory", "dev/inventory/tf", "dev/bin/tf-inventory"} {
		link(t, path)
	}
	if err := os.Symlink("../dev/tf-inventory", "inventories/dev"); err != nil {
		t.Fatal(err)
	}
	t.Chdir("prod")
	for _, program := range []string{"../dev/inventory/tf", "../inventories/dev"} {
		wantHosts(t, Request{Program: program}, "dev")
	}
	wantHosts(t, Request{Program: "../dev/copy"}, "prod")
	wantHosts(t, Request{Program: "../dev/bin/tf-inventory"}, "prod")
	t.Chdir("../dev/eu")
	wantHosts(t, Request{Program: "../inventory/tf"}, "eu")
}

func link(t *testing.T, path string) {
	if err := os.Symlink(os.Args[0], path); err != nil {
		t.Fatal(err)
	}
}

// threeWorkspaces is a project in the directory app.
var threeWorkspaces = files{
	"app/terraform.tfstate":                             stateWith("production", 3),
	"app/terraform.tfstate.d/staging/terraform.tfstate": stateWith("staging", 3),
	"app/terraform.tfstate.d/qa/terraform.tfstate":      stateWith("qa", 3),
}

func TestAVariableDoesNotOverrideAPinnedWorkspace(t *testing.T) {
	const pin = "project_path: app, workspace: staging"
	for _, text := range []string{"{" + pin + "}", "sources: [{" + pin + "}]"} {
		t.Run(text, func(t *testing.T) {
			enter(t, threeWorkspaces)
			testenv.WriteFiles(t, ".", files{configName: text})
			t.Setenv("TF_WORKSPACE", "qa")
			t.Setenv(stateVariable, "app")
			wantHosts(t, Request{}, "staging")
			t.Setenv(stateVariable, "app/terraform.tfstate")
			wantOutcome(t, Request{}, "workspace_overridden: "+stateVariable, "staging", "allow: [")
			wantHosts(t, Request{State: "app/terraform.tfstate"}, "production")
		})
	}
}

func TestTheFlagPicksAmongListedWorkspaces(t *testing.T) {
	enter(t, threeWorkspaces)
	testenv.WriteFiles(t, ".", files{
		"one.yml": "project_path: [app]",
		"two.yml": "sources: [{name: live, project_path: app, workspace: default}, " +
			"{name: test, project_path: app, workspace: qa}]",
	})
	wantHosts(t, Request{Config: "one.yml", Workspace: "qa"}, "qa")
	wantOutcome(t, Request{Config: "two.yml", Workspace: "staging"}, "failed: ", "lists app in several workspaces")
	result, err := Inventory(t.Context(), Request{Config: "two.yml", Workspace: "qa"})
	if err != nil || len(result.Sources) != 1 || result.Sources[0].Name != "test" ||
		!strings.Contains(result.Sources[0].Location, "qa") {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestTheFoldersBesideALinkCount(t *testing.T) {
	const twins = `{"version": 4, "serial": 1, "resources": [{"mode": "managed", "type": "aws_instance", "name": "vm",
		"instances": [{"index_key": 0, "attributes": {"public_ip": "203.0.113.1", "tags": {"Name": "%s"}}},
		{"index_key": 1, "attributes": {"public_ip": "203.0.113.%d", "tags": {"Name": "%s"}}}]}]}`
	request := Request{Program: "inventory/tf-inventory"}
	enterWithLink := func(content files) {
		enter(t, content)
		link(t, request.Program)
	}
	oneName, oneAddress := fmt.Sprintf(twins, "web", 2, "web"), fmt.Sprintf(twins, "a", 1, "b")
	enterWithLink(files{"terraform.tfstate": oneName, "inventory/host_vars/web.yml": "a: 1"})
	if got := outcome(t, request); !strings.Contains(got, "lost_name") {
		t.Errorf("a name that host_vars/ uses is lost in silence: %s", got)
	}
	// Ports tell the machines at one address apart, wherever Ansible reads them.
	for file, text := range (files{
		"inventory/host_vars/a.yml": "ansible_port: 2201", "inventory/hosts.ini": "a ansible_port=2201",
	}) {
		enterWithLink(files{"terraform.tfstate": oneAddress, file: text})
		request.AnsibleArgs = []string{"ansible", "-i", "inventory", "all"}
		wantHosts(t, request, "a b")
	}
	enterWithLink(files{"terraform.tfstate": oneAddress, "host_vars/a.yml": "ansible_port: 2201", "inventory/.x": ""})
	wantHosts(t, Request{Program: request.Program}, "a b")
}

func TestAnInstalledLinkIsNoInventory(t *testing.T) {
	enter(t, files{
		"terraform.tfstate": stateWith("web", 1), configName: "", "tools/.x": "",
		"group_vars/all.yml": "ansible_private_key_file: '{{ inventory_dir }}/key'",
	})
	link(t, "tools/tf-inventory")
	result, err := Inventory(t.Context(), Request{Program: "tools/tf-inventory"})
	if err != nil {
		t.Fatal(err)
	}
	here, _ := os.Getwd()
	if got := result.Connections.Of(result.Inventory.Hosts[0]).KeyFile.Text; got != here+"/key" {
		t.Errorf("got the key %s", got)
	}
}
