package adopt_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/adopt"
	"tf-inventory/state"
)

type shape struct {
	name    string
	project project
	// want are parts of the config. One that starts with "not " must be absent.
	want []string
}

var groupShapes = []shape{
	{"by resource", func(w *world) string {
		return "[front]\n" + hosts(w.counted("web", w.size)...) + "[store]\n" + hosts(w.vm("db", "main")) + "[idle]\n"
	}, []string{"when: tf.resource == 'web'", "idle: {}", "hosts: [front, store]", "not hostnames"}},
	{"by a repeated module", func(w *world) string {
		text := "[db]\n" + hosts(w.vm("module.db.this", "pg")) + "[app]\n"
		for i := range w.size - 1 {
			text += hosts(w.vm(fmt.Sprintf("module.site[%d].this", i), fmt.Sprint("x", i)))
		}
		return text
	}, []string{"startswith('module.site[')", "tf.module == 'module.db'"}},
	{"by the label that is named like the group", func(w *world) string {
		return "[production]\n" + hosts(w.counted("a", w.size, "labels", object{"env": "prod"})...) +
			"[others]\n" + hosts(w.vm("b", "b"))
	}, []string{"tf.labels.get('env') == 'prod'"}},
	{"by two labels", func(w *world) string {
		text := ""
		for _, kind := range []string{"a-x", "a-y", "b-x", "b-y"} {
			text += "[g" + kind[:1] + kind[2:] + "]\n"
			for i := range w.size {
				labels := object{"env": kind[:1], "role": kind[2:]}
				text += hosts(w.vm(fmt.Sprintf(`vm["%s%d"]`, kind, i), fmt.Sprint("n", w.count), "labels", labels))
			}
		}
		return text
	}, []string{"tf.labels.get('env') == 'a' and tf.labels.get('role') == 'x'"}},
	{"by name prefix", func(w *world) string {
		text := ""
		for _, kind := range []string{"consul", "vault"} {
			text += "[" + kind + "]\n"
			for i := range w.size - 1 {
				text += hosts(w.vm(fmt.Sprintf(`node["%s-%d"]`, kind, i), fmt.Sprint(kind, "-", i)))
			}
		}
		return text
	}, []string{"tf.resource == 'node' and (tf.name or '').startswith('vault-')"}},
	{"by zone", func(w *world) string {
		var inZone [2][]machine
		for i := range 2 * w.size {
			m := w.vm(fmt.Sprintf("n[%d]", i), fmt.Sprint("n", i), "zone", fmt.Sprint("zone-", i%2))
			inZone[i%2] = append(inZone[i%2], m)
		}
		return "[east]\n" + hosts(inZone[0]...) + "[west]\n" + hosts(inZone[1]...)
	}, []string{"tf.zone == 'zone-1'"}},
	{"first and rest, although each has a zone of its own", func(w *world) string {
		var pg []machine
		for i := range w.size + 1 {
			pg = append(pg, w.vm(fmt.Sprintf("pg[%d]", i), fmt.Sprint("pg", i), "zone", fmt.Sprint("z", i%3)))
		}
		return "[master]\n" + hosts(pg[0]) + "[replica]\n" + hosts(pg[1:]...) + "[cluster:children]\nmaster\nreplica\n"
	}, []string{"'pg' and tf.index == 0", "'pg' and tf.index >= 1", "children: [master, replica]"}},
	{"the first three", func(w *world) string {
		nodes := w.counted("node", w.size+2)
		return "[nodes]\n" + hosts(nodes...) + "[etcd]\n" + hosts(nodes[:3]...)
	}, []string{"when: tf.resource == 'node' and tf.index < 3"}},
	{"resources in another order than Terraform's", func(w *world) string {
		return "[both]\n" + hosts(w.counted("worker", w.size)...) + hosts(w.counted("control", w.size)...) +
			"[other]\n" + hosts(w.vm("x", "x"))
	}, []string{"{'worker': 1, 'control': 2}.get(tf.resource)"}},
	{"hosts in no group, in another order than Terraform's", func(w *world) string {
		return lines("$public", append(w.counted("worker", w.size), w.counted("control", w.size)...)...)
	}, []string{"all: # This only sets the order of the hosts. sort_by:"}},
	{"a group with children, and hosts in another order", func(w *world) string {
		return "[both]\n" + hosts(w.counted("worker", w.size)...) + hosts(w.counted("control", w.size)...) +
			"[both:children]\nkid\n[kid]\n" + hosts(w.vm("z", "z"), w.vm("a", "a"))
	}, []string{"children: [kid]"}},
	{"picked by hand, and named by address", func(w *world) string {
		n := w.counted("n", 5)
		return "[all]\n" + lines("$public", n...) + "[odd]\n" + lines("$public", n[1], n[3]) +
			"[back]\n" + lines("$public", n[4], n[2])
	}, []string{"tf.name in ['n-1', 'n-3']", "{'n-4': 1, 'n-2': 2}.get(tf.name)"}},
	{"a default group needs no rule, and the others are switched off", func(w *world) string {
		return "[resource_a]\n" + hosts(w.counted("a", w.size, "labels", object{"tier": "unused"})...)
	}, []string{"not  groups: ", "default_groups: [resource]"}},
	{"dashes stay", func(w *world) string { return "[kube-node]\n" + hosts(w.counted("a", w.size)...) },
		[]string{"sanitize_groups: false"}},
	{"machines that the file lacks, and hosts that are no machine", func(w *world) string {
		w.counted("runner", w.size)
		return "[web]\n" + hosts(
			w.counted("web", w.size)...) + "nas.example.org\n[l]\nlocalhost ansible_connection=local\n"
	}, []string{"include: - tf.resource == 'web'", "localhost: ansible_connection: local", "nas.example.org: "}},
}

