//go:build servers

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const configInDirectory = "#!/usr/bin/env tf-inventory\nplugin: tf-inventory\nproject_path: ..\n"

// listingSSH connects nowhere. It files its arguments, one a line, under the command's name.
const listingSSH = `#!/bin/sh
for last; do :; done
printf '%s\n' "$@" >"$HOME/$last"
`

// scatterOutOfSight writes a project that has ssh arguments where only Ansible sees them all. Each host has a role, a
// vault and a group of its own. It returns the hosts and Ansible's flags.
func (s *sandbox) scatterOutOfSight(r *rand.Rand) (hosts, flags []string) {
	n := 0
	value := func() string {
		n++
		return pick(r, fmt.Sprint("-o SendEnv=A", n), fmt.Sprintf(`-o 'ProxyCommand=own%d "%%h"'`, n))
	}
	some := func(names ...string) object {
		vars := object{"other": 1}
		if r.IntN(2) == 0 {
			vars["ansible_ssh_"+pick(r, names...)] = value()
		}
		return vars
	}
	const sshArgs, common, extra = "args", "common_args", "extra_args"
	var resources, plays []object
	groups, vaults := object{}, []string{"inventory/group_vars/all.yml"}
	s.write(vaults[0], s.json(some(sshArgs, common, extra)))
	for i := range 6 {
		host, group := fmt.Sprint("h", i), fmt.Sprint("g", i)
		hosts = append(hosts, host)
		resources = append(resources, machine{name: host, private: fmt.Sprint("127.8.0.", i+1)}.resource(i))
		groups[group] = object{"hosts": object{host: some(common, extra)}, "vars": some(sshArgs, common, extra)}
		vaults = append(vaults, "inventory/group_vars/"+group+".yml", "inventory/host_vars/"+host+".yml")
		s.write(vaults[2*i+1], s.json(some(sshArgs, common, extra)))
		s.write(vaults[2*i+2], s.json(some(common, extra)))
		s.write(filepath.Join("roles", host, "vars/main.yml"), s.json(some(common, extra)))
		s.write(filepath.Join("roles", host, "defaults/main.yml"), s.json(some(sshArgs, sshArgs, common, extra)))
		s.write(filepath.Join("roles", host, "tasks/main.yml"), "- raw: '{{ run }}-{{ inventory_hostname }}'")
		play := object{"hosts": host, "gather_facts": false, "roles": []string{host}, "vars": some(extra)}
		plays = append(plays, play)
	}
	s.writeState(nil, resources...)
	s.write("inventory/20-static.yml", s.json(groups))
	s.write("site.yml", s.json(plays))
	s.write("ansible.cfg", "[ssh_connection]\n"+pick(r, "", "ssh_args = -C -o SendEnv=CFG\n"))
	s.encrypt(vaults...)
	return hosts, []string{"--ssh-common-args=" + value(), "--ssh-extra-args=" + value(), "-u", "flag"}
}

func TestPinRemovesNoArgument(t *testing.T) {
	eachAnsible(t, func(outer *sandbox) {
		outer.write(outer.bin+"/ssh", listingSSH)
		outer.install("mkdir")
		for seed := range uint64(4) {
			s := outer.in(fmt.Sprint("seed", seed))
			hosts, flags := s.scatterOutOfSight(rand.New(rand.NewPCG(seed, 21)))
			for run, config := range map[string]string{"plain": "", "pinned": "host_keys: pin\n"} {
				s.write("inventory/10.terraform.yml", configInDirectory+config)
				s.exits(0, "ansible-playbook", append(flags, "-i", "inventory", "-e", "run="+run, "site.yml")...)
			}
			for _, host := range hosts {
				arguments := func(run string) []string {
					words := strings.Split(s.read(filepath.Join(s.home, run+"-"+host)), "\n")
					return slices.DeleteFunc(words, func(word string) bool {
						return word == "-o" || strings.Contains(word, "ControlPath=") || word == run+"-"+host
					})
				}
				pinned := arguments("pinned")
				s.contains(strings.Join(pinned, " "), "HostKeyAlias=tf-")
				ours := regexp.MustCompile(`^(HostKeyAlias|CheckHostIP|StrictHostKey|IgnoreUnknown|KnownHostsCommand)`)
				pinned = slices.DeleteFunc(pinned, ours.MatchString)
				equal(s, fmt.Sprintf("seed %d, %s", seed, host), pinned, arguments("plain"))
			}
		}
	})
}

