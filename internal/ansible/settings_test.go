package ansible

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

// recordingSSH stands in for ssh. It connects to nothing, and appends its command line to ssh.log.
const recordingSSH = "#!/bin/sh\necho \"$0 $*\" >> \"$HOME/ssh.log\"\n"

// play has each host's name as the last word of its ssh command.
const play = "- {hosts: all, gather_facts: false, tasks: [{raw: 'true {{ inventory_hostname }}'}]}\n"

// runPlaybook runs Ansible in dir, which must have bin/ssh, and returns the ssh command of each host.
func runPlaybook(t *testing.T, installed testenv.Ansible, dir string, args ...string) map[string]string {
	t.Helper()
	path := "PATH=" + filepath.Join(dir, "bin") + ":" + os.Getenv("PATH")
	testenv.Run(t, dir, []string{path}, filepath.Join(installed.Dir, "ansible-playbook"), args...)
	log, err := os.ReadFile(filepath.Join(dir, "ssh.log"))
	if err != nil {
		t.Fatal(err)
	}
	commands := map[string]string{}
	for line := range strings.Lines(string(log)) {
		words := strings.Fields(line)
		commands[words[len(words)-1]] = line
	}
	return commands
}

// A contest has the value for the place that should win, the value for the weaker places, and what ssh is then given.
type contest struct{ winner, loser, argument string }

var contests = map[string]contest{
	"connection":        {"ssh", "local", " true "},
	"host":              {"127.0.0.2", "127.0.0.3", " 127.0.0.2 "},
	"user":              {"winner", "loser", `User="winner"`},
	"port":              {"2201", "2202", "Port=2201"},
	"private_key_file":  {"/winner", "/loser", `IdentityFile="/winner"`},
	"host_key_checking": {"no", "yes", "StrictHostKeyChecking=no"},
	"ssh_args":          {"-oA=winner", "-oA=loser", "-oA=winner"},
	"ssh_common_args":   {"-oB=winner", "-oB=loser", "-oB=winner"},
	"ssh_extra_args":    {"-oC=winner", "-oC=loser", "-oC=winner"},
	"ssh_executable":    {"winner-ssh", "ssh", "/winner-ssh "},
	"timeout":           {"21", "22", "ConnectTimeout=21"},
}

// contestValues gives the first of the places the winner's value, and the others the loser's.
func contestValues(setting Setting, places []string) map[string]string {
	values := map[string]string{}
	for _, place := range places {
		values[place] = contests[setting.Name].loser
	}
	values[places[0]] = contests[setting.Name].winner
	return values
}

// setPlaces sets the environment, and returns an ansible.cfg, with the given value at each place.
func setPlaces(t *testing.T, values map[string]string) string {
	// These two are documented to outrank the others, but have no effect.
	t.Setenv("ANSIBLE_SSH_TIMEOUT", "23")
	keys := map[string]string{"ssh_connection": "timeout = 23\n"}
	for place, value := range values {
		section, key, isKey := strings.Cut(place, ".")
		if isKey {
			keys[section] += key + " = " + value + "\n"
		} else {
			t.Setenv(place, value)
		}
	}
	return "[defaults]\n" + keys["defaults"] + "[ssh_connection]\n" + keys["ssh_connection"]
}

// Each round leaves out one more of each setting's strongest places, down to its last.
func TestEnvironmentAndKeysAreInAnsiblesOrder(t *testing.T) {
	testenv.EachAnsible(t, func(t *testing.T, installed testenv.Ansible) {
		for round := range len(HostKeyChecking.Env) + len(HostKeyChecking.Keys) {
			t.Run(fmt.Sprint(round), func(t *testing.T) {
				settings := slices.DeleteFunc(slices.Clone(ConnectionSettings),
					func(s Setting) bool { return s.Env == nil })
				values := map[string]string{}
				for _, setting := range settings {
					places := slices.Concat(setting.Env, setting.Keys)
					maps.Copy(values, contestValues(setting, places[min(round, len(places)-1):]))
				}
				dir := enterProject(t, map[string]string{
					"ansible.cfg": setPlaces(t, values), "play.yml": play,
					"bin/ssh": recordingSSH, "bin/winner-ssh": recordingSSH,
				})
				command := runPlaybook(t, installed, dir, "-i", "127.0.0.1,", "play.yml")["127.0.0.1"]
				for _, setting := range settings {
					want := contests[setting.Name]
					got := LoadConfig().Get(setting)
					if got.Text != want.winner || !strings.Contains(command, want.argument) {
						t.Errorf("%s: got %+v, and Ansible ran %s", setting.Name, got, command)
					}
				}
			})
		}
	})
}