var lastingShapes = []shape{
	{"a label that one machine has is no rule", func(w *world) string {
		var box []machine
		for i := range w.size {
			labels := object{"dns": fmt.Sprint([]string{"leader", "follower"}[min(i, 1)], max(i, 1), ".lab.test")}
			box = append(box, w.vm(fmt.Sprintf("box[%d]", i), fmt.Sprint("box-", i), "labels", labels))
		}
		return "[leader]\n" + hosts(box[0]) + "[follower]\n" + hosts(box[1:]...)
	}, []string{"not dns"}},
	{"a label that is named like the group is one", func(w *world) string {
		text := "[primary]\n" + hosts(w.vm(`pg["x"]`, "x", "labels", object{"role": "primary"})) + "[replicas]\n"
		for _, key := range []string{"ada", "bob", "eve"}[:w.size-1] {
			text += hosts(w.vm(`pg["`+key+`"]`, key, "labels", object{"role": "replica"}))
		}
		return text
	}, []string{"get('role') == 'replica'"}},
	{"a key is no position", func(w *world) string {
		text := "[shop_1]\n[shop_2]\n"
		for i := 1 + w.generation; i <= w.size; i++ {
			m := w.vm(fmt.Sprintf(`shop["shop-%d"]`, i), fmt.Sprint("shop-", i))
			text += "[shop]\n" + hosts(m)
			if i <= 2 {
				text += fmt.Sprintf("[shop_%d]\n", i) + hosts(m)
			}
		}
		return text
	}, []string{"tf.index == 'shop-2'"}},
	{"a count over a list of names is no position", func(w *world) string {
		text := ""
		for i, name := range [][]string{{"git", "wiki-main"}, {"wiki-main", "git", "wiki-old"}}[w.generation] {
			m := w.vm(fmt.Sprintf("vm[%d]", i), name)
			text += "[every]\n" + hosts(m)
			if name != "wiki-old" {
				text += "[" + strings.ReplaceAll(name, "-", "_") + "]\n" + hosts(m)
			}
		}
		return strings.NewReplacer("git ansible", "git.lab ansible", "main ansible", "main.lab ansible",
			"old ansible", "old.lab ansible").Replace(text)
	}, []string{"not tf.index", "not startswith"}},
	{"names with the number of the machine's own name", func(w *world) string {
		text := "[control]\n"
		for i := range w.size {
			m := w.vm(fmt.Sprintf("module.vms[%d].vm", i), fmt.Sprint("node-", i))
			text += lines(fmt.Sprintf("controller-%02d ansible_host=$public", i), m)
		}
		text += "[web]\n"
		for i := range w.size {
			m := w.vm(fmt.Sprint("w", i), fmt.Sprint("site", i+1))
			text += lines(fmt.Sprintf("web%d ansible_host=$public", i+1), m)
		}
		return text
	}, []string{"'web' ~ (tf.name | regex_search('[0-9]+$') | int)"}},
	{"a group of whole groups", func(w *world) string {
		web, db := hosts(w.counted("web", w.size)...), hosts(w.counted("db", w.size)...)
		return "[front]\n" + web + "[back]\n" + db + "[docker]\n" + web + db
	}, []string{"docker: hosts: [front, back]"}},
	{"the resource goes before the name", func(w *world) string {
		text := "[webservers]\n" + hosts(w.vm("front[0]", "web-1"), w.vm("front[1]", "web-2")) + "[stores]\n"
		for _, key := range []string{"main", "web-cache"}[:w.size/2] {
			text += hosts(w.vm(`back["`+key+`"]`, key))
		}
		return text
	}, []string{"when: tf.resource == 'front'"}},
	{"another call of a module stays out", func(w *world) string {
		text := "[app]\n" + hosts(w.vm("module.app.this", "shop"))
		if w.size > 2 {
			text += "[all]\n" + hosts(w.vm("module.admin.this", "admin"))
		}
		return text
	}, []string{"when: tf.module == 'module.app'"}},
	{"the next service stays out", func(w *world) string {
		for i := range w.size {
			w.counted(fmt.Sprintf("module.other%d.node", i), 2, "name", "")
		}
		return hosts(w.vm("module.queue.node", "queue"))
	}, []string{"include: - tf.module == 'module.queue'"}},
	{"a few machines stay out", func(w *world) string {
		w.vm("runner", "runner")
		return hosts(w.counted("web", w.size)...)
	}, []string{"exclude: - tf.resource == 'runner'"}},
	{"numbered resources", func(w *world) string {
		text := "[lead]\n" + hosts(w.vm("lead", "lead")) + "[workers]\n"
		for i := range w.size {
			text += hosts(w.vm(fmt.Sprint("worker_", i), fmt.Sprint("spark-worker-", i)))
		}
		return text
	}, []string{"is match('worker_[0-9]+$')"}},
	{"all keys but the first", func(w *world) string {
		text := "[lead]\n" + hosts(w.vm(`pg["a"]`, "x")) + "[others]\n"
		for _, key := range "bcdef"[:w.size] {
			text += hosts(w.vm(fmt.Sprintf(`pg["%c"]`, key), fmt.Sprintf("y%c", key)))
		}
		return text
	}, []string{"tf.index == 'a'", "tf.name not in ['x']"}},
	{"the members of an instance group", func(w *world) string {
		var members []object
		text := "[first]\n"
		for i := range w.size + 1 {
			name, ip := fmt.Sprintf("cl%dq-%c", w.generation, 'a'+i), fmt.Sprintf("10.%d.0.%d", w.generation, i+1)
			members = append(members, object{"instance_id": "id" + name, "name": name, "status": "RUNNING_ACTUAL",
				"network_interface": []object{{"ip_address": ip}}})
			text += name + " ansible_host=" + ip + []string{"\n[rest]\n", "\n"}[min(i, 1)]
		}
		w.resources["yandex_compute_instance_group.pool"] = object{"id": "g", "instances": members}
		return text
	}, []string{"hosts: resource_pool[0]", "hosts: resource_pool[1:]"}},
	{"services of any cloud", func(w *world) string {
		db := fmt.Sprintf("sql-%df.db.example.test", w.generation)
		api := fmt.Sprintf("k%d.api.example.test", w.generation)
		w.resources["some_database.main"] = object{"endpoints": []object{{"domain": db}}}
		w.resources["some_cluster.main"] = object{"server": "https://" + api + ":6443", "cache": "c." + api + ":6379"}
		return "[app]\n" + hosts(w.vm("a", "a")) + "[other]\n" + hosts(w.vm("b", "b")) + "[app:vars]\nsql=" + db +
			"\nkube=" + api + "\nredis=redis://c." + api + "/0\n"
	}, []string{"app: when: tf.resource == 'a' state_vars: sql: some_database", "not compose", "not example.test"}},
	{"a second name for a machine", func(w *world) string {
		return lines("$name ansible_host=$public\netcd1 ansible_host=$private", w.vm("a", "a"))
	}, []string{"etcd1: state_vars: ansible_host: yandex_compute_instance.a."}},
	{"a value of another machine for each host", func(w *world) string {
		n, text := w.counted("n", 4), ""
		for i, m := range n {
			text += lines("$name ansible_host=$public peer="+n[i^1].private, m)
		}
		return text
	}, []string{"n-0: state_vars: peer: yandex_compute_instance.n[1].", "not .get("}},
	{"the same for hosts that are named by their address", func(w *world) string {
		n, text := w.counted("n", 12), ""
		for i, m := range n {
			text += lines("$public peer="+n[i^1].private, m)
		}
		return text + lines("$public", w.vm("z", "z"))
	}, []string{"yandex_compute_instance.n[{'n-0': 1, 'n-1': 0,"}},
	{"the disk with the machine's index or key", func(w *world) string {
		text := ""
		for i := range 2*w.size - 2 {
			index := []string{fmt.Sprint(i / 2), fmt.Sprintf(`"k%d"`, i)}[i%2]
			disk := fmt.Sprintf("epd%dq%d", w.generation, i)
			w.resources[fmt.Sprintf("yandex_compute_disk.d%d[%s]", i%2, index)] = object{"id": disk}
			m := w.vm(fmt.Sprintf("n%c[%s]", 'a'+i%2, index), fmt.Sprint("n", i))
			text += fmt.Sprintf("[g%d]\n", i%2) + lines("$name ansible_host=$public disk="+disk, m)
		}
		return text
	}, []string{"yandex_compute_disk.d0[tf.index].id", "yandex_compute_disk.d1[tf.index].id"}},
	{"long values", func(w *world) string {
		long := strings.Repeat("a  b - c: #d 'e' \\ ", 9)
		return hosts(w.vm("a", "a")) + "[all:vars]\nmotd=" + long + "\nword=" + strings.Repeat("x", 90) +
			"\nlist=[{'k': ['" + strings.Repeat("some words ", 9) + "', []]}, [1, {}], '" +
			strings.Repeat("y", 90) + "']\n"
	}, []string{"list: - k: - "}},
}

