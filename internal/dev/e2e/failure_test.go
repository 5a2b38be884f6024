package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const localPlay = "- {hosts: localhost, gather_facts: false, tasks: [{debug: {msg: it ran}}]}\n"

// stops runs one of Ansible's programs, which must end at once with this program's error.
func (s *sandbox) stops(cause, program string, args ...string) {
	s.Helper()
	said := s.exits(1, program, args...)
	firstLine, _, _ := strings.Cut(strings.TrimSpace(said), "\n")
	s.contains(firstLine, "tf-inventory: ")
	s.contains(oneLine(said), cause)
	s.lacks(said, "it ran")
	if lines := strings.Count(said, "\n"); lines > 8 {
		s.Errorf("%d lines:\n%s", lines, said)
	}
}

func TestAFailureStopsAnsible(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		s.write("terraform.tfstate", `{"version": 4, "resources": [`)
		s.write("site.yml", localPlay)
		s.write("good.ini", "spare\n")
		s.must(os.Symlink(binary, s.path("tf-inventory")))
		s.stops("terraform.tfstate", "ansible-playbook", "-i", "tf-inventory", "site.yml")

		s.writeConfig("state_file: missing.tfstate\n")
		s.stops("missing.tfstate", "ansible-inventory", "-i", "good.ini", "-i", configName, "--graph")
		s.write("flags.yml", "#!/usr/bin/env -S tf-inventory --config\nplugin: tf-inventory\nstate_file: gone.json\n")
		s.stops("gone.json", "ansible", "-i", "flags.yml", "localhost", "-m", "debug", "-a", "msg='it ran'")
	})
}

func TestOtherCallersSeeTheExitStatus(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		s.writeConfig("state_file: missing.tfstate\n")
		command := "exec " + s.path(configName) + " --list"
		s.write("site.yml", `
- hosts: localhost
  gather_facts: false
  tasks:
    - {raw: "`+command+`", register: task, failed_when: task.rc != 1}
    - assert: {that: "not lookup('pipe', '`+command+`', errors='ignore')"}
`)
		s.exits(0, "ansible-playbook", "-i", "localhost,", "-c", "local", "site.yml")

		// The released plugin shows the program's error only after a failing exit status.
		s.run("tf-inventory", "--install-plugin")
		s.replace(s.home+"/.ansible/plugins/inventory/tf-inventory.py", "if errors or done", "if done")
		s.with("ANSIBLE_INVENTORY_ENABLED=auto,script").
			stops("missing.tfstate", "ansible-inventory", "-i", configName, "--graph")
	})
}

func TestAfterInitAConfigThatCannotRunIsNoEmptyRun(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		s.writeState(nil, machine{name: "web", public: "192.0.2.1"}.resource(0))
		s.write("site.yml", strings.Replace(localPlay, "localhost", "all", 1))
		s.contains(s.run("tf-inventory", "--init"), "Wrote "+configName, "Wrote inventory_plugins/tf-inventory.py")

		s.must(os.Chmod(s.path(configName), 0o644))
		s.contains(s.run("ansible-playbook", "-i", configName, "site.yml"), "ok: [web]")

		s.must(os.Chmod(s.path(configName), 0o755))
		s.must(os.Remove(filepath.Join(s.bin, "tf-inventory")))
		s.stops("is not on Ansible's PATH", "ansible-playbook", "-i", configName, "site.yml")
	})
}

func TestThePluginInAFolderOfInventoriesAddsNoHost(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		s.write("prod/hosts", "web\n")
		s.exits(0, "tf-inventory", "--install-plugin=prod/inventory_plugins")
		s.contains(s.try("ansible", "all", "-i", "prod", "--list-hosts").Stdout, "hosts (1):", "web")
	})
}
