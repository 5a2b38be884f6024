package e2e

import (
	"fmt"
	"os"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

// awkwardKey has what a shell, ssh's tokens and Ansible's splitting of arguments each act on.
const awkwardKey = "my keys/it's \"a\" $KEY `x` 100%h;#/id"

// twoHops starts a bastion that takes only the given key, and a machine behind it that takes only the default one.
func (s *sandbox) twoHops(bastionKey string) site {
	defaultKey := s.installSSH()
	bastion := testenv.NewSSHD(s, s.newKey(bastionKey)).Start(s)
	app := testenv.NewSSHD(s, defaultKey, onlyThroughBastion).Start(s)
	return site{bastion, app}
}

func (s *sandbox) writeSite(servers site, config string) {
	s.writeMachines(config, publicMachine("gate", servers.bastion), privateMachine("app", servers.app))
}

// reachesApp has Ansible ask the private machine for its HOME, which no other server has.
func (s *sandbox) reachesApp(servers site, args ...string) {
	s.Helper()
	output := s.run("ansible", append(args, "-i", configName, "app", "-m", "raw", "-a", "echo $HOME")...)
	s.contains(output, servers.app.Home)
}

func TestOwnSSHArgumentsAreKept(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		servers := s.twoHops("key")
		const bastion = "bastion: {host: gate, key_file: key}\n"
		arguments := func(file string) string {
			return fmt.Sprintf(`-o StrictHostKeyChecking=accept-new -o 'UserKnownHostsFile="%s"'`, s.path(file))
		}
		bothHopsUsed := func(file string) {
			s.Helper()
			s.reachesApp(servers)
			s.contains(s.read(file), servers.bastion.Address, servers.app.Address)
		}
		s.writeSite(servers, bastion)
		s.exits(4, "ansible", "-i", configName, "app", "-m", "raw", "-a", "true")
		s.contains(s.exits(255, "tf-inventory", "--ssh", "app", "--", "true"), "Host key verification failed")

		s.writeSite(servers, bastion+"vars:\n  ansible_ssh_common_args: "+s.json(arguments("from vars"))+"\n")
		bothHopsUsed("from vars")

		s.writeSite(servers, bastion)
		s.write("ansible.cfg", "[ssh_connection]\nssh_common_args = "+arguments("from ansible.cfg")+"\n")
		bothHopsUsed("from ansible.cfg")
	})
}

func TestTemplatedBastionSettings(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		const key = awkwardKey + ` \ ключ`
		servers := s.twoHops(key)
		s.writeSite(servers, `bastion: {host: gate, user: "{{ login }}", key_file: "{{ key }}"}
vars:
  ansible_ssh_common_args: >-
    -o StrictHostKeyChecking={{ checking | default("accept-new") }}
    -o 'UserKnownHostsFile="{{ inventory_dir }}/known %p"'
`)
		s.write("group_vars/all.json", s.json(object{"login": s.login(), "key": s.path(key)}))
		s.reachesApp(servers)
		s.contains(s.read(fmt.Sprint("known ", servers.bastion.Port)), servers.bastion.Address)
		s.contains(s.read(fmt.Sprint("known ", servers.app.Port)), servers.app.Address)
	})
}

func TestLabelInATemplateStaysText(t *testing.T) {
	eachWayIn(t, func(s *sandbox) {
		key := s.installSSH()
		servers := site{testenv.NewSSHD(s, key).Start(s), testenv.NewSSHD(s, key, onlyThroughBastion).Start(s)}
		app := privateMachine("app", servers.app)
		app.labels = object{"port": servers.app.Port, "key": `'$(:>marker)'"{{ 1 / 0 }}`}
		bastion := `bastion: {host: gate, key_file: "{{ tf.labels.key }}", user: "{{ lookup('env', 'UNSET') }}"}`
		s.writeMachines(bastion+"\n"+acceptNewKeys,
			publicMachine("gate", servers.bastion), app)
		s.reachesApp(servers) // with the default key and user
		if _, err := os.Stat(s.path("marker")); err == nil {
			s.Error("a label ran as a command")
		}
	})
}