var valueShapes = []shape{
	{"names by number and by suffix", func(w *world) string {
		return lines("node0$n ansible_host=$private", w.counted("a", w.size)...) +
			lines("$name.example.org ansible_host=$private", w.counted("b", w.size)...)
	}, []string{"('%02d' % (tf.index + 1)) if tf.resource == 'a'", "tf.name ~ '.example.org'", "connect: private"}},
	{"a name or an address that follows no rule is not given to a new machine", func(w *world) string {
		w.vm("gateway", "gateway")
		return "gateway ansible_host=gw.example.org\n" +
			lines("mail ansible_host=$public", w.vm("x", "x"))
	}, []string{"'mail' if tf.name == 'x'", "gateway: ansible_host: gw.example.org"}},
	{"attributes, with the file's types", func(w *world) string {
		return lines("$name ansible_host=$fqdn ip=$private url=https://$public:8443/ cpus=2 id=$id number=$n",
			w.counted("a", w.size, "resources", []object{{"cores": 2}})...) +
			lines("$name ansible_host=$fqdn cpus=8 shard=7", w.vm("b", "b", "resources", []object{{"cores": 8}},
				"labels", object{"shard": "7"}))
	}, []string{"cpus: resources[0].cores", "'https://' ~ tf.public_ip ~ ':8443/'", "tf.labels.shard | int"}},
	{"a chance match stays literal", func(w *world) string {
		return lines("$name ansible_host=$public workers=2", w.counted("a", w.size, "cores", 2+2*w.generation)...)
	}, []string{"workers: 2"}},
	{"the first differs from the rest", func(w *world) string {
		lb := w.counted("lb", w.size+1)
		return lines("$name ansible_host=$public state=MASTER", lb[0]) +
			lines("$name ansible_host=$public state=BACKUP", lb[1:]...)
	}, []string{"'MASTER' if tf.resource == 'lb' and tf.index == 0", "not hosts:"}},
	{"values of other resources and outputs", func(w *world) string {
		etcd := w.counted("etcd", w.size)
		db, bucket := fmt.Sprintf("rc1a-x%d.mdb.example.test", w.generation), fmt.Sprint("files", w.generation)
		w.resources["yandex_mdb_postgresql_cluster.main"] = object{"host": []object{{"fqdn": db}}}
		w.resources[`module.m["a"].yandex_storage_bucket.values`] = object{"bucket": bucket}
		w.outputs = []state.Output{{Name: "shards", Value: fmt.Sprint(w.size)}}
		members := strings.Fields(lines("$private", etcd...))
		return "[etcd]\n" + hosts(etcd...) + "[app]\n" + hosts(w.counted("app", w.size)...) +
			"[app:vars]\nleader=" + etcd[0].private + "\n[all:vars]\ndsn=postgres://" + db + ":6432/app\n" +
			"media_bucket=" + bucket + "\nshards=" + fmt.Sprint(w.size) + "\n" +
			"peers=http://" + strings.Join(members, ":2379,http://") + ":2379\n" +
			`members=["` + strings.Join(members, `","`) + "\"]\n"
	}, []string{"~ yandex_mdb_postgresql_cluster.main.host[0].fqdn ~", "shards: tf_outputs.shards", "| join(':2379,"}},
	{"a managed database is a host", func(w *world) string {
		db := fmt.Sprintf("rc1a-x%d.mdb.example.test", w.generation)
		w.resources["yandex_mdb_postgresql_cluster.main"] = object{"name": "pg", "host": []object{{"fqdn": db}}}
		return hosts(w.vm("a", "a")) + "[db]\npg ansible_host=" + db + "\n"
	}, []string{"public_ip: host[0].fqdn"}},
	{"an output has the only addresses", func(w *world) string {
		address := fmt.Sprint("203.0.113.", w.generation+1)
		w.outputs = []state.Output{{Name: "ip", Value: `"` + address + `"`}}
		return "[app]\nnotes ansible_host=" + address + "\n"
	}, []string{"- output: ip", "name: notes"}},
	{"hosts that are named like their groups", func(w *world) string {
		return "[web]\n" + lines("web ansible_host=$public ip=$private", w.vm("web[0]", "web")) +
			"[db]\ndb ansible_host=db.example.org\n"
	}, []string{"not state_vars", "hosts: web", "not when:"}},
	{"addresses as keys and with dashes", func(w *world) string {
		text, n := "", w.counted("n", w.size)
		for _, m := range n {
			text += lines("ip-"+strings.ReplaceAll(m.private, ".", "-")+" ansible_host=$public", m)
		}
		return text + "[all:vars]\nsite=" + strings.ReplaceAll(n[0].public, ".", "-") + ".sslip.io\n" +
			`allow={"` + n[1].private + `": "rw"}`
	}, []string{"not 10-0-0", "not 198-18"}},
	{"numbers in steps", func(w *world) string {
		text := ""
		for i, m := range w.counted("lb", w.size+1) {
			text += lines(fmt.Sprint("$name ansible_host=$public priority=", 100-10*i), m)
		}
		return text
	}, []string{"priority: 100 - 10 * tf.index"}},
	{"more values than one rule can hold", func(w *world) string {
		text := ""
		for i, m := range w.counted("n", 1500) {
			text += lines(fmt.Sprintf("%s-%x ansible_host=$public seed=%d", strings.Repeat("x", 40), i*7919, i*i), m)
		}
		return text
	}, []string{"seed: 1 "}},
	{"templates, vault values and types", func(w *world) string {
		return "all:\n  vars: {mode: '0644', on_off: yes, big: 1.0e+22, ansible_password: '{{ vault_pw }}', " +
			"token: !vault '$ANSIBLE_VAULT;1.1', raw: !unsafe '{{ x }}'}\n  children:\n    web:\n      hosts:\n" +
			lines("        $name: {ansible_host: $public, dir: '{{ base }}/x', ports: [80, '443'], none: null}",
				w.counted("web", w.size)...)
	}, []string{`dir: "{{ base }}/x"`, "token: !vault", `mode: "0644"`}},
	{"the older name of the address", func(w *world) string {
		return lines("$name ansible_ssh_host=$private", w.counted("a", w.size)...)
	}, []string{"ansible_ssh_host: tf.private_ip"}},
	{"a bastion with settings and other arguments", func(w *world) string {
		gate := w.vm("gate", "gate")
		return "[jump]\n" + hosts(gate) + "[open]\n" + hosts(w.vm("open", "site")) + "[web]\n" +
			lines("$name ansible_host=$private", w.counted("web", w.size, "nat", false)...) + "[web:vars]\n" +
			`ansible_ssh_common_args='-C -o ProxyCommand="ssh -W %h:%p -q -p 2200 -i keys/a -o BatchMode=yes ops@` +
			gate.public + "\"'\n"
	}, []string{"host: gate", "port: 2200", "keys/a", "ssh_args: -o BatchMode=yes", "for: web", `args: "-C"`}},
	{"a bastion that is no host", func(w *world) string {
		gate := w.vm("gate", "gate")
		return lines("$private ansible_ssh_extra_args='-J "+gate.public+"'", w.counted("web", w.size, "nat", false)...)
	}, []string{"host: gate", "- tf.resource == 'gate'", "not for:"}},
	{"a bastion that is named by its address, and jumps through itself", func(w *world) string {
		both := w.counted("n", w.size)
		return "[all]\n" + lines("$public", both[0]) + lines("$private", both[1:]...) +
			"[all:vars]\nansible_ssh_common_args=-o ProxyJump=" + both[0].public + "\n"
	}, []string{"host: bastion_host"}},
}

