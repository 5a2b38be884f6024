package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

func TestTerraformCodeIsFormatted(t *testing.T) {
	s := newSandbox(t)
	s.installTerraform()
	s.run("terraform", "fmt", "-check", "-recursive", filepath.Join(testenv.Root(), "examples"))
}

func TestMakefile(t *testing.T) {
	p := newProject(t, "makefile")
	p.install("make", "rm")
	p.setenv("MAKEFLAGS=") // those of a make that runs the tests
	servers := p.newSite()

	up := p.start("make", "infra-up", "TF_FLAGS=-auto-approve")
	up.await("ready production-bastion")
	up.await("waiting for")
	servers.app.Start(t)
	output := up.exits(0)
	// Before the first apply the drain has no hosts at all, and Ansible says so.
	p.lacks(strings.Replace(output, "[WARNING]: provided hosts list is empty", "", 1), "WARNING", "ERROR", "warning:")
	equal(p.sandbox, "first run", recap(output),
		[]string{"production-app-1 : ok=1 changed=1", "production-bastion : ok=1 changed=1"})
	p.wasConfigured(servers, "production")
	direct := p.exits(
		255,
		"ssh",
		"-oStrictHostKeyChecking=no",
		"-p",
		fmt.Sprint(servers.app.Port),
		servers.app.Address,
		"true",
	)
	p.contains(direct, "Permission denied")

	equal(p.sandbox, "second run", recap(p.run("make", "infra-up", "TF_FLAGS=-auto-approve")),
		[]string{"production-app-1 : ok=1 changed=0", "production-bastion : ok=1 changed=0"})

	p.contains(p.run("make", "infra-plan"), "No changes.")
	plan := p.exits(2, "make", "infra-plan", "TF_FLAGS=-var=app_count=2")
	p.contains(plan, "+ production-app-2 added", "1 added\n", "Error 2")
	if _, err := os.Stat(p.path("terraform/.terraform/infra.tfplan")); err == nil {
		t.Error("the plan, which holds a copy of the state, is left on disk")
	}

	p.contains(p.exits(2, "make", "infra-down"), "Type yes") // With no answer, nothing is drained.
	p.run("make", "infra-up", "TF_FLAGS=-auto-approve -replace=terraform_data.app[0]")
	p.wasDrained(servers.app, servers.bastion)

	p.run("make", "infra-down", "TF_FLAGS=-auto-approve")
	p.contains(p.read(servers.bastion.Home+"/drained.txt"), "production-bastion")
	if left, _ := filepath.Glob(p.path("terraform/.terraform/infra.*")); len(left) > 0 {
		t.Errorf("%s, with a copy of the state, is left on disk", left)
	}
	p.contains(p.in("ansible").exits(2, "tf-inventory", "--check"), "the inventory has no hosts")
}

func TestProvisioner(t *testing.T) {
	p := newProject(t, "provisioner")
	p.replace("terraform/ansible.tf", "yandex_compute_instance", "terraform_data",
		"machine.labels", "machine.input.labels", "machine.network_interface", "machine.input.network_interface")
	servers := p.newSite()
	servers.app.Start(t)
	p.terraform("init")
	p.contains(p.in("ansible").exits(1, "tf-inventory"), "site.tfstate")
	apply := func(what string, bastionChanges, appChanges int, flags ...string) {
		t.Helper()
		output := p.terraform(append([]string{"apply", "-auto-approve"}, flags...)...)
		p.lacks(output, "WARNING", "ERROR", "warning:")
		equal(p.sandbox, what, recap(output), []string{
			fmt.Sprint("production-app-1 : ok=1 changed=", appChanges),
			fmt.Sprint("production-bastion : ok=1 changed=", bastionChanges),
		})
	}

	apply("the first apply", 1, 1)
	p.wasConfigured(servers, "production")
	p.lacks(p.terraform("apply", "-auto-approve"), "local-exec")

	p.replace("ansible/site.yml", "Leave a note", "Write a note")
	apply("with another playbook", 0, 0)

	// The old server still runs and the saved state still names it, so only the handover leads to the new one.
	servers.app = testenv.NewSSHD(t, p.publicKey, onlyThroughBastion).Start(t)
	p.record(servers)
	apply("with another machine", 0, 1, "-replace=terraform_data.app[0]")
	p.wasConfigured(servers, "production")
}

func TestEnvironments(t *testing.T) {
	p := newProject(t, "environments")
	p.terraform("init")
	production := p.newSite()
	p.terraform("apply", "-auto-approve")
	p.terraform("workspace", "new", "staging")
	staging := p.newSite()
	p.terraform("apply", "-auto-approve")
	production.app.Start(t)
	staging.app.Start(t)
	ansible := p.in("ansible")

	// Staging is selected now.
	output := ansible.with("TF_WORKSPACE=staging").run("ansible-playbook", "-i", "production.terraform.yml", "site.yml")
	equal(p.sandbox, "production", recap(output),
		[]string{"production-app-1 : ok=1 changed=1", "production-bastion : ok=1 changed=1"})
	equal(p.sandbox, "both", recap(ansible.run("ansible-playbook", "-i", "all.terraform.yml", "site.yml")), []string{
		"production-app-1 : ok=1 changed=0", "production-bastion : ok=1 changed=0",
		"staging-app-1 : ok=1 changed=1", "staging-bastion : ok=1 changed=1",
	})
	p.wasConfigured(production, "production")
	p.wasConfigured(staging, "staging")
	p.contains(ansible.run("tf-inventory", "all.terraform.yml", "--explain=staging-app-1"),
		"@"+staging.bastion.Address)
	p.contains(ansible.run("tf-inventory", "all.terraform.yml", "--explain=production-app-1"),
		"@"+production.bastion.Address)
	equal(p.sandbox, "staging", ansible.hostsOf("all", "-i", "staging.terraform.yml"),
		[]string{"staging-app-1", "staging-bastion"})
	equal(p.sandbox, "the README's limit", ansible.hostsOf("source_staging:&role_app", "-i", "all.terraform.yml"),
		[]string{"staging-app-1"})
}

// hostsOf returns the hosts that Ansible picks for a pattern, in its order.
func (s *sandbox) hostsOf(pattern string, args ...string) []string {
	s.Helper()
	_, names, _ := strings.Cut(s.run("ansible", append(args, "--list-hosts", pattern)...), ":\n")
	return strings.Fields(names)
}
