package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
	"tf-inventory/internal/shellwords"
)

// recordingSSH connects nowhere. It has the real ssh work out its settings, and files them under the command's name,
// or as `hop`.
const recordingSSH = `#!/bin/sh
for last; do :; done
case $last in ours-* | ansible-*) ;; *) last=hop ;; esac
exec %s -G -F /dev/null "$@" >"$HOME/$last"
`

var comparedSettings = regexp.MustCompile(
	`(?m)^(hostname|user|port|identityfile|stricthostkeychecking|connecttimeout|` +
		`serveraliveinterval|serveralivecountmax|compression|hostkeyalias) .*$`,
)

// scatter gives some of the connection's variables, under any of their names. n makes each value unlike the others.
func scatter(r *rand.Rand, n *int) object {
	vars := object{}
	for range r.IntN(3) {
		*n++
		interval := fmt.Sprint("-o ServerAliveInterval=", *n)
		choices := []object{
			{pick(r, "ansible_user", "ansible_ssh_user"): pick[any](r, fmt.Sprint("u", *n), "{{ login }}", nil)},
			{"login": pick(r, fmt.Sprint("l", *n), "{{ inventory_hostname }}-{{ lookup('env', 'TERM') | upper }}")},
			{pick(r, "ansible_port", "ansible_ssh_port"): pick[any](r, 1000+*n, fmt.Sprint(1000+*n))},
			{pick(r, "ansible_private_key_file", "ansible_ssh_private_key_file"): fmt.Sprint("keys/k ", *n)},
			{pick(r, "ansible_host", "ansible_ssh_host"): fmt.Sprint("127.9.0.", *n%250)},
			{pick(r, "ansible_ssh_common_args", "ansible_ssh_extra_args"): interval + pick(r, "", " -p 7", " -l x")},
			{"ansible_ssh_args": pick(r, "", interval, "-o StrictHostKeyChecking=no -o Port=8")},
			{pick(r, "ansible_host_key_checking", "ansible_ssh_host_key_checking"): pick[any](r, true, false, "no")},
			{pick(r, "ansible_timeout", "ansible_ssh_timeout"): *n},
		}
		maps.Copy(vars, pick(r, choices...))
	}
	return vars
}

// scatterSettings writes a project with settings in every place that Ansible reads, and returns its hosts.
func (s *sandbox) scatterSettings(r *rand.Rand, extraConfig string) (hosts []string) {
	n := 0
	groupNames := []string{"a", "b", "c", "parent"}
	groups := object{"parent": object{"children": []string{"a"}, "vars": scatter(r, &n)}}
	own := object{}
	var resources []object
	for i := range 10 {
		host := fmt.Sprint("h", i)
		hosts = append(hosts, host)
		own[host] = scatter(r, &n)
		resources = append(resources, machine{name: host, private: fmt.Sprint("127.8.0.", i+1)}.resource(i))
	}
	resources = append(resources, machine{name: "gate", public: "127.8.1.1"}.resource(len(hosts)))
	for _, name := range groupNames[:3] {
		vars := scatter(r, &n)
		vars["ansible_group_priority"] = 1 + r.IntN(2)
		members := slices.DeleteFunc(slices.Clone(hosts), func(string) bool { return r.IntN(2) == 0 })
		groups[name] = object{"hosts": append(members, "gate"), "vars": vars}
	}
	all := scatter(r, &n)
	all["login"] = "everyone"
	s.writeState(nil, resources...)
	s.writeConfig(fmt.Sprintf("playbook_dir: plays\nvars: %s\ngroups: %s\nhosts: %s\n%s",
		s.json(all), s.json(groups), s.json(own), extraConfig))

	for _, dir := range []string{".", "plays"} {
		for folder, names := range map[string][]string{"group_vars": append(groupNames, "all"), "host_vars": hosts} {
			r := rand.New(rand.NewPCG(uint64(len(dir)+len(folder)), uint64(n)))
			for i, name := range names {
				m := n + 50*len(dir) + 20*len(folder) + 3*i
				for _, form := range pick(r, nil, []string{""}, []string{".yml"}, []string{"/1.json", "/2/x.yaml"}) {
					s.write(filepath.Join(dir, folder, name+form), s.json(scatter(r, &m)))
				}
			}
		}
	}
	s.write("ansible.cfg", "[defaults]\n"+pick(r, "", "remote_user = 'cfg'\n")+pick(r, "", "remote_port: 900\n")+
		pick(r, "", "private_key_file = cfg.key\n")+pick(r, "", "host_key_checking = False\n")+"[ssh_connection]\n"+
		pick(r, "", "ssh_common_args = -o ServerAliveCountMax=7\n  -o ServerAliveInterval=901\n")+
		pick(r, "", "ssh_args = \"-C -o ServerAliveCountMax=8\"\n"))
	s.setenv(pick(r, "A=", "ANSIBLE_REMOTE_USER=env"), pick(r, "A=", "ANSIBLE_SSH_EXTRA_ARGS=-o ServerAliveCountMax=9"))
	return hosts
}