func TestTheHopHasWhatOnlyAnsibleSees(t *testing.T) {
	eachWayIn(t, func(s *sandbox) {
		servers := s.twoHops("key")
		gate := publicMachine("gate", servers.bastion)
		s.writeState(nil, gate.resource(0), privateMachine("app", servers.app).resource(1))
		s.write("inventory/10.terraform.yml", configInDirectory+
			"bastion: gate\nhost_keys: pin\nhosts: {app: {ansible_port: "+fmt.Sprint(servers.app.Port)+"}}\n")
		s.write("inventory/20-static.ini", fmt.Sprintf("[all:vars]\nansible_port=%d\n", gate.port))
		s.write(s.home+"/.ssh/config", s.read(s.home+"/.ssh/config")+"User nobody\n")
		flags := []string{"-u", s.login(), "--private-key", "key"}
		output := s.exits(0, "ansible", append(flags, "-i", "inventory/10.terraform.yml",
			"-i", "inventory/20-static.ini", "app", "-m", "raw", "-a", "echo $HOME")...)
		s.contains(output, servers.app.Home)
		s.run("tf-inventory", append(flags, "inventory/10.terraform.yml", "--ssh", "app", "--", "true")...)
	})
}

func TestARoleKeepsItsSSHArgs(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		s.write(s.bin+"/ssh", listingSSH)
		s.writeMachines("host_keys: pin\n", machine{name: "app", private: "127.8.0.1"})
		// The project's role hides this one, and no play uses the other.
		s.write(s.home+"/.ansible/roles/base/defaults/main.yml", "ansible_ssh_args: -o SendEnv=hidden")
		s.write(s.home+"/.ansible/roles/idle/defaults/main.yml", "ansible_ssh_args: -o SendEnv={{ idle }")
		s.write(s.home+"/.ansible/roles/idle/vars/main.yml", "ansible_ssh_common_args: -o SendEnv=idle")
		s.write("roles/front/meta/main.yml", "dependencies:\n  - role: galaxy.web\n")
		roles := map[string]string{
			"base": "roles/base", "galaxy.web": s.home + "/.ansible/roles/galaxy.web",
			"acme.shop.db": s.home + "/.ansible/collections/ansible_collections/acme/shop/roles/db",
		}
		s.write("site.yml", `
- {hosts: app, gather_facts: false, roles: [base, front], tasks: [{raw: not idle}]}
- {hosts: app, gather_facts: false, collections: [acme.shop], tasks: [{include_role: name=db}]}`)
		for _, dir := range []string{"defaults", "vars"} {
			for name, role := range roles {
				s.write(role+"/tasks/main.yml", "- raw: "+name)
				s.write(role+"/"+dir+"/main.yml", "ansible_ssh_args: -o SendEnv="+dir+"-"+name)
			}
			s.exits(0, "ansible-playbook", "-i", configName, "site.yml")
			for name := range roles {
				arguments := s.read(s.home + "/" + name)
				s.contains(arguments, "SendEnv="+dir+"-"+name, "HostKeyAlias=tf-")
				equal(s, "the roles' arguments", strings.Count(arguments, "SendEnv="), 1)
			}
		}
	})
}