func TestConfigIsExactAndStaysSoWhenTheFleetIsRecreatedAndGrows(t *testing.T) {
	for _, s := range slices.Concat(groupShapes, lastingShapes, valueShapes, meantShapes) {
		t.Run(s.name, func(t *testing.T) {
			p, old := s.project.at(t, 0, 2)
			result, err := adopt.From(p, old)
			must(t, err)
			again, _ := adopt.From(p, old)
			if len(result.Findings) > 0 || again.Text != result.Text {
				t.Errorf("found %v, or these differ:\n%s\n%s", result.Findings, result.Text, again.Text)
			}
			contains(t, result.Text, append(s.want, "not 10.0.0.", "not 198.18.", "not fhm0")...)
			checkLayout(t, result.Text)
			for generation, size := range []int{2, 4} {
				p, old := s.project.at(t, generation, size)
				if found := differences(t, result, p, old); found != "" {
					t.Fatalf("generation %d:\n%s\n%s", generation, found, result.Text)
				}
			}
		})
	}
}

func TestWhatIsNotCarriedOverIsSaid(t *testing.T) {
	for _, s := range []shape{
		{"secrets", func(w *world) string {
			w.outputs = []state.Output{{Name: "x", Value: `"Hunter2Hunter2"`, Sensitive: true}}
			return lines("$name ansible_host=$public ansible_become_pass=Hunter1", w.vm("a", "a")) +
				"[all:vars]\nflags=--with Hunter2Hunter2\ndsn=host=db password=Hunter3\nurl=https://u:Hunter4@db/\n" +
				"rootpw=Hunter5\nargs=--token Hunter6\nheader=Authorization: Bearer Hunter7\nb=SHVudGVyMkh1bnRlcjI=\n"
		}, []string{"ansible_become_pass of a seems", "flags of group all", "dsn of", "url of", "b of", "not Hunter"}},
		{"a machine that has moved", func(w *world) string {
			w.vm("a", "a")
			return "a ansible_host=192.0.2.9 site=http://192.0.2.9/\n"
		}, []string{"a is at 192.0.2.9 in hosts, but its machine is at 198.18.0.2", "'http://' ~ tf.public_ip ~ '/'"}},
		{"names that belong to other machines", func(w *world) string {
			n := w.counted("n", 2)
			return "n-1 ansible_host=" + n[0].public + "\nn-0 ansible_host=" + n[1].public + "\n"
		}, []string{"n-1 has the address of yandex_compute_instance.n[0], but the machine called n-1"}},
		{"a host that may be an old address", func(w *world) string {
			return lines("$public", w.counted("n", 2)[0]) + "192.0.2.9\n"
		}, []string{"no machine for 192.0.2.9"}},
		{"one series of names for two resources", func(w *world) string {
			return lines("node$n ansible_host=$public", append(w.counted("a", 2), w.counted("b", 2)...)...)
		}, []string{"tf.hcl_name if tf.resource == 'a' and tf.index > 1", "a[1] does not get a name"}},
		{"a user in the name", func(w *world) string { return lines("ubuntu@$public", w.counted("n", 2)...) },
			[]string{"- tf.public_ip", `ansible_user: "'ubuntu'"`, "ubuntu@198.18.0.2 is now 198.18.0.2"}},
		{"a user in the address, which a variable outranks", func(w *world) string {
			return lines("a ansible_host=ops@$public\n[g]\nb ansible_host=ops@$public\n", w.vm("a", "a")) +
				"[g:vars]\nansible_user=root\n"
		}, []string{`ansible_user: "'ops'"`, "ansible_user: root", "not @", "not changed"}},
		{"an empty group", func(w *world) string { return hosts(w.vm("a", "a")) + "[idle]\n" },
			[]string{"empty today, until it has a `when`: idle"}},
		{"a file that lacks the newest machine", func(w *world) string { return hosts(w.counted("n", 3)[:2]...) },
			[]string{"so the config leaves out n-2"}},
		{"machines with roles of their own", func(w *world) string {
			n := w.counted("n", 3)
			return "[db]\n" + hosts(n[0]) + "[web]\n" + hosts(n[1]) + "[cache]\n" + hosts(n[2])
		}, []string{"added after yandex_compute_instance.n[2] does not get the groups", "hosts: n-2"}},
	} {
		t.Run(s.name, func(t *testing.T) {
			p, old := s.project.at(t, 0, 2)
			result, err := adopt.From(p, old)
			must(t, err)
			said := []string{fmt.Sprint(result.Findings, result.Limits), result.Text, differences(t, result, p, old)}
			contains(t, strings.Join(said, "\n")+fmt.Sprint(result.Inferred), s.want...)
		})
	}
}

