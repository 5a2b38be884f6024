package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

// bothRoutes runs a test with the host app alone, and behind the bastion gate. It gets a function that writes the
// project, with more lines for the config.
func bothRoutes(t *testing.T, test func(s *sandbox, key string, write func(app *testenv.SSHD, config string))) {
	t.Parallel()
	t.Run("direct", func(t *testing.T) {
		s := newSandbox(t)
		test(s, s.installSSH(), func(app *testenv.SSHD, config string) {
			s.writeMachines(config, publicMachine("app", app))
		})
	})
	t.Run("through the bastion", func(t *testing.T) {
		s := newSandbox(t)
		key := s.installSSH()
		gate := testenv.NewSSHD(t, key).Start(t)
		test(s, key, func(app *testenv.SSHD, config string) { s.writeSite(site{gate, app}, "bastion: gate\n"+config) })
	})
}

// cloudInitRuns replaces a server's cloud-init with a script, in one step.
func (s *sandbox) cloudInitRuns(server *testenv.SSHD, script string) {
	s.write(server.Dir+"/next", "#!/bin/sh\n"+script+"\n")
	s.must(os.Rename(server.Dir+"/next", server.Dir+"/bin/cloud-init"))
}

const pinned = "host_keys: pin\n"

func TestWaitReportsHowCloudInitEnded(t *testing.T) {
	s := newSandbox(t)
	app := testenv.NewSSHD(t, s.installSSH()).Start(t)
	s.writeMachines(pinned, publicMachine("app", app), s.silentMachine("mute"))
	s.cloudInitRuns(app, `printf 'status: error\nerrors:\n\t- no \033[2Jdisk\n'; exit 1`)
	output := s.exits(2, "tf-inventory", "--wait=1h")
	s.contains(output, "cloud-init failed: no ", "cloud-init-output.log")
	s.lacks(output, "\x1b")

	s.cloudInitRuns(app, `printf 'status: done\nrecoverable_errors:\nWARNING:\n\t- an \033[2Jold key\n'; exit 2`)
	output = s.exits(0, "tf-inventory", "--wait", "--limit", "app")
	s.contains(output, "warning: app: cloud-init ended with a recoverable error: an ")
	s.lacks(output, "\x1b")
	s.writeMachines(pinned+"allow: [cloud_init_warning]\n", publicMachine("app", app))
	s.run("tf-inventory", "--wait")
}

func TestWaitForHostsWithNoShellOrNoCloudInit(t *testing.T) {
	s := newSandbox(t)
	key := s.installSSH()
	start := func(options ...string) *testenv.SSHD { return testenv.NewSSHD(t, key, options...).Start(t) }
	s.writeMachines("bastion: gate\n"+pinned, publicMachine("gate", start("MaxSessions=0")),
		privateMachine("bare", start("SetEnv=PATH=/nowhere HOME=/nowhere")),
		privateMachine("sftp", start("ForceCommand=internal-sftp")), privateMachine("none", start("MaxSessions=0")),
		privateMachine("root", start(`ForceCommand=echo 'Please login as the user "ubuntu"'; exit 142`)))
	s.contains(s.run("tf-inventory", "--wait=1m", "--limit", "!root"), "ready: 4 hosts")
	wait := s.start("tf-inventory", "--wait", "--limit", "root")
	wait.await(`root (Please login as the user "ubuntu")`)
	wait.interrupt()
}

func TestWaitStopsAtThePortWhereOnlyAnsibleCanLogIn(t *testing.T) {
	const vault = "!vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  3030\n"
	s := newSandbox(t)
	s.installSSH()
	app := testenv.NewSSHD(t, "", "PasswordAuthentication=yes").Start(t)
	s.writeMachines(pinned, publicMachine("app", app))
	for variable, reason := range map[string]string{
		"ansible_password: " + vault:    "it has a password",
		"ansible_private_key: " + vault: "in a vault or a template",
		"ansible_connection: winrm":     "WinRM",
	} {
		s.write("host_vars/app.yml", variable)
		s.contains(oneLine(s.exits(0, "tf-inventory", "--wait=1m")), "the wait stops at the port", reason)
	}
}

func TestWaitDoesNotLearnAKeyThatSSHWouldAskAbout(t *testing.T) {
	s := newSandbox(t)
	app := testenv.NewSSHD(t, s.installSSH()).Start(t)
	s.writeMachines("", publicMachine("app", app))
	s.contains(s.exits(0, "tf-inventory", "--wait"), "ready app", "app: the host key is not known")
	s.cloudInitRuns(app, "echo status: error")
	s.contains(s.exits(2, "tf-inventory", "--wait"), "cloud-init failed")
	if _, err := os.Stat(s.home + "/.ssh/known_hosts"); err == nil {
		t.Error("it has learnt a key")
	}
}