func TestArgumentsFromTheStateStayText(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		servers := s.twoHops("key")
		gate := publicMachine("gate", servers.bastion)
		gate.labels = object{"port": gate.port, "note": "$(:>marker)`:>marker`;:>marker;%h{{1/0}}*"}
		s.writeMachines("bastion: {host: gate, key_file: key}\nhost_keys: pin\n",
			gate, privateMachine("app", servers.app))
		s.write("host_vars/gate.yml",
			"ansible_ssh_common_args: -o SetEnv={{ of_the_play | d('A') }}={{ tf.labels.note }}\n")
		s.reachesApp(servers)
		if _, err := os.Stat(s.path("marker")); err == nil {
			s.Error("a label ran as a command")
		}
	})
}

func TestALeftoverRouteLeadsNowhere(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		servers := s.twoHops("key")
		s.writeSite(servers, "bastion: gate\nhost_keys: pin\nhosts: {gate: {ansible_private_key_file: key}}\n")
		s.write("group_vars/all.yml", "ansible_ssh_common_args: -o ProxyCommand=false\n")
		s.contains(s.run("tf-inventory", "--check"), "group_vars/all.yml:1 has a route of its own")
		s.run("ansible", "-i", configName, "all", "-m", "raw", "-a", "true")
		s.run("tf-inventory", "--ssh", "app", "--", "true")
		s.hangUp()
		s.write("group_vars/all.yml", "ansible_ssh_common_args: -o SendEnv={{ tf.name }} -o ProxyCommand=false\n")
		s.encrypt("group_vars/all.yml")
		s.reachesApp(servers)
	})
}

// encrypt puts files into a vault that Ansible can open.
func (s *sandbox) encrypt(files ...string) {
	s.write("password", "x")
	s.setenv("ANSIBLE_VAULT_PASSWORD_FILE=" + s.path("password"))
	s.exits(0, "ansible-vault", append([]string{"encrypt"}, files...)...)
}

func TestAPlayAndExtraVarsKeepTheirSSHArgs(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		s.write(s.bin+"/ssh", listingSSH)
		s.writeMachines("bastion: gate\nhost_keys: pin\n",
			machine{name: "gate", public: "127.8.0.1"}, machine{name: "app", private: "127.8.0.2"})
		s.write("ssh.yml", "ansible_ssh_args: -o SendEnv=OWN")
		s.write("plain.yml", "- {hosts: app, gather_facts: false, tasks: [raw: recorded]}")
		s.write("plays/app.yml",
			"- {hosts: app, gather_facts: false, vars_files: [../ssh.yml], tasks: [raw: recorded]}")
		s.write("site.yml", "- import_playbook: plays/app.yml")
		for _, args := range [][]string{
			{"site.yml"}, {"plain.yml", "-e", "@ssh.yml"}, {"plain.yml", "-e", "ansible_ssh_args='-o SendEnv=OWN'"},
		} {
			s.exits(0, "ansible-playbook", append(args, "-i", configName)...)
			s.contains(s.read(s.home+"/recorded"), "SendEnv=OWN", "HostKeyAlias=tf-", "127.8.0.1")
		}
		s.write("ssh.yml", "ansible_ssh_args: -o UserKnownHostsFile=/dev/null")
		s.contains(oneLine(s.exits(2, "ansible-playbook", "-i", configName, "site.yml")), "is set where it undoes")
	})
}

func TestPinKeepsStrictCheckingWhereverItIsSet(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		servers := s.twoHops("key")
		const strict = "-o StrictHostKeyChecking=yes"
		task := []string{"-i", configName, "app", "-m", "raw", "-a", "true"}
		s.writeSite(servers, "bastion: {host: gate, key_file: key, ssh_args: "+strict+"}\nhost_keys: pin\n")
		s.exits(4, "ansible", task...)

		s.writeSite(servers, "bastion: {host: gate, key_file: key}\nhost_keys: pin\n"+acceptNewKeys)
		s.write("host_vars/app.yml", "ansible_ssh_common_args: "+strict)
		s.encrypt("host_vars/app.yml")
		s.contains(oneLine(s.exits(4, "ansible", task...)), "asks for strict checking")
		app := servers.app
		s.write(s.home+"/.ssh/known_hosts", fmt.Sprintf("[%s]:%d %s", app.Address, app.Port, app.HostKey))
		s.reachesApp(servers)
	})
}