// BenchmarkValueForEachHost loads a written config in which each host has the address of another.
func BenchmarkValueForEachHost(b *testing.B) {
	peers := project(func(w *world) string {
		var text strings.Builder
		machines := w.counted("web", w.size)
		for i, m := range machines {
			text.WriteString(lines("$name ansible_host=$public peer="+machines[i^1].private, m))
		}
		return text.String()
	})
	for _, size := range []int{1000, 10000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			p, old := peers.at(b, 0, size)
			result, err := adopt.From(p, old)
			must(b, err)
			for b.Loop() {
				build(b, result, p)
			}
		})
	}
}

// BenchmarkFrom includes the check of the result.
func BenchmarkFrom(b *testing.B) {
	const pools = 50
	kubernetes := project(func(w *world) string {
		gate := w.vm("gate", "gate")
		text := "[jump]\n" + hosts(gate)
		for pool := range pools {
			nodes := w.counted(fmt.Sprint("pool", pool), w.size/pools, "nat", false)
			text += fmt.Sprintf("[p%d]\n%s[first%[1]d]\n%[3]s\n[p%[1]d:vars]\nleader=%[4]s\n", pool,
				lines("$name ansible_host=$private member=m$n seed=x$n$n", nodes...), nodes[0].name, nodes[0].private)
		}
		return text + "[all:vars]\nansible_ssh_common_args=-J " + gate.public + "\n"
	})
	for _, size := range []int{1000, 4000, 16000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			p, old := kubernetes.at(b, 0, size)
			for b.Loop() {
				result, err := adopt.From(p, old)
				must(b, err)
				if found := differences(b, result, p, old); found != "" {
					b.Fatal(found[:min(len(found), 500)])
				}
			}
		})
	}
}
