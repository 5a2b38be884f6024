package inventory_test

import (
	"strings"
	"testing"

	"tf-inventory/internal/finding"
	"tf-inventory/state"
)

var cluster = []resources{
	{
		"vm.pg[0]": vm(
			"a",
			"",
			"10.0.0.1",
		),
		"vm.pg[1]":                   vm("b", "", "10.0.0.2"),
		"vm.lb":                      vm("c", "203.0.113.3", "10.0.0.3"),
		`yandex_vpc_subnet.net["x"]`: `{"cidr":"10.0.0.0/24"}`,
	},
}

func TestGroupsAsMaps(t *testing.T) {
	const pg = "groups:\n  pg: {when: tf.resource == 'pg'}\n"
	runCases(t, []buildCase{
		{
			"a subscript and the rest, in any order",
			pg + "  rest: {hosts: 'pg:!first'}\n  first: {hosts: 'pg[0]'}",
			cluster,
			"c 203.0.113.3; a 10.0.0.1 first pg; b 10.0.0.2 pg rest",
		},
		{
			"a regex and a name",
			"groups: {g: {hosts: ['~[a]$', c]}}",
			cluster,
			"c 203.0.113.3 g; a 10.0.0.1 g; b 10.0.0.2",
		},
		{"children", pg + "  top: {children: [pg]}", cluster, "c 203.0.113.3; a 10.0.0.1 pg top; b 10.0.0.2 pg top"},
		{"the order of all", "groups: {all: {hosts: [b, a]}}", cluster, "b 10.0.0.2; a 10.0.0.1; c 203.0.113.3"},
		{
			"a slip warns",
			"groups: {g: {hosts: nobody}}",
			cluster,
			"c 203.0.113.3; a 10.0.0.1; b 10.0.0.2; !unknown_name",
		},
		{"a cycle of children", "groups:\n  x: {children: y}\n  y: {children: x}", cluster,
			"error: c.yml:2: groups form a cycle"},
		{
			"a cycle of patterns",
			"groups:\n  x: {hosts: y}\n  y: {hosts: x}",
			cluster,
			"error: c.yml:2: groups form a cycle",
		},
		{"a destroyed state has no first host", pg + "  first: {hosts: 'pg[0]'}", []resources{{}}, ""},
	})
}

func TestHostsOfTheConfig(t *testing.T) {
	const rest = "a 10.0.0.1; b 10.0.0.2"
	runCases(t, []buildCase{
		{"a host that is no machine", "hosts: {nas: {ansible_host: 10.9.9.9}}", cluster,
			"c 203.0.113.3; " + rest + "; nas 10.9.9.9"},
		{"its address outranks a rule", "hosts: {c: {ansible_host: c.test}}\ncompose: {ansible_host: tf.private_ip}",
			cluster, "c c.test; " + rest},
		{"its address may come from the state", "hosts: {nas: {state_vars: {ansible_host: \"'10.9.9.' ~ 9\"}}}",
			cluster,
			"c 203.0.113.3; " + rest + "; nas 10.9.9.9"},
		{"a value that the state lacks", "hosts: {c: {state_vars: {v: no.such}}}", cluster,
			"error: c.yml:1: hosts.c.state_vars.v"},
		{"a slip warns", "hosts: {d: {x: 1}}", cluster, "c 203.0.113.3; " + rest + "; !unknown_name"},
		{"an excluded machine stays out", "hosts: {c: {ansible_host: c.test}}\nexclude: tf.name == 'c'", cluster, rest},
		{"an excluded machine may be the bastion", "bastion: c\nexclude: tf.name == 'c'", cluster,
			"a 10.0.0.1 >203.0.113.3; b 10.0.0.2 >203.0.113.3"},
		{"`for` chooses who is behind it", "bastion: {host: c, for: [a, nas]}\nhosts: {nas: {ansible_host: 10.9.9.9}}",
			cluster, "c 203.0.113.3; a 10.0.0.1 >203.0.113.3; b 10.0.0.2; nas 10.9.9.9 >203.0.113.3"},
	})
}