func TestPinReadsAKnownHostsFileThatOnlyAnsibleSees(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		servers := s.twoHops("key")
		s.writeSite(servers, "bastion: {host: gate, key_file: key}\nhost_keys: pin\n")
		const file = "ops@site=prod/known hosts"
		s.write("host_vars/app.yml", `ansible_ssh_common_args: -o 'UserKnownHostsFile="`+s.path(file)+`"' -4`)
		s.encrypt("host_vars/app.yml")
		app := servers.app
		s.write(file, fmt.Sprintf("[%s]:%d %s", app.Address, app.Port, servers.bastion.HostKey))
		s.contains(oneLine(s.exits(4, "ansible", "-i", configName, "app", "-m", "raw", "-a", "true")),
			"Host key verification failed")
		s.write(file, fmt.Sprintf("[%s]:%d %s", app.Address, app.Port, app.HostKey))
		s.reachesApp(servers)
	})
}

func TestTheHopLeavesAVaultToAnsible(t *testing.T) {
	for name, file := range map[string]string{"a file": "host_vars/gate/vault.yml", "a value": "host_vars/gate.yml"} {
		t.Run(name, func(t *testing.T) {
			eachAnsible(t, func(s *sandbox) {
				servers := s.twoHops("gate.key")
				s.writeSite(servers, "bastion: gate\nhost_keys: pin\n")
				s.write("password", "x")
				s.setenv("ANSIBLE_VAULT_PASSWORD_FILE=" + s.path("password"))
				if name == "a file" {
					s.write(file, "ansible_private_key_file: gate.key\n")
					s.exits(0, "ansible-vault", "encrypt", file)
				} else {
					s.write(
						file,
						s.try("ansible-vault", "encrypt_string", "gate.key", "-n", "ansible_private_key_file").Stdout,
					)
				}
				s.reachesApp(servers)
				s.contains(s.exits(0, "tf-inventory", "--explain=gate"), file)
				// Most encrypted files hold nothing about ssh, so they draw no advice.
				equal(s, "advice", strings.Contains(s.exits(0, "tf-inventory", "--check"), file), name == "a value")
				s.remove("password")
				s.contains(s.exits(2, "tf-inventory", "--wait=8s", "--limit", "app"), file, "Permission denied")
				s.contains(s.exits(255, "tf-inventory", "--ssh", "app", "--", "true"), file)
			})
		})
	}
}

func TestAwkwardKeyPaths(t *testing.T) {
	keys := map[string]string{"with a percent sign": awkwardKey, "without": `my keys/it's "a" $KEY \ ключ/id`}
	for name, key := range keys {
		t.Run(name, func(t *testing.T) {
			eachAnsible(t, func(s *sandbox) {
				servers := s.twoHops(key)
				s.writeSite(servers, "bastion: {host: gate, key_file: "+s.json(key)+"}\n"+acceptNewKeys)
				s.reachesApp(servers)
				// Files go by sftp, which hands the option on to ssh.
				s.run("ansible", "-i", configName, "app", "-m", "copy", "-a", "content=hello dest=$HOME/copied")
				equal(s, "the copy", s.read(servers.app.Home+"/copied"), "hello")
				s.contains(s.run("tf-inventory", "--wait=2m", "--limit", "app"), "ready: 1 host")

				s.run("tf-inventory", "--export", "ssh-config", "--output", "ssh_config")
				s.write("ssh_config", s.read("ssh_config")+"\nHost *\n"+s.read(s.home+"/.ssh/config"))
				equal(s, "ssh -F", s.run("ssh", "-F", "ssh_config", "app", "echo $HOME"), servers.app.Home+"\n")
			})
		})
	}
}
