package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/dev/sample"
	"tf-inventory/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testenv.Isolate()
	m.Run()
}

// expect compares changes with a line for each.
func expect(t *testing.T, changes []Change, want []string) {
	t.Helper()
	var got []string
	for _, change := range changes {
		line := cmp.Or(change.Host, "@"+change.Group) + " " + string(change.Kind)
		for _, f := range change.Fields {
			if f.Unknown {
				f.After = "?"
			}
			line += fmt.Sprintf(", %s %s>%s", f.Name, f.Before, f.After)
		}
		for _, group := range change.Joined {
			line += " +" + group
		}
		for _, group := range change.Left {
			line += " -" + group
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// replacement is a plan that destroys db, replaces web and adds web-2.
const replacement = `{"format_version": "1.2", "planned_values": {}, "resource_changes": [
{"mode": "managed", "type": "yandex_compute_instance", "name": "db", "change": {"actions": ["delete"], "after": null}},
{"mode": "managed", "type": "yandex_compute_instance", "name": "web", "index": 0, "change": {
  "actions": ["delete", "create"],
  "after": {"name": "web", "labels": {"role": "web"}, "network_interface": [{"ip_address": "10.0.0.10"}]},
  "after_unknown": {"id": true, "status": true, "labels": {"port": true},
    "network_interface": [{"nat_ip_address": true, "ipv6_address": true}]}}},
{"mode": "managed", "type": "yandex_compute_instance", "name": "web", "index": 1, "change": {"actions": ["create"],
  "after": {"name": "web-2", "labels": {"role": "web"}}, "after_unknown": {"id": true, "network_interface": true}}}]}`

func TestCompareStates(t *testing.T) {
	const port = "default_groups: []\ncompose: {ansible_port: labels.port | int}\n"
	const removed = "db removed, ansible_host 10.0.0.20>"
	for name, c := range map[string]struct {
		rules, after  string
		want, exactly []string
	}{
		"the same": {rules: port + "bastion: web\nhost_keys: pin", after: sample.Shop},
		"a variable": {
			rules: port, after: sample.ShopWith(`"22"`, `"2200"`),
			want: []string{"web changed, ansible_port 22>2200"},
			exactly: []string{
				`web changed, ansible_port 22>2200, tf.labels {"port":"22","role":"web"}>{"port":"2200","role":"web"}`,
			},
		},
		"a variable of a new group": {
			rules: "default_groups: []\ngroups: {old: {when: tf.status == 'running', vars: {up: true}}}",
			after: sample.ShopWith(`"db", "status": "running"`, `"db", "status": "error"`),
			want:  []string{"db changed, up true> -old"},
		},
		"an output": {
			after:   sample.ShopWith("shop.example", "new.example"),
			exactly: []string{`@all changed, tf_outputs.site "shop.example.com">"new.example.com"`},
		},
		"a variable of all": {
			rules: "state_vars: {site: tf_outputs.site}", after: sample.ShopWith("shop.example", "new.example"),
			want: []string{`@all changed, site "shop.example.com">"new.example.com"`},
		},
		"a new name": {
			after: sample.ShopWith(`"db", "status"`, `"postgres", "status"`, "database", "db"),
			want:  []string{"db changed, name db>postgres +role_db -role_database"},
		},
		"a new machine": {
			rules: "host_keys: pin", after: sample.ShopWith("id-web", "id-new", "113.10", "113.77"),
			want: []string{"web recreated, ansible_host 203.0.113.10>203.0.113.77"},
		},
		"a plan": {
			rules: port + "host_keys: pin", after: replacement,
			want: []string{
				removed, "web recreated, ansible_host 203.0.113.10>?, ansible_port 22>?",
				"web-2 added, ansible_host >?",
			},
		},
		"a variable of a group that a plan cannot decide": {
			rules: "default_groups: []\ngroups: {up: {when: tf.status == 'running', vars: {x: 1}}}", after: replacement,
			want: []string{
				removed + " -up", "web recreated, ansible_host 203.0.113.10>?, x 1>?", "web-2 added, ansible_host >?",
			},
		},
		"what a plan does not know takes nothing away": {
			rules: "include: [tf.status == 'running']\nhostnames: [ansible_host]", after: replacement,
			want: []string{
				"10.0.0.20 removed, ansible_host 10.0.0.20> -resource_db -role_database -status_running",
				"203.0.113.10 recreated, name 203.0.113.10>?, ansible_host 203.0.113.10>?",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := sample.Build(t, c.rules, sample.Shop), sample.Build(t, c.rules, c.after)
			expect(t, Compare(before.Inventory, after.Inventory), c.want)
			if c.exactly != nil || c.want == nil {
				expect(t, CompareExactly(before.Inventory, after.Inventory), c.exactly)
			}
		})
	}
}

func TestANameThatAPlanDoesNotKnowIsSpeltOut(t *testing.T) {
	const rules = "default_groups: [resource]\nkeyed_groups: [{key: inventory_hostname | upper, parent_group: names}]"
	const plan = `{"format_version": "1.2", "planned_values": {}, "resource_changes": [
{"mode": "managed", "type": "yandex_compute_instance_group", "name": "pool", "change": {"actions": ["create"],
  "after": {}, "after_unknown": {"id": true, "instances": true}}}]}`
	before, after := sample.Build(t, rules, `{"version": 4, "resources": []}`), sample.Build(t, rules, plan)
	expect(t, CompareExactly(before.Inventory, after.Inventory), []string{
		"pool-known_after_apply added, ansible_host >? +resource_pool",
	})
}

func TestCompareConfigs(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		want, exactly []string
	}{
		"another spelling": {before: "vars: {a: {x: 1, z: 2}}", after: "vars: {a: {z: 2, x: 1}}"},
		"a type": {
			before: "hosts: {db: {a: 1}}", after: "hosts: {db: {a: '1'}}", want: []string{`db changed, a 1>"1"`},
		},
		"a host's own value goes": {
			before: "vars: {a: 1}\nhosts: {db: {a: 2}}", after: "vars: {a: 1}", want: []string{"db changed, a 2>1"},
		},
		"children": {
			before:  "groups: {a: {}, b: {children: [a]}}",
			after:   "groups: {c: {}, b: {children: [c]}}",
			exactly: []string{"@a removed", "@b changed, children a>c", "@c added"},
		},
		"the order": {
			before: "groups: {a: {hosts: [db, web]}}", after: "groups: {a: {hosts: [web, db]}}",
			exactly: []string{"@a changed, host 1 in order db>web"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := sample.Build(t, c.before, sample.Shop), sample.Build(t, c.after, sample.Shop)
			expect(t, Compare(before.Inventory, after.Inventory), c.want)
			expect(t, CompareExactly(before.Inventory, after.Inventory), append(c.want, c.exactly...))
		})
	}
}

func TestAnotherRouteIsAChange(t *testing.T) {
	before := sample.Build(t, "bastion: web", sample.Shop).Inventory
	for _, after := range []struct{ rules, state string }{
		{"", sample.Shop},
		{"bastion: web", sample.ShopWith("113.10", "113.77")},
	} {
		changes := Compare(before, sample.Build(t, after.rules, after.state).Inventory)
		if len(changes) == 0 || changes[0].Host != "db" || !strings.Contains(fmt.Sprint(changes[0]), "203.0.113.10") {
			t.Errorf("%q: got %+v, want db's old route", after.rules, changes)
		}
	}
}

func TestHide(t *testing.T) {
	const rules = `include_sensitive: [output.site, output.pin]
default_groups: []
compose: {loud: "tf_outputs.site | upper if name == 'db' else omit"}
keyed_groups: [{key: "tf_outputs.site if name == 'web' else ''", prefix: at}]`
	withSecrets := func(site, pin string) string {
		return sample.ShopWith(`"shop.example.com"}`,
			`"`+site+`", "sensitive": true}, "pin": {"value": `+pin+`, "sensitive": true}`)
	}
	before := sample.Build(t, rules, withSecrets("hush-one", "1")).Inventory
	after := sample.Build(t, rules, withSecrets("hush-two", "2")).Inventory
	changes := CompareExactly(before, after)
	Hide(changes, before.Secrets())
	Hide(changes, after.Secrets())
	expect(t, changes, []string{
		"db changed, loud (secret)>(secret)",
		"web changed +(secret) -(secret)",
		"@all changed, tf_outputs.pin (secret)>(secret), tf_outputs.site (secret)>(secret)",
	})
}

func TestCompareWithFile(t *testing.T) {
	const web, db = "web ansible_host=203.0.113.10", "db ansible_host=10.0.0.20"
	built := sample.Build(t, "keyed_groups: [{key: labels.role, prefix: role, parent_group: shop}]", sample.Shop)
	for name, c := range map[string]struct {
		text          string
		want, exactly []string
	}{
		"same.ini": {text: "[role_database]\n" + db + "\n[role_web]\n" + web +
			" # the proxy\n[shop:children]\nrole_web\nrole_database", exactly: []string{
			"@all changed, host 1 in order db>web", "@shop changed, host 1 in order db>web",
		}},
		"same.yml": {text: "shop:\n children:\n" +
			"  role_database: {hosts: {db: }, vars: {ansible_host: 10.0.0.20}}\n" +
			"  role_web: {hosts: {web: {ansible_host: 203.0.113.10}}}"},
		"stale.ini": {
			text: "[backups]\ndb ansible_host=10.0.0.21\n[role_web]\n203.0.113.10\nold-[01:02] ansible_host=192.0.2.1",
			want: []string{
				"db changed, ansible_host 10.0.0.20>10.0.0.21 +backups",
				"old-01 added, ansible_host >192.0.2.1 +role_web",
				"old-02 added, ansible_host >192.0.2.1 +role_web",
				"web changed, name web>203.0.113.10",
			},
			exactly: []string{"@backups added"},
		},
		"variables.ini": {
			text:    db + " admin_password=Hunter2\n" + web + " ansible_port=2200",
			exactly: []string{"db changed, admin_password >(secret)", "web changed, ansible_port >2200"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			file, err := static.Parse(name, []byte(c.text))
			if err != nil {
				t.Fatal(err)
			}
			paired := PairWithFile(built.Inventory, built.Connections, file)
			expect(t, paired.Changes(), c.want)
			expect(t, paired.ExactChanges(built.Inventory.Secrets()), append(c.want, c.exactly...))
		})
	}
}