func TestVariablesOfAHost(t *testing.T) {
	for config, want := range map[string]string{
		"groups: {g: {when: 'true', vars: {v: 1}}, top: {children: g, vars: {v: 2}}}":                   "1",
		"groups: {g: {hosts: a, vars: {v: 1, ansible_group_priority: 2}}, h: {hosts: a, vars: {v: 2}}}": "1",
		"groups: {g: {when: 'true', vars: {v: 1}}}\nhosts: {a: {v: 3}}":                                 "3",
		`state_vars: {v: "yandex_vpc_subnet.net.x.cidr[:4]"}`:                                           `"10.0"`,
		"state_vars: {w: 'yandex_compute_instance.pg | length', v: w + 1}":                              "3",
		"compose: {v: 'tf_resources.yandex_compute_instance.pg[1 - tf.index].name'}":                    `"b"`,
		"groups: {g: {hosts: a, state_vars: {v: 'yandex_compute_instance.pg[1].name'}}}":                `"b"`,
		"groups: {g: {hosts: b, state_vars: {v: '1'}}, empty: {state_vars: {v: no.such}}}":              "",
		"groups: {g: {hosts: a, state_vars: {v: '1'}}}\ncompose: {v: '2'}":                              "2",
		"hosts: {a: {state_vars: {v: 1 + 2}}, gone: {state_vars: {v: no.such}}}\ncompose: {v: '2'}":     "3",
		"state_vars: {v: no_such.thing | default(omit)}":                                                "",
	} {
		inv, err := build(t, config, cluster[0].state(t))
		if err != nil {
			t.Fatalf("%s: %v", config, err)
		}
		if got := inv.Lookup("a", "v"); got.JSON != want {
			t.Errorf("%s: got %s, want %s", config, got.JSON, want)
		}
	}
}

func TestStateVarsThatCannotBeGiven(t *testing.T) {
	s := cluster[0].state(t)
	s.Outputs = []state.Output{{Name: "pw", Value: `"Hunter2"`, Sensitive: true}}
	for expr, want := range map[string]string{
		"yandex_vpc_subnet.nett.x.cidr":   "yandex_vpc_subnet.net",
		"tf_outputs.pw":                   "include_sensitive",
		"tf_outputs.pw | default('none')": "sensitive",
	} {
		config := "state_vars:\n  v: " + expr
		_, err := build(t, config, s)
		if err == nil || !strings.Contains(err.Error(), want) ||
			!strings.HasPrefix(err.Error(), "c.yml:2: state_vars.v") ||
			strings.Contains(err.Error(), "Hunter2") {
			t.Errorf("%s: got %v, want %s", expr, err, want)
		}
		if _, err := build(t, config, &state.State{}); err != nil {
			t.Errorf("%s, in a destroyed state: %v", expr, err)
		}
	}
}

func TestExpectAndFacts(t *testing.T) {
	inv, err := build(t, "expect: {resource_pg: {max: 1}, resource_lb: {min: 1, max: 1}}\nfacts: [private_ip]",
		cluster[0].state(t))
	unmet := inv.Findings.OfLevel(finding.Error)
	if len(unmet) != 1 || unmet[0].Subject != "resource_pg" {
		t.Fatalf("got %v, %v", unmet, err)
	}
	if tf := inv.Lookup("a", "tf"); tf.JSON != `{"private_ip":"10.0.0.1"}` {
		t.Errorf("tf is %s", tf.JSON)
	}
	inv, _ = build(t, "facts: []\ncompose: {n: tf.name}", cluster[0].state(t))
	if vars := inv.Inventory.Host("a").Vars; len(vars) != 2 || vars[1].JSON != `"a"` {
		t.Errorf("with no facts: %v", vars)
	}
}

func TestHostsOfTheProvidersDataSource(t *testing.T) {
	declared := []resources{{"data.ansible_inventory.all": `{"group":[{"name":"top","group":[{"name":"web",` +
		`"host":[{"name":"a","ansible_host":"10.0.0.1","ansible_password":null}]}]}]}`, "vm.b": named("b")}}
	runCases(t, []buildCase{
		{"not by default", "", declared, "b"},
		{"on request", "resource_types: {data.ansible_inventory: true}", declared, "a 10.0.0.1 top web; b"},
	})
}

func TestADeclaredGroupKeepsItsDashesUnderTheCollectionsName(t *testing.T) {
	const plugin = "plugin: cloud.terraform.terraform_provider\n"
	s := resources{"ansible_host.my-host": `{"name":"a","groups":["edge-nodes"]}`, "vm.my-db": vm("b", "", "10.0.0.2")}
	for config, want := range map[string]string{plugin: "edge-nodes", plugin + "sanitize_groups: true": "edge_nodes"} {
		inv, err := build(t, config, s.state(t))
		if err != nil {
			t.Fatal(err)
		}
		if inv.Inventory.Group(want) == nil || inv.Inventory.Group("resource_my_db") == nil {
			t.Errorf("%s: expected %s and resource_my_db", config, want)
		}
	}
}
