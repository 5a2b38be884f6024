package e2e

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// listingSSH connects nowhere. It files its arguments, one a line, under the command's name.
const listingSSH = `#!/bin/sh
for last; do :; done
printf '%s\n' "$@" >"$HOME/$last"
`

// scatterOutOfSight writes a project that has ssh arguments where only Ansible sees them all. Each host has a role, a
// vault and a group of its own. It returns the hosts and Ansible's flags.
func (s *sandbox) scatterOutOfSight(r *rand.Rand, sshArgsInRoles bool) (hosts, flags []string) {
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
		inRole := some(common, extra)
		if sshArgsInRoles {
			inRole = object{"ansible_ssh_args": fmt.Sprint("-o SendEnv=ROLE", i)}
		}
		s.write(filepath.Join("roles", host, pick(r, "defaults", "vars"), "main.yml"), s.json(inRole))
		s.write(filepath.Join("roles", host, "tasks/main.yml"), "- raw: '{{ run }}-{{ inventory_hostname }}'")
		plays = append(plays, object{"hosts": host, "gather_facts": false, "roles": []string{host}, "vars": some(extra)})
	}
	s.writeState(nil, resources...)
	s.write("inventory/20-static.yml", s.json(groups))
	s.write("site.yml", s.json(plays))
	s.write("ansible.cfg", "[ssh_connection]\n"+pick(r, "", "ssh_args = -C -o SendEnv=CFG\n"))
	if sshArgsInRoles {
		// Options that come first could undo the pin, and then the task fails.
		s.write("inventory/20-static.yml", strings.ReplaceAll(s.read("inventory/20-static.yml"), "ProxyCommand", "LocalCommand"))
	}
	s.encrypt(vaults...)
	return hosts, []string{"--ssh-common-args=" + value(), "--ssh-extra-args=" + value(), "-u", "flag"}
}

func TestPinRemovesNoArgument(t *testing.T) {
	eachAnsible(t, func(outer *sandbox) {
		outer.write(outer.bin+"/ssh", listingSSH)
		outer.install("mkdir")
		for seed := range uint64(2) {
			s := outer.in(fmt.Sprint("seed", seed))
			hosts, flags := s.scatterOutOfSight(rand.New(rand.NewPCG(seed, 21)), seed == 1)
			for run, config := range map[string]string{"plain": "", "pinned": "host_keys: pin\n"} {
				s.write("inventory/10.terraform.yml", "#!/usr/bin/env tf-inventory\nplugin: tf-inventory\nproject_path: ..\n"+config)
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
				ours := []string{"HostKeyAlias", "CheckHostIP", "StrictHostKeyChecking", "IgnoreUnknown", "KnownHostsCommand"}
				pinned = slices.DeleteFunc(pinned, func(word string) bool { return slices.Contains(ours, strings.Split(word, "=")[0]) })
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
		s.write("inventory/10.terraform.yml", "#!/usr/bin/env tf-inventory\nplugin: tf-inventory\nproject_path: ..\n"+
			"bastion: gate\nhost_keys: pin\nhosts: {app: {ansible_port: "+fmt.Sprint(servers.app.Port)+"}}\n")
		s.write("inventory/20-static.ini", fmt.Sprintf("[all:vars]\nansible_port=%d\n", gate.port))
		s.write(s.home+"/.ssh/config", s.read(s.home+"/.ssh/config")+"User nobody\n")
		flags := []string{"-u", s.login(), "--private-key", "key"}
		output := s.exits(0, "ansible", append(flags, "-i", "inventory/10.terraform.yml", "-i", "inventory/20-static.ini",
			"app", "-m", "raw", "-a", "echo $HOME")...)
		s.contains(output, servers.app.Home)
		s.run("tf-inventory", append(flags, "inventory/10.terraform.yml", "--ssh", "app", "--", "true")...)
	})
}