func TestConnectionIsTheOneThatAnsibleMakes(t *testing.T) {
	eachAnsible(t, func(outer *sandbox) {
		outer.write(outer.bin+"/ssh", fmt.Sprintf(recordingSSH, shellwords.Quote(testenv.Tool(outer, "ssh"))))
		outer.install("xargs", "printf")
		outer.link("sh", "/bin/sh")
		for seed := range uint64(6) {
			s := outer.in(fmt.Sprint("seed", seed))
			config := []string{"", "bastion: gate\n", "bastion: gate\nhost_keys: pin\n"}[seed%3]
			hosts := s.scatterSettings(rand.New(rand.NewPCG(seed, 13)), config)
			s.write("plays/site.yml",
				"- {hosts: all, gather_facts: false, tasks: [{raw: 'ansible-{{ inventory_hostname }}'}]}")
			result := s.try("ansible-playbook", "-i", configName, "plays/site.yml")
			warnings := s.try("tf-inventory", "--list").Stderr
			for _, host := range hosts {
				// Where host_vars/ leaves no place for the route, --list warns and the task fails.
				if strings.Contains(warnings, "key of "+host) {
					s.contains(result.Stdout, "fatal: ["+host+"]")
					continue
				}
				s.exits(0, "tf-inventory", "--ssh", host, "--", "ours-"+host)
				what := fmt.Sprintf("seed %d, %s", seed, host)
				equal(s, what, s.recorded("ours-"+host), s.recorded("ansible-"+host))
				if config != "" {
					toGate := loginOnly(s.recorded("ansible-gate"))
					equal(s, what+", the hop", s.hopOf("ours-"+host), toGate)
					equal(s, what+", Ansible's hop", s.hopOf("ansible-"+host), toGate)
				}
			}
		}
	})
}

func (s *sandbox) recorded(name string) []string {
	return comparedSettings.FindAllString(s.read(filepath.Join(s.home, name)), -1)
}

// hopOf runs a recorded ProxyCommand as ssh would, and returns the settings of the ssh that it starts.
func (s *sandbox) hopOf(name string) []string {
	command := regexp.MustCompile(`(?m)^proxycommand (.*)`).FindStringSubmatch(s.read(filepath.Join(s.home, name)))[1]
	s.run("sh", "-c", "exec "+strings.NewReplacer("%%", "%", "%h", "127.0.0.1", "%p", "1").Replace(command))
	return loginOnly(s.recorded("hop"))
}

// loginOnly drops the settings in which the hop is meant to differ from Ansible's own connection to the bastion.
func loginOnly(settings []string) []string {
	differs := regexp.MustCompile(`^(compression|connecttimeout|serveraliveinterval (0|15)$)`)
	return slices.DeleteFunc(settings, differs.MatchString)
}
