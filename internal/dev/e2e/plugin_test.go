package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

const pluginRules = `compose: {note: labels.note}
groups: {idle: {}, top: {children: [idle, resource_vm0], vars: {db_port: 5432, ansible_group_priority: 2}}}
vars: {answer: "is {{ 6 * 7 }}"}
`

// writePlainConfig leaves the config as plain.yml too, with no #! line and no run bit.
func (s *sandbox) writePlainConfig(rules string) {
	web := machine{name: "web", public: "192.0.2.1", labels: object{"note": "{{ 7 * 7 }}"}}
	s.writeState(object{"n": 1.5}, web.resource(0), machine{name: "db", private: "192.0.2.2"}.resource(1))
	s.writeConfig(rules)
	_, plain, _ := strings.Cut(s.read(configName), "\n")
	s.write("plain.yml", plain)
}

func TestPluginGivesWhatTheScriptGives(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		s.write("password", "x")
		s.setenv("ANSIBLE_VAULT_PASSWORD_FILE=" + s.path("password"))
		vault := s.try("ansible-vault", "encrypt_string", "Hunter2", "-n", "  secret").Stdout
		s.writePlainConfig(pluginRules + "hosts:\n web:\n" + vault + "\n")
		script, _ := s.see(configName)
		s.run("tf-inventory", "--install-plugin")
		plugin, _ := s.see("plain.yml")
		s.sameView("the plugin", plugin, script)
		equal(s, "a template", plugin.Hosts["web"]["answer"], "is 42")
		s.contains(s.run("ansible", "-i", "plain.yml", "web", "-m", "debug", "-a", "msg='{{ secret }} {{ note }}'"),
			"Hunter2 {{ 7 * 7 }}")

		s.write("windows.yml", strings.ReplaceAll(s.read(configName), "\n", "\r\n"))
		equal(s, "a Windows checkout", s.hostsOf("all", "-i", "windows.yml"), []string{"web", "db"})
		s.contains(s.run("ansible-doc", "-t", "inventory", "tf-inventory"), "Runs the program", "project_path")
	})
}

func TestPluginPassesOnMessages(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		s.run("tf-inventory", "--install-plugin")
		list := func(exit int) string { return s.exits(exit, "ansible-inventory", "-i", "plain.yml", "--graph") }
		s.writePlainConfig("compose: {ansible_user: ubuntu}\n")
		s.contains(list(0), "[WARNING]: tf-inventory:", "web")
		s.lacks(list(0), "[ERROR]")

		s.writePlainConfig("state_file: missing.tfstate\n")
		failure := list(1)
		s.contains(failure, "missing.tfstate: no such file")
		if lines := strings.Count(failure, "\n"); lines > 4 {
			s.Errorf("%d lines:\n%s", lines, failure)
		}

		s.must(os.Remove(filepath.Join(s.bin, "tf-inventory")))
		s.contains(list(1), "is not on Ansible's PATH")
		s.write(
			filepath.Join(s.bin, "tf-inventory"),
			"#!/bin/sh\necho 'tf-inventory: error: unknown flag' >&2\nexit 1\n",
		)
		s.contains(list(1), "too old")
	})
}

func TestInstallPluginReplacesOnlyItsOwnFile(t *testing.T) {
	s := newSandbox(t)
	s.contains(s.exits(0, "tf-inventory", "--install-plugin=elsewhere"), "does not look in that folder")
	path := s.home + "/.ansible/plugins/inventory/tf-inventory.py"
	s.contains(s.run("tf-inventory", "--install-plugin"), "wrote "+path)
	s.contains(s.run("tf-inventory", "--install-plugin"), "up to date")
	current := s.read(path)
	s.write(path, current+"# of another release\n")
	s.run("tf-inventory", "--install-plugin")
	equal(s, "the plugin", s.read(path), current)
	s.write(path, "mine")
	s.contains(s.exits(1, "tf-inventory", "--install-plugin"), "did not write it")
	equal(s, "the user's file", s.read(path), "mine")
}

// TestCheckAgreesWithAnsible tries each way of breaking a config with and without the plugin.
func TestCheckAgreesWithAnsible(t *testing.T) {
	for name, damage := range map[string]func(s *sandbox){
		"none":       func(*sandbox) {},
		"no run bit": func(s *sandbox) { s.must(os.Chmod(s.path(configName), 0o644)) },
		"CRLF":       func(s *sandbox) { s.replace(configName, "\n", "\r\n") },
		"no script":  func(s *sandbox) { s.write("ansible.cfg", "[inventory]\nenable_plugins = auto, ini\n") },
		"neither":    func(s *sandbox) { s.write("ansible.cfg", "[inventory]\nenable_plugins = yaml, ini\n") },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			s.installAnsible()
			s.writePlainConfig("")
			damage(s)
			for _, hasPlugin := range []bool{false, true} {
				if hasPlugin {
					s.exits(0, "tf-inventory", "--install-plugin")
				}
				runs := strings.Contains(s.try("ansible-inventory", "-i", configName, "--graph").Stdout, "--web")
				check := s.try("tf-inventory", "--check")
				if runs != (check.Exit == 0) {
					t.Errorf("plugin %v: Ansible runs it: %v, but --check says:\n%s", hasPlugin, runs, check.Stdout)
				}
				if hasPlugin && runs {
					s.lacks(check.Stdout, "chmod")
				}
			}
		})
	}
}

// TestTheWayOfAWX imports the inventory through ansible-runner, and then runs a job on a script that replays it.
func TestTheWayOfAWX(t *testing.T) {
	s := newSandbox(t)
	runner := testenv.Tool(t, "ansible-runner")
	s.link("ansible-runner", runner)
	s.link("python3", filepath.Join(filepath.Dir(runner), "python3"))
	s.installAnsibleFrom(filepath.Dir(runner))
	s.install("cat")
	s.run("tf-inventory", "--install-plugin")
	s.writePlainConfig(pluginRules)
	importer := filepath.Join(testenv.Root(), "internal/dev/e2e/testdata/awx_import.py")
	s.exits(0, "python3", importer, s.path("plain.yml"), s.path("imported.json"))

	s.write("job/inventory/hosts", "#!/bin/sh\nexec cat "+s.path("imported.json")+"\n")
	s.write("job/project/site.yml",
		"- {hosts: web, gather_facts: false, tasks: [{debug: {msg: '{{ answer }} {{ note }} {{ db_port }}'}}]}")
	s.contains(s.exits(0, "ansible-runner", "run", "job", "-p", "site.yml"), "42 {{ 7 * 7 }} 5432")

	s.writePlainConfig("state_file: missing.tfstate\n")
	s.contains(s.exits(1, "python3", importer, s.path("plain.yml"), s.path("again.json")), "missing.tfstate")
}
