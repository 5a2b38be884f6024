package e2e

import (
	"fmt"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

const ownControlPath = "[ssh_connection]\nssh_args = -o ControlMaster=auto -o ControlPersist=60 -o ControlPath=%s/%%C\n"

func TestAnotherNetworkGetsAnotherConnection(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		servers := s.twoHops("key")
		s.write("ansible.cfg", fmt.Sprintf(ownControlPath, s.sockets))
		const config = "bastion: {host: gate, key_file: key}\n" + acceptNewKeys
		s.writeSite(servers, config)
		s.reachesApp(servers)

		// Only the open connection could lead to the machine now.
		servers.bastion = testenv.NewSSHD(s, s.read("key.pub"), "AllowTcpForwarding=no").Start(s)
		s.writeSite(servers, config)
		s.exits(4, "ansible", "-i", configName, "app", "-m", "raw", "-a", "true")
		s.exits(255, "tf-inventory", "--ssh", "app", "--", "true")
	})
}

// ownRouteTo returns ssh arguments that lead any address to one server.
func ownRouteTo(alias string, server *testenv.SSHD) string {
	return fmt.Sprintf(`-o StrictHostKeyChecking=accept-new -o HostKeyAlias=%[1]s `+
		`-o ProxyCommand="ssh -o StrictHostKeyChecking=accept-new -W %[2]s:%[3]d -p %[3]d %[2]s"`,
		alias, server.Address, server.Port)
}

func TestTwoOwnRoutesToOneAddress(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		key := s.installSSH()
		s.write("ansible.cfg", fmt.Sprintf(ownControlPath, s.sockets))
		homes := map[string]string{}
		for _, name := range []string{"staging", "production"} {
			server := testenv.NewSSHD(s, key).Start(s)
			homes[name] = server.Home
			s.write("host_vars/"+name+".json", s.json(object{"ansible_ssh_common_args": ownRouteTo(name, server)}))
		}
		s.writeMachines("", machine{name: "staging", private: "127.0.0.1", port: 1},
			machine{name: "production", private: "127.0.0.1", port: 1})
		output := s.run("ansible", "-i", configName, "all", "-f", "1", "-m", "raw", "-a", "echo $HOME")
		s.contains(output, homes["staging"], homes["production"])
	})
}

func TestAHostIsNeverDialledWithoutItsBastion(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		key := s.installSSH()
		gate, app := testenv.NewSSHD(s, key), testenv.NewSSHD(s, key).Start(s)
		s.writeMachines("bastion: gate\nallow: [bastion_unreachable]\n"+acceptNewKeys,
			privateMachine("gate", gate), privateMachine("app", app))
		s.exits(4, "ansible", "-i", configName, "app", "-m", "raw", "-a", "true")
		s.run("tf-inventory", "--export", "ssh-config", "--output", "ssh_config")
		s.contains(s.exits(255, "ssh", "-F", "ssh_config", "app", "true"), "the bastion of this host cannot be used")

		s.writeSite(site{gate, app}, "bastion: gate\n"+acceptNewKeys)
		for _, undoing := range []string{
			"ansible_ssh_args=-oProxyCommand=none",
			"ansible_ssh_args=-oControlPath=%h-%p-%r ansible_ssh_common_args=-C",
		} {
			result := s.try("ansible", "-i", configName, "app", "-e", undoing, "-m", "raw", "-a", "true")
			s.contains(oneLine(result.Stdout+result.Stderr), "is set where it undoes the bastion")
			equal(s, "it fails", result.Exit != 0 && !strings.Contains(result.Stdout, "CHANGED"), true)
		}
	})
}

func TestAStoppedMachinesPlaysReachNoOther(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		server := testenv.NewSSHD(s, s.installSSH()).Start(s)
		stopped := privateMachine("old", server)
		stopped.status = "stopped"
		s.writeMachines(acceptNewKeys, privateMachine("new", server), stopped)

		output := s.exits(4, "ansible", "-i", configName, "all", "-f", "1", "-m", "raw", "-a", "true")
		s.contains(oneLine(output), "new | CHANGED", "old | UNREACHABLE", "old is stopped and new has its address")
		s.contains(s.exits(1, "tf-inventory", "--ssh", "old", "--", "true"), "another machine has its address")
		s.exits(0, "tf-inventory", "--export", "ssh-config", "--output", "ssh_config")
		s.contains(s.exits(255, "ssh", "-F", "ssh_config", "old", "true"), "another has its address")
	})
}
