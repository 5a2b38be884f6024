//go:build servers

package e2e

import (
	"fmt"
	"net"
	"os"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

// reconnecting fails unless tasks share a connection until it is reset. Its last task has no host variables of app's.
const reconnecting = `- hosts: app
  gather_facts: false
  tasks:
    - {raw: echo $SSH_CLIENT, register: first}
    - {raw: echo $SSH_CLIENT, register: second}
    - meta: reset_connection
    - {raw: echo $SSH_CLIENT, register: third}
    - assert: {that: [first.stdout == second.stdout, second.stdout != third.stdout]}
- hosts: localhost
  gather_facts: false
  tasks: [{raw: "true", delegate_to: app}]
`

func TestAConnectionIsSharedUntilItIsReset(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		s.writeSite(s.twoHops("key"), "bastion: {host: gate, key_file: key}\nhost_keys: pin\n")
		s.write("site.yml", reconnecting)
		s.exits(0, "ansible-playbook", "-i", configName, "site.yml")
	})
}

func TestQuotesDoNotKeepAConnectionFromItsReset(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		s.writeSite(s.twoHops("key"), "bastion: {host: gate, key_file: key}\nhost_keys: pin\n")
		s.write("site.yml", reconnecting)
		s.write("roles/other/defaults/main.yml", `ansible_ssh_args: -o ProxyCommand="ssh -W %h:%p {{ jump }}"`)
		home := s.sockets + "/o'neil #1"
		s.must(os.Symlink(s.home, home))
		s.setenv("HOME="+home, "ANSIBLE_SSH_CONTROL_PATH_DIR=~/.ansible/cp")
		s.exits(0, "ansible-playbook", "-i", configName, "site.yml")
	})
}

func TestSharingStaysOff(t *testing.T) {
	s := newSandbox(t)
	s.installAnsible()
	servers := s.twoHops("key")
	s.writeSite(servers, "bastion: {host: gate, key_file: key}\nhost_keys: pin\n")
	s.with("ANSIBLE_SSH_ARGS=-o ControlMaster=no").reachesApp(servers)
	s.reachesApp(servers, "-e", `{"ansible_ssh_extra_args": "-o ControlPath=none"}`)
	equal(s, "sockets", s.openSockets(), nil)
}

func TestManyHostsShareOneLoginToTheBastion(t *testing.T) {
	s := newSandbox(t)
	s.installAnsible()
	key := s.installSSH()
	gate := testenv.NewSSHD(s, key, "MaxStartups=3").Start(s)
	app := testenv.NewSSHD(s, key, onlyThroughBastion, "MaxStartups=20").Start(s)
	machines := []machine{publicMachine("gate", gate)}
	for i := range 12 {
		machines = append(machines, privateMachine(fmt.Sprint("app", i), app))
	}
	s.writeMachines("bastion: gate\nallow: [shared_address]\n"+acceptNewKeys, machines...)
	reachesAll := func() {
		s.Helper()
		s.run("ansible", "-i", configName, "app*", "-f", "12", "-T", "60", "-m", "raw", "-a", "true")
	}
	reachesAll()

	// A killed ssh leaves its socket behind, and the note of who logs in is still there too.
	sockets := s.openSockets()
	equal(s, "sockets", len(sockets), 13)
	s.hangUp()
	for _, path := range sockets {
		_ = os.Remove(path)
		listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
		s.must(err)
		listener.SetUnlinkOnClose(false)
		listener.Close()
	}
	reachesAll()
}

func TestAnExportServesAnotherUser(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		servers := s.twoHops("key")
		s.writeSite(servers, "bastion: gate\nhost_keys: pin\n")
		s.write("moved/README", "")
		for _, format := range []string{"ini", "yaml"} {
			s.run("tf-inventory", "--export", format, "--output", "moved/hosts."+format)
			s.run("tf-inventory", "--diff", "moved/hosts."+format, "--exact")
			s.lacks(s.read("moved/hosts."+format), s.home, s.sockets)
		}
		s.must(os.Remove(s.bin + "/tf-inventory"))
		// Ansible has not yet made its directory for sockets in this home.
		home := s.sockets + "/other"
		other := s.in("moved").with("HOME="+home, "ANSIBLE_SSH_CONTROL_PATH_DIR=")
		other.write(home+"/.ssh/config", s.read(s.home+"/.ssh/config"))
		other.sockets = home + "/.ansible/cp"
		defer other.hangUp()
		for _, file := range []string{"hosts.ini", "hosts.yaml"} {
			output := other.run("ansible", "-i", file, "app", "--private-key", s.path("key"),
				"-m", "raw", "-a", "echo $HOME")
			s.contains(output, servers.app.Home)
			equal(s, "sockets", len(other.openSockets()), 2)
			other.hangUp()
		}
	})
}

func TestALongHomeStillShares(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		s.writeSite(s.twoHops("key"), "bastion: {host: gate, key_file: key}\nhost_keys: pin\n")
		s.write("site.yml", reconnecting)
		// The sockets are not in the sandbox, so they must close by themselves.
		s.setenv("ANSIBLE_SSH_CONTROL_PATH_DIR=", "ANSIBLE_SSH_ARGS=-o ControlMaster=auto -o ControlPersist=20s")
		s.exits(0, "ansible-playbook", "-i", configName, "site.yml")
	})
}

// `synchronize` hands Ansible's ssh arguments to rsync, which has its own rules for quotes.
func TestRsyncReadsTheRoute(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		servers := s.twoHops("key")
		s.writeSite(servers, "bastion: {host: gate, key_file: key}\nhost_keys: pin\n")
		rsync := testenv.Tool(s, "rsync")
		command := []string{
			rsync, "--rsync-path", rsync, "--rsh", "ssh {{ ansible_ssh_args }} -S none -p {{ ansible_port }}",
			s.path("site.yml"), "{{ ansible_host }}:" + servers.app.Home + "/copied",
		}
		s.write("site.yml", s.json([]object{{"hosts": "app", "gather_facts": false, "tasks": []object{
			{"command": object{"argv": command}, "delegate_to": "localhost"},
		}}}))
		s.exits(0, "ansible-playbook", "-i", configName, "site.yml")
		equal(s, "the copy", s.read(servers.app.Home+"/copied"), s.read("site.yml"))
	})
}

func TestARouteOutOfSightGetsItsOwnConnection(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		key := s.installSSH()
		s.write("roles/base/tasks/main.yml", "- {raw: echo $HOME, register: home}\n- debug: var=home.stdout")
		s.write("site.yml", "- {hosts: all, gather_facts: false, roles: [base]}")
		for port, file := range []string{"group_vars/all.yml", "roles/base/defaults/main.yml"} {
			for _, name := range []string{"staging", "production"} {
				server := testenv.NewSSHD(s, key).Start(s)
				s.writeMachines("", machine{name: name, private: "127.0.0.1", port: port + 1})
				s.write(file, s.json(object{"ansible_ssh_common_args": ownRouteTo(name+fmt.Sprint(port), server)}))
				if port == 0 {
					s.encrypt(file)
				}
				s.contains(s.exits(0, "ansible-playbook", "-i", configName, "site.yml"), server.Home)
			}
			s.must(os.Remove(s.path(file)))
		}
	})
}