func TestWaitReadsKnownHostsAsSSHDoes(t *testing.T) {
	s := newSandbox(t)
	s.install("ssh-keygen")
	key, authority, stranger := s.installSSH(), s.newKey("authority"), s.newKey("stranger")
	app := testenv.NewSSHD(t, key, "HostCertificate="+s.path("host-cert.pub"))
	s.write("host.pub", app.HostKey)
	s.exits(0, "ssh-keygen", "-s", "authority", "-h", "-I", "app", "host.pub")
	app.Start(t)
	address := fmt.Sprintf("[%s]:%d ", app.Address, app.Port)
	for _, c := range []struct{ policy, knownHosts, problem string }{
		{"strict", "@cert-authority * " + authority, ""},
		{"strict", "@cert-authority * " + stranger, "is not known"},
		{"pin", "@cert-authority * " + stranger, ""},
		{"pin", "@revoked * " + app.HostKey, "is revoked"},
		{"pin", "@revoked " + address + app.HostKey, "is revoked"},
		{"pin", address + stranger, "has changed"},
		{"pin", "not a line of known_hosts\n" + address + app.HostKey, ""},
	} {
		s.writeMachines("host_keys: "+c.policy+"\n", publicMachine("app", app))
		for _, until := range []string{"port", "ready"} {
			s.write(s.home+"/.ssh/known_hosts", c.knownHosts)
			result := s.try("tf-inventory", "--wait=1m", "--until", until)
			if (result.Exit == 0) != (c.problem == "") || !strings.Contains(result.Stdout, c.problem) {
				t.Errorf("%v, until %s: exit %d\n%s%s", c, until, result.Exit, result.Stdout, result.Stderr)
			}
		}
	}
}

func TestKeysThatAreInNoFile(t *testing.T) {
	s := newSandbox(t)
	s.installSSH()
	gate := testenv.NewSSHD(t, s.newKey("gate")).Start(t)
	app := testenv.NewSSHD(t, s.newKey("app"), onlyThroughBastion).Start(t)
	s.writeSite(site{gate, app}, "bastion: gate\n"+pinned)
	for _, name := range []string{"gate", "app"} {
		s.write("host_vars/"+name+".json", s.json(object{"ansible_private_key": s.read(name)}))
		s.must(os.Remove(s.path(name)))
	}
	s.contains(s.run("tf-inventory", "--wait=1m"), "ready: 2 hosts")
	equal(s, "HOME", s.run("tf-inventory", "--ssh", "app", "--", "echo $HOME"), app.Home+"\n")

	s.write("host_vars/app.json", `{"ansible_private_key": "Hunter2"}`)
	output := s.exits(1, "tf-inventory", "--wait")
	s.contains(oneLine(output), "host_vars/app.json", "is not a private key")
	s.lacks(output, "Hunter2")
}

func TestWaitAndSSHTakeAnsiblesFlags(t *testing.T) {
	s := newSandbox(t)
	s.installSSH()
	key := s.newKey("deploy")
	servers := site{testenv.NewSSHD(t, key).Start(t), testenv.NewSSHD(t, key, onlyThroughBastion).Start(t)}
	s.writeSite(servers, "bastion: gate\n"+pinned)
	s.write("ansible.cfg", "[defaults]\nremote_user = nobody_at_all\n")
	user, keyFile := "--user="+s.login(), "--private-key=deploy"
	s.contains(s.run("tf-inventory", "--wait=1m", user, keyFile), "ready: 2 hosts")
	equal(s, "HOME", s.run("tf-inventory", "--ssh", "app", user, keyFile, "--", "echo $HOME"), servers.app.Home+"\n")
}

func TestWaitAndSSHReuseNoConnectionToTheAddress(t *testing.T) {
	s := newSandbox(t)
	key := s.installSSH()
	other := testenv.NewSSHD(t, key).Start(t)
	sockets, err := os.MkdirTemp("", "cp")
	s.must(err)
	t.Cleanup(func() { _ = os.RemoveAll(sockets) })
	// This connection stands for one to another network's machine at the same address.
	master := s.start("ssh", "-NM", "-S", sockets+"/s", "-o", "StrictHostKeyChecking=no", "-p", fmt.Sprint(other.Port),
		other.Address)
	master.until("it has logged in", func() bool { return s.try("ssh", "-S", sockets+"/s", "-Ocheck", "x").Exit == 0 })
	s.cloudInitRuns(other, "echo status: error")
	s.write("ansible.cfg", "[ssh_connection]\nssh_args = -o ControlMaster=auto -o ControlPath="+sockets+"/s\n")

	servers := site{testenv.NewSSHD(t, key).Start(t), testenv.NewSSHD(t, key, onlyThroughBastion).Start(t)}
	ownRoute := fmt.Sprintf("vars:\n  ansible_ssh_common_args: -o ProxyJump=%s:%d\n",
		servers.bastion.Address, servers.bastion.Port)
	s.write(s.home+"/.ssh/config", s.read(s.home+"/.ssh/config")+"StrictHostKeyChecking accept-new\n")
	leftover := "vars:\n  ansible_ssh_common_args: -o ProxyCommand=false\n"
	const bastion = "bastion: gate\n"
	for _, config := range []string{bastion, bastion + pinned + leftover, ownRoute, pinned + ownRoute} {
		s.writeSite(servers, config)
		s.contains(s.exits(0, "tf-inventory", "--wait=1m"), "ready: 2 hosts")
		s.contains(s.exits(0, "tf-inventory", "--ssh", "app", "--", "echo $HOME"), servers.app.Home)
	}
}