// The host `first` has every alias, and the host `last` has the weakest, with any other set to null.
func TestVariablesAreInAnsiblesOrder(t *testing.T) {
	hosts := map[string][]Variable{}
	weakerPlaces := map[string]string{}
	for _, setting := range ConnectionSettings {
		c := contests[setting.Name]
		for name, value := range contestValues(setting, setting.Variables) {
			hosts["first"] = append(hosts["first"], Variable{Name: name, JSON: `"` + value + `"`})
			// A null ansible_ssh_timeout makes Ansible pass over ansible_timeout too, which Setting does not follow.
			if setting.Name != Timeout.Name {
				hosts["last"] = append(hosts["last"], Variable{Name: name, JSON: "null"})
			}
		}
		weakest := setting.Variables[len(setting.Variables)-1]
		hosts["last"] = append(hosts["last"], Variable{Name: weakest, JSON: `"` + c.winner + `"`})
		for _, name := range setting.Env {
			weakerPlaces[name] = c.loser
		}
	}
	inventory := "all:\n  hosts:\n"
	for host, variables := range hosts {
		inventory += "    " + host + ":\n"
		for _, variable := range Merge(variables) {
			inventory += "      " + variable.Name + ": " + variable.JSON + "\n"
		}
	}

	testenv.EachAnsible(t, func(t *testing.T, installed testenv.Ansible) {
		dir := enterProject(t, map[string]string{
			"ansible.cfg": setPlaces(t, weakerPlaces), "hosts.yml": inventory, "play.yml": play,
			"bin/ssh": recordingSSH, "bin/winner-ssh": recordingSSH,
		})
		commands := runPlaybook(t, installed, dir, "-i", "hosts.yml", "play.yml")
		for host, variables := range hosts {
			for _, setting := range ConnectionSettings {
				want := contests[setting.Name]
				variable, _ := setting.VariableIn(Merge(variables))
				got := variable.Text()
				if got != want.winner || !strings.Contains(commands[host], want.argument) {
					t.Errorf("%s of %s: got %+v, and Ansible ran %s", setting.Name, host, variable, commands[host])
				}
			}
		}
	})
}

func TestQuotesInAnsiblesConnectionSettings(t *testing.T) {
	testenv.EachAnsible(t, func(t *testing.T, installed testenv.Ansible) {
		dir := enterProject(t, map[string]string{
			"bin/ssh": recordingSSH, "play.yml": play,
			"sub/ansible.cfg": "[defaults]\nprivate_key_file = id\nhost_key_checking = \"true\"\n" +
				"[ssh_connection]\nssh_args = \"-o A=1\"\nssh_common_args = -o B=1 ; note\n  -o C=1\n",
		})
		t.Setenv("ANSIBLE_CONFIG", "sub")
		command := runPlaybook(t, installed, dir, "-i", "127.0.0.1,", "play.yml")["127.0.0.1"]
		config := LoadConfig()
		for _, argument := range []string{
			" " + config.Get(SSHArgs).Text + " ",
			" " + strings.ReplaceAll(config.Get(SSHCommonArgs).Text, "\n", " ") + " ",
			`IdentityFile="` + config.Get(PrivateKeyFile).Text + `"`,
		} {
			if !strings.Contains(command, argument) || strings.TrimSpace(argument) == "" {
				t.Errorf("Ansible ran %s without %q", command, argument)
			}
		}
		if config.Get(HostKeyChecking).Bool() == strings.Contains(command, "StrictHostKeyChecking=no") {
			t.Errorf("got %+v, and Ansible ran %s", config.Get(HostKeyChecking), command)
		}
	})
}
