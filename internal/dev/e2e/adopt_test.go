package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"

	"tf-inventory/internal/dev/testenv"
)

func TestAdoptionExamples(t *testing.T) {
	for example, c := range map[string]struct{ dir, want string }{
		"kubespray": {"inventory",
			"node2 at 192.0.2.22 uses calico, etcd=no, first=master1, api=198.51.100.7, reflectors=0"},
		"patroni": {".", "pg-3 of shop is a replica, leader=192.0.2.11, etcd=192.0.2.11:2379,192.0.2.12:2379,"},
	} {
		t.Run(example, func(t *testing.T) {
			eachAnsible(t, func(s *sandbox) {
				s.copyExample(example)
				s = s.in("ansible")
				config, old := filepath.Join(c.dir, "inventory.terraform.yml"), filepath.Join(c.dir, "hosts.ini")
				committed := s.read(config)
				s.must(os.Remove(s.path(config)))
				s.run("tf-inventory", "--init", "../terraform", "--from", old)
				equal(s, "the written config", s.read(config), committed)

				// The playbook only prints, so it connects to nothing.
				s.install("ssh")
				output := s.run("ansible-playbook", "-f1", "-i", config, "site.yml")
				s.contains(output, c.want)
				equal(s, "the playbook's output", output, s.run("ansible-playbook", "-f1", "-i", old, "site.yml"))
			})
		})
	}
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// randomFleet returns a state with several kinds of resource, and the names of those resources.
func randomFleet(r *rand.Rand) (state []byte, names []string) {
	var resources []object
	n := 0
	for _, name := range []string{"web", "db", "cache", "edge"}[:2+r.IntN(3)] {
		var instances []object
		kind := r.IntN(3)
		for i := range 1 + kind*(1+r.IntN(3)) {
			n++
			nic := object{"ip_address": fmt.Sprint("10.0.0.", n)}
			if n == 1 || r.IntN(2) == 0 {
				nic["nat_ip_address"] = fmt.Sprint("203.0.113.", n)
			}
			instances = append(
				instances,
				object{"index_key": []any{nil, i, fmt.Sprint("k", i)}[kind], "attributes": object{
					"id": fmt.Sprint(
						"fhm0id",
						n,
					),
					"name":              fmt.Sprint(name, "-", i),
					"fqdn":              fmt.Sprint("h", n, ".lab.test"),
					"zone":              pick(r, "za", "zb"),
					"cores":             pick(r, 2, 4),
					"network_interface": []object{nic},
					"labels": object{
						"env":  pick(r, "prod", "dev"),
						"note": pick(r, "007", "a b", "it's", "yes"),
					},
				}},
			)
		}
		resources = append(resources, object{
			"module": pick(r, "", "module."+name), "mode": "managed", "type": "yandex_compute_instance", "name": name,
			"instances": instances,
		})
		names = append(names, name)
	}
	state, _ = json.Marshal(object{"version": 4, "resources": resources})
	return state, names
}

func randomConfig(r *rand.Rand, resources []string) string {
	some := func(lines ...string) string {
		r.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		return "  " + strings.Join(lines[:1+r.IntN(len(lines))], "\n  ") + "\n"
	}
	resource := "resource_" + pick(r, resources...)
	return pick(r, "", "hostnames: [ansible_host]\n", "hostnames: [tf.fqdn]\n", "hostnames: [\"'vm' ~ id[6:]\"]\n") +
		pick(r, "", "connect: private\n", "bastion: {host: gate, user: ops}\n") +
		pick(r, "", "exclude: tf.name == 'db-1' and tf.private_ip != '10.0.0.1'\n") +
		pick(r, "", "facts: []\n") +
		"compose:\n" + some("ip: tf.private_ip", "note: labels.note", "cpu: cores", "url: \"'http://' ~ fqdn ~ ':80'\"",
		"big: cores > 2", "zones: \"[zone, 1.5]\"", "only: tf.name if labels.env == 'dev' else omit") +
		"vars:\n" + some("a: '0644'", "b: [1, {c: null}]", "c: '{{ a }}'", "d: 10.0.0.1", "e: no") +
		"groups:\n  gate: {when: tf.private_ip == '10.0.0.1'}\n  idle: {}\n" + some(
		"prod: {when: labels.env == 'prod', vars: {a: 1, first: 10.0.0.1}}",
		"odd: tf.private_ip[-1] in '13579'",
		"lead: {hosts: '"+resource+"[0]', vars: {a: 2}}",
		"mixed: {hosts: [zone_zb, zone_za]}",
		"top: {children: [idle, "+resource+"], vars: {e: deep}}",
		"all: {hosts: [resource_web]}")
}

func TestRandomInventoriesAreAdoptedExactly(t *testing.T) {
	const fleets = 30
	t.Parallel()
	testenv.EachAnsible(t, func(t *testing.T, ansible testenv.Ansible) {
		s := newSandbox(t)
		var sources []string
		for seed := range uint64(fleets) {
			r := rand.New(rand.NewPCG(seed, 12))
			state, resources := randomFleet(r)
			p := s.in(fmt.Sprint("seed", seed))
			p.write("terraform.tfstate", string(state))
			p.write("first.yml", randomConfig(r, resources))
			old := "hosts." + pick(r, "ini", "yaml")
			p.exits(0, "tf-inventory", "first.yml", "--export", filepath.Ext(old)[1:], "--output", old)
			p.exits(0, "tf-inventory", "--init", "--from", old)
			p.lacks(p.read("inventory.terraform.yml"), "10.0.0.", "203.0.113.", "fhm0id")
			p.replace("inventory.terraform.yml", "/usr/bin/env tf-inventory", binary)
			sources = append(sources, p.path(old), p.path("inventory.terraform.yml"))
		}
		var views []struct {
			Groups map[string]struct{ Hosts, Children []string }
			Vars   map[string]object
		}
		ansible.Ask(t, s.home, "testdata/inventories.py", sources, &views)
		for i := 0; i < len(views); i += 2 {
			old, adopted := views[i], views[i+1]
			// An export words its route for later runs. --from has compared that text, and here the bastion is enough.
			for _, vars := range slices.Concat(lo.Values(old.Vars), lo.Values(adopted.Vars)) {
				vars["ansible_ssh_args"] = strings.Contains(fmt.Sprint(vars["ansible_ssh_args"]), " 203.0.113.1 ssh")
			}
			equal(s, sources[i]+": variables", adopted.Vars, old.Vars)
			for name, group := range old.Groups {
				equal(s, sources[i]+": group "+name, adopted.Groups[name], group)
			}
			if len(old.Vars) == 0 {
				t.Fatalf("%s is empty", sources[i])
			}
		}
	})
}
