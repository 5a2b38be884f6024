package e2e

import (
	"fmt"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

// lax is how people turn the check of host keys off. Each way must lose to host_keys.
const lax = "[defaults]\nhost_key_checking = false\n[ssh_connection]\nssh_args = -o StrictHostKeyChecking=no\n"

// everyWayGives has Ansible, --ssh, --wait and the ssh config each try the host app.
func (s *sandbox) everyWayGives(isReached bool, when string) {
	s.Helper()
	s.hangUp() // An open connection has had its check.
	s.run("tf-inventory", "--export", "ssh-config", "--output", "ssh_config")
	s.write("ssh_config", s.read("ssh_config")+"\nHost *\n"+s.read(s.home+"/.ssh/config"))
	for _, command := range [][]string{
		{"tf-inventory", "--wait=1h", "--limit", "app", "--until=port"},
		{"tf-inventory", "--wait=1h", "--limit", "app"},
		{"ansible", "-i", configName, "app", "-m", "raw", "-a", "true"},
		{"tf-inventory", "--ssh", "app", "--", "true"},
		{"ssh", "-F", "ssh_config", "app", "true"},
	} {
		if result := s.try(command[0], command[1:]...); (result.Exit == 0) != isReached {
			s.Fatalf("%s: %q: exit %d\n%s%s", when, command, result.Exit, result.Stdout, result.Stderr)
		}
	}
}

func TestAPinnedKeyFollowsTheMachine(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		key := s.installSSH()
		first, second := testenv.NewSSHD(s, key).Start(s), testenv.NewSSHD(s, key).Start(s)
		stranger := testenv.NewSSHD(s, key).Start(s)
		s.write("ansible.cfg", lax)
		write := func(policy string, gate, app *testenv.SSHD, appID string) {
			machine := privateMachine("app", app)
			machine.id = appID
			s.writeMachines("bastion: gate\nhost_keys: "+policy+"\n", publicMachine("gate", gate), machine)
		}
		write("strict", first, second, "old")
		s.everyWayGives(false, "strict, with no known key")
		write("pin", first, second, "old")
		s.everyWayGives(true, "first contact")
		write("strict", first, second, "old")
		s.everyWayGives(true, "strict, with learnt keys")
		write("pin", first, stranger, "old")
		s.everyWayGives(false, "a stranger at the host's address")
		write("pin", stranger, second, "old")
		s.everyWayGives(false, "a stranger at the bastion's address")
		write("pin", first, stranger, "new")
		s.everyWayGives(true, "a recreated machine")
	})
}

func TestAKeyInTheStateHoldsAtFirstContact(t *testing.T) {
	s := newSandbox(t)
	s.installAnsible()
	key := s.installSSH()
	ours, stranger := testenv.NewSSHD(s, key).Start(s), testenv.NewSSHD(s, key).Start(s)
	write := func(server *testenv.SSHD, config string) {
		app := publicMachine("app", server)
		app.userData = "#cloud-config\nssh_keys:\n  ed25519_private: Hunter2\n  ed25519_public: " + ours.HostKey
		s.writeMachines(config, app)
	}
	write(stranger, "host_keys: pin\n")
	s.everyWayGives(false, "a stranger")
	write(ours, "host_keys: pin\n")
	s.everyWayGives(true, "the machine")
	s.lacks(s.run("tf-inventory", "--list"), "Hunter2")

	write(ours, "")
	s.run("tf-inventory", "--export", "known-hosts", "--output", "exported")
	s.run("ssh", "-o", "UserKnownHostsFile=exported", "-p", fmt.Sprint(ours.Port), ours.Address, "true")
}

func TestArgumentsInHostVarsKeepTheRoute(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		servers := s.twoHops("key")
		s.writeSite(servers, "bastion: {host: gate, key_file: key}\nhost_keys: pin\n")
		s.write("host_vars/app.yml", "ansible_ssh_common_args: -o ServerAliveInterval=9\n")
		s.reachesApp(servers)
		s.write("host_vars/app.yml", "ansible_ssh_common_args: -C\nansible_ssh_args: -C\n")
		s.contains(s.exits(0, "tf-inventory", "--list"), "host_vars/app.yml:2", "leaves no place for the bastion")
	})
}

func TestWaitFollowsARouteOfTheUsersOwn(t *testing.T) {
	s := newSandbox(t)
	key := s.installSSH()
	gate := testenv.NewSSHD(t, key).Start(t)
	app, closed := testenv.NewSSHD(t, key).Start(t), testenv.NewSSHD(t, key)
	s.writeMachines("", privateMachine("app", app), privateMachine("closed", closed))
	hop := fmt.Sprintf("ssh -o StrictHostKeyChecking=accept-new -W %%h:%%p -p %d %s", gate.Port, gate.Address)
	for command, reason := range map[string]string{hop: "behind the bastion", "/bin/sh -c '" + hop + "'": "ssh: "} {
		args := `-o StrictHostKeyChecking=accept-new -o ProxyCommand="` + command + `"`
		s.write("group_vars/all.yml", s.json(object{"ansible_ssh_common_args": args}))
		s.contains(s.run("tf-inventory", "--wait=2m", "--limit", "app"), "ready app")
		s.contains(s.exits(2, "tf-inventory", "--wait=4s", "--limit", "closed"), reason)
	}
}

func TestPinCountsTheKeyOfTheAddress(t *testing.T) {
	s := newSandbox(t)
	s.installAnsible()
	key := s.installSSH()
	ours, stranger := testenv.NewSSHD(s, key).Start(s), testenv.NewSSHD(s, key).Start(s)
	knownHosts := s.home + "/.ssh/known_hosts"
	line := func(server *testenv.SSHD) string {
		return fmt.Sprintf("[%s]:%d %s", server.Address, server.Port, ours.HostKey)
	}
	s.write(knownHosts, line(stranger))
	s.exits(0, "ssh-keygen", "-H", "-f", knownHosts)
	s.writeMachines("host_keys: pin\n", publicMachine("app", stranger))
	s.everyWayGives(false, "a stranger at a known address")

	const strictArgs = "host_keys: pin\nvars: {ansible_ssh_common_args: -o StrictHostKeyChecking=yes}\n"
	s.writeMachines(strictArgs, publicMachine("app", ours))
	s.everyWayGives(false, "an unknown address, for a user who accepts no new key")
	s.write(knownHosts, line(ours))
	s.everyWayGives(true, "a known address, for that user")

	s.writeMachines("host_keys: pin\n", publicMachine("app", ours))
	s.write(s.home+"/.ssh/config", s.read(s.home+"/.ssh/config")+"StrictHostKeyChecking yes\n")
	s.write(knownHosts, "")
	s.contains(s.exits(255, "tf-inventory", "--ssh", "app", "--", "true"), "asks for strict checking")
	s.write(knownHosts, line(ours))
	s.everyWayGives(true, "the machine at its known address")
	s.run("tf-inventory", "--ssh", "app", "--", "true")
	s.writeMachines("host_keys: pin\n", publicMachine("app", stranger))
	s.everyWayGives(false, "a stranger at a new address, after that contact")
}