func TestWaitAndSSHReadVaults(t *testing.T) {
	s := newSandbox(t)
	s.installSSH()
	s.installAnsible()
	gate := testenv.NewSSHD(t, s.newKey("gate.key")).Start(t)
	app := testenv.NewSSHD(t, s.newKey("app.key"), onlyThroughBastion).Start(t)
	s.writeSite(site{gate, app}, "bastion: gate\n"+pinned)
	s.write("password.txt", "Hunter2\n")
	s.must(os.Chmod(s.path("password.txt"), 0o600))
	s.write("store-client.sh", "#!/bin/sh\necho ran >>runs\n[ \"$2\" = prod ] && echo Hunter2\n")
	s.write("host_vars/gate/vault.yml", "vault_key: gate.key\n")
	s.write("host_vars/gate/vars.yml", "ansible_private_key_file: '{{ vault_key }}'\n")
	s.exits(0, "ansible-vault", "encrypt", "--vault-id=prod@password.txt", "host_vars/gate/vault.yml")
	s.write("host_vars/app.yml", s.try("ansible-vault", "encrypt_string", "--vault-password-file=password.txt",
		"app.key", "-n", "ansible_private_key_file").Stdout)

	for _, setting := range []string{"password_file = password.txt", "identity_list = prod@store-client.sh"} {
		s.write("ansible.cfg", "[defaults]\nvault_"+setting+"\n")
		s.contains(s.run("tf-inventory", "--wait=1m"), "ready: 2 hosts")
		equal(s, "HOME", s.run("tf-inventory", "--ssh", "app", "--", "echo $HOME"), app.Home+"\n")
		for _, mode := range []string{"--list", "--explain=app", "--export=ssh-config"} {
			result := s.try("tf-inventory", mode)
			s.contains(result.Stdout, app.Address)
			s.lacks(result.Stdout+result.Stderr, "gate.key", "app.key")
		}
	}
	equal(s, "the runs of the script", s.read("runs"), "ran\nran\n")

	s.write("password.txt", "wrong\n")
	s = s.with("ANSIBLE_VAULT_IDENTITY_LIST=password.txt")
	s.contains(oneLine(s.exits(255, "tf-inventory", "--ssh", "app", "--", "true")), "ANSIBLE_VAULT_PASSWORD_FILE")
	s.exits(0, "tf-inventory", "--ssh", "gate", "--private-key=gate.key", "--", "true")
}

func TestWaitNamesAKeyFileThatSSHCannotUse(t *testing.T) {
	s := newSandbox(t)
	s.installSSH()
	s.writeMachines(pinned, publicMachine("app", testenv.NewSSHD(t, s.newKey("deploy")).Start(t)))
	s.must(os.Chmod(s.path("deploy"), 0o644))
	for file, reason := range map[string]string{"deploy": "bad permissions", "gone": "No such file"} {
		wait := s.start("tf-inventory", "--wait", "--private-key", file)
		wait.await(reason)
		wait.interrupt()
	}
}

func TestWaitAndSSHFillInTemplatesOfTheConfigAndHome(t *testing.T) {
	s := newSandbox(t)
	s.installSSH()
	key := s.newKey(s.home + "/deploy")
	servers := site{testenv.NewSSHD(t, key).Start(t), testenv.NewSSHD(t, key, onlyThroughBastion).Start(t)}
	s.writeSite(servers, "bastion: gate\n"+pinned)
	s.write("ansible.cfg", "[defaults]\nremote_user = {{ who }}\n")
	s.write("group_vars/all.yml", "ansible_private_key_file: ~/deploy\nwho: "+s.login())
	s.contains(s.run("tf-inventory", "--wait=20s"), "ready: 2 hosts")
	equal(s, "HOME", s.run("tf-inventory", "--ssh", "app", "--", "echo $HOME"), servers.app.Home+"\n")
}
