package inventory_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/config"
	"tf-inventory/internal/dev/testenv"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/load"
	"tf-inventory/inventory"
	"tf-inventory/inventory/report"
	"tf-inventory/state"
)

// resources maps addresses to attributes, in the form that State.Overlay takes.
type resources map[string]string

func vm(name, public, private string, more ...string) string {
	return fmt.Sprintf(
		`{"name":%q,"network_interface":[{"nat_ip_address":%q,"ip_address":%q}]%s}`,
		name,
		public,
		private,
		strings.Join(append([]string{""}, more...), ","),
	)
}

func (r resources) state(t testing.TB) *state.State {
	t.Helper()
	var members []string
	for address, attributes := range r {
		members = append(
			members,
			fmt.Sprintf("%q:%s", strings.Replace(address, "vm.", "yandex_compute_instance.", 1), attributes),
		)
	}
	s, err := new(state.State).Overlay("{" + strings.Join(members, ",") + "}")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// built is an inventory with its routes and findings.
type built struct {
	*load.Result
	// Warnings are the findings that every mode prints.
	Warnings finding.List
}

// Check returns what --check finds in the inventory.
func (b built) Check() finding.List {
	return slices.Concat(b.Findings, report.Check(b.Inventory, b.Connections, b.Findings))
}

// Lookup returns the value that a host has for a variable in a play.
func (b built) Lookup(host, name string) ansible.Variable {
	v, _ := b.Inventory.Layers(b.Inventory.Host(host)).Lookup(name)
	return v
}

func TestMain(m *testing.M) {
	testenv.Isolate()
	os.Exit(m.Run())
}

func build(t *testing.T, yaml string, states ...*state.State) (built, error) {
	t.Helper()
	cfg, err := config.Parse("c.yml", []byte(yaml))
	if err != nil {
		t.Fatal(err)
	}
	var sources []inventory.Source
	for i, s := range states {
		sources = append(sources, inventory.Source{Name: string(rune('a' + i)), Location: "the state", State: s})
	}
	result, err := load.Build(cfg, sources, false)
	if err != nil {
		return built{}, err
	}
	for _, f := range result.Findings.OfLevel(finding.Error) {
		err = errors.Join(err, errors.New(f.Message))
	}
	return built{result, result.Findings.OfLevel(finding.Warning)}, err
}

// summary has `name address groups... >bastion` for each host, then each warning's code.
func summary(inv built) string {
	var lines []string
	for _, h := range inv.Inventory.Hosts {
		words := []string{h.Name, h.Address()}
		for _, g := range h.AllGroups() {
			words = append(words, g.Name)
		}
		if jump := inv.Connections.JumpOf(h); jump != nil {
			words = append(words, ">"+jump.Destination())
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	for _, w := range inv.Warnings {
		// A host's own line shows that it has no address.
		if w.Code != finding.NoAddress {
			lines = append(lines, "!"+w.Code.Name)
		}
	}
	return strings.Join(lines, "; ")
}

type buildCase struct {
	name, config string
	sources      []resources
	// want is a summary, or "error: " and a part of the message.
	want string
}

func runCases(t *testing.T, cases []buildCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var states []*state.State
			for _, r := range c.sources {
				states = append(states, r.state(t))
			}
			if !strings.Contains(c.config, "default_groups") {
				c.config += "\ndefault_groups: []"
			}
			inv, err := build(t, c.config, states...)
			part, wantsError := strings.CutPrefix(c.want, "error: ")
			if wantsError != (err != nil) || wantsError && !strings.Contains(err.Error(), part) {
				t.Fatalf("got the error %v, want %s", err, c.want)
			}
			if err == nil && summary(inv) != c.want {
				t.Errorf("got  %s\nwant %s", summary(inv), c.want)
			}
		})
	}
}

func named(name string) string { return vm(name, "", "") }

func TestNames(t *testing.T) {
	runCases(t, []buildCase{
		{"no name", "", []resources{{`module.a["x"].vm.web[0]`: named("")}}, "a-x-web-0"},
		{
			"all who share a name move",
			"",
			[]resources{{"vm.a": named("n"), "vm.b": named("n"), "vm.c": named("m")}},
			"a; b; m",
		},
		{
			"no fallback takes a name that another wanted",
			"",
			[]resources{{"vm.web": named("web"), "vm.new": named("web")}},
			"new; web-yandex_compute_instance",
		},
		{
			"moving displaces no other",
			"",
			[]resources{{"vm.a": named("n"), "vm.b": named("n"), "vm.c": named("a")}},
			"a-yandex_compute_instance; b; a",
		},
		{"by source", "", []resources{{"vm.web": named("n")}, {"vm.web": named("n")}}, "a-web; b-web"},
		{
			"by type",
			"resource_types: {x_box: true}",
			[]resources{{"vm.web": named("n"), "x_box.web": named("n")}},
			"web-x_box; web-yandex_compute_instance",
		},
		{
			"preferences",
			"hostnames: [labels.dns, fqdn]",
			[]resources{
				{
					"vm.a": vm("n", "", "", `"labels":{"dns":"d"}`),
					"vm.b": vm("m", "", "", `"fqdn":"f"`),
					"vm.c": named("o"),
				},
			},
			"d; f; c",
		},
		{
			"cleaning",
			"",
			[]resources{
				{
					"vm.a": named("DB  Server:1"),
					"vm.b": named("!{{ x }}"),
					"vm.c": named("-oProxy=x"),
					"vm.d": named("веб.a/b"),
					"vm.e": named("a/../y"),
					"vm.f": named(" ,"),
				},
			},
			"DB-Server-1; x; oProxy-x; веб.a/b; a-..-y; f",
		},
		{
			"an IPv6 name",
			"hostnames: [tf.ipv6]",
			[]resources{{"vm.a": `{"name":"n","network_interface":[{"ipv6_address":"2001:db8::1"}]}`}},
			"2001:db8::1 2001:db8::1",
		},
		{
			"count orders as numbers",
			"",
			[]resources{
				{
					"vm.a[10]":          named(""),
					"vm.a[9]":           named(""),
					"module.m[10].vm.a": named(""),
					"module.m[9].vm.a":  named(""),
				},
			},
			"a-9; a-10; m-9-a; m-10-a",
		},
	})
	inv, err := build(t, "", resources{`vm.a["0"]`: named(""), "vm.a[0]": named("")}.state(t))
	if err != nil || len(inv.Inventory.Hosts) != 2 || inv.Inventory.Hosts[0].Name == inv.Inventory.Hosts[1].Name {
		t.Errorf("keys that differ only in type: %v, %v", summary(inv), err)
	}
}

var pair = []resources{{
	"vm.db":  vm("db", "", "10.0.0.2", `"labels":{"role":"db"}`),
	"vm.web": vm("web", "203.0.113.1", "10.0.0.1", `"labels":{"role":"web-app","env":"prod"}`),
}}

func TestAddressesAndFilters(t *testing.T) {
	runCases(t, []buildCase{
		{"auto", "", pair, "db 10.0.0.2; web 203.0.113.1"},
		{"public", "connect: public", pair, "db; web 203.0.113.1"},
		{
			"an empty rule keeps connect's",
			"connect: private\ncompose: {ansible_host: tf.public_ip}",
			pair,
			"db 10.0.0.2; web 203.0.113.1",
		},
		{
			"groups see the address in use",
			"compose: {ansible_host: \"''\"}\ngroups: {inner: ansible_host is match('10')}",
			pair,
			"db 10.0.0.2 inner; web 203.0.113.1",
		},
		{
			"a bad address is not used",
			"",
			[]resources{{"vm.a": vm("a", "$(id)", "10.0.0.1"), "vm.b": vm("b", "-oX", "300.1.1.1")}},
			"a 10.0.0.1; b",
		},
		{"include is any", "include: [labels.env == 'prod', name == 'nobody']", pair, "web 203.0.113.1"},
		{"exclude wins", "include: [true]\nexclude: [labels.env == 'prod']", pair, "db 10.0.0.2"},
		{"a typo in include", "include: [lables.env == 'prod']", pair, `error: did you mean "labels"`},
		{
			"a type error in exclude",
			"exclude: [name > 1 if name == 'db' else false]",
			pair,
			"error: [wrong_type]",
		},
		{
			"strict",
			"strict: true\ninclude: [labels.env == 'prod']",
			pair,
			"error: fails for yandex_compute_instance.db",
		},
		{
			"an excluded machine frees its name",
			"exclude: [tf.resource == 'a']",
			[]resources{{"vm.a": named("n"), "vm.b": named("n")}},
			"n",
		},
		{
			"root module only",
			"search_child_modules: false",
			[]resources{{"vm.a": named("a"), "module.m.vm.b": named("b")}},
			"a",
		},
		{
			"a misspelt fact",
			"resource_types: {yandex_compute_instance: {public_ip: pubic_ip}}",
			pair,
			"error: reads pubic_ip, which no machine has",
		},
		{
			"a fact that some have",
			"resource_types: {yandex_compute_instance: {zone: labels.env}}",
			pair,
			"db 10.0.0.2; web 203.0.113.1",
		},
		{
			"data about another state's machine",
			"resource_types: {data.yandex_compute_instance: true}",
			[]resources{
				{"data.vm.w": vm("w", "", "10.0.0.1", `"id":"1"`)},
				{"vm.w": vm("w", "", "10.0.0.1", `"id":"1"`)},
			},
			"w 10.0.0.1",
		},
		{"tf is not a rule's to set", "compose: {tf: name}", pair, "error: c.yml:1: compose.tf"},
	})
}

func TestGroups(t *testing.T) {
	runCases(t, []buildCase{
		{
			"defaults",
			"default_groups:",
			[]resources{
				{
					"module.a.module.b[0].vm.web": vm(
						"n",
						"",
						"",
						`"labels":{"app-role":"x y"},"zone":"z-1","status":"RUNNING"`,
					),
				},
			},
			"n app_role_x_y module_a module_b resource_web status_running zone_z_1",
		},
		{
			"dashes",
			"default_groups: [labels]\nsanitize_groups: false",
			pair,
			"db 10.0.0.2 role_db; web 203.0.113.1 env_prod role_web-app",
		},
		{
			"a host may be its namesake's one member",
			"groups: {web: name == 'web'}",
			pair,
			"db 10.0.0.2; web 203.0.113.1 web",
		},
		{
			"but not one of two",
			"groups: {web: true}",
			pair,
			"error: host web (yandex_compute_instance.web) and group web (db, web)",
		},
		{"nor outside it", "groups: {web: name == 'db'}", pair, "error: group web (db)"},
		{"nor through a child", "keyed_groups: [{key: name, prefix: n, parent_group: web}]", pair, "error: group web"},
		{"a host named all", "", []resources{{"vm.a": named("all"), "vm.b": named("b")}}, "error: group all"},
		{
			"a marker's name",
			`keyed_groups: [{key: "'_ansible_type'"}]`,
			[]resources{{"vm.a": named("__ansible_unsafe")}},
			"ansible_unsafe ansible_type",
		},
		{"_meta", `keyed_groups: [{key: "'meta'"}]`, pair, "error: _meta"},
		{
			"all is every group's parent already",
			"groups: {all: true, ungrouped: true}\nkeyed_groups: [{key: name, prefix: n, parent_group: all}]",
			pair,
			"db 10.0.0.2 n_db; web 203.0.113.1 n_web",
		},
		{
			"a cycle",
			"keyed_groups: [{key: \"'x'\", prefix: a, parent_group: b_x}, " +
				"{key: \"'x'\", prefix: b, parent_group: a_x}]",
			pair,
			"error: a_x contains b_x contains a_x",
		},
	})
}

func declared(name, address string, groups ...string) string {
	variables := "{}"
	if address != "" {
		variables = `{"ansible_host":"` + address + `"}`
	}
	return fmt.Sprintf(`{"name":%q,"groups":["%s"],"variables":%s}`, name, strings.Join(groups, `","`), variables)
}

func TestAnsibleProviders(t *testing.T) {
	web := vm("web", "203.0.113.1", "10.0.0.1")
	runCases(t, []buildCase{
		{
			"a host of its own",
			"",
			[]resources{{"ansible_host.h": declared("h.example.com", "192.0.2.1", "g"), "vm.web": web}},
			"h.example.com 192.0.2.1 g; web 203.0.113.1",
		},
		{
			"named like a machine",
			"",
			[]resources{{"ansible_host.h": declared("web", "10.0.0.1", "g"), "vm.web": web}},
			"web 10.0.0.1 g",
		},
		{
			"like its cloud name",
			"hostnames: [tf.hcl_name]",
			[]resources{{"ansible_host.h": declared("web", "", "g"), "vm.x": web}},
			"x 203.0.113.1 g",
		},
		{
			"like an excluded one",
			"exclude: [tf.resource == 'web']",
			[]resources{{"ansible_host.h": declared("web", "", "g"), "vm.web": web, "vm.b": named("b")}},
			"b",
		},
		{
			"like a template",
			"",
			[]resources{
				{
					"ansible_host.h":                   declared("t", "10.0.0.7"),
					"proxmox_virtual_environment_vm.t": `{"name":"t","template":true}`,
				},
			},
			"t 10.0.0.7",
		},
		{
			"like one in a module that is not searched",
			"search_child_modules: false",
			[]resources{{"ansible_host.h": declared("web", "10.0.0.7"), "module.m.vm.web": web}},
			"web 10.0.0.7",
		},
		{
			"alike in two states",
			"allow: [shared_address]",
			[]resources{{"ansible_host.h": declared("h", "10.0.0.1")}, {"ansible_host.h": declared("h", "10.0.0.1")}},
			"a-h 10.0.0.1; b-h 10.0.0.1",
		},
		{
			"like two, with an address",
			"",
			[]resources{{"ansible_host.h": declared("web", "10.0.0.1", "g"), "vm.a": web, "vm.b": named("web")}},
			"a 10.0.0.1 g; b",
		},
		{
			"like two",
			"",
			[]resources{{"ansible_host.h": declared("web", "", "g"), "vm.a": web, "vm.b": named("web")}},
			"error: [ambiguous_name]",
		},
		{
			"in another state",
			"",
			[]resources{{"vm.web": web}, {"ansible_host.h": declared("web", "", "g")}},
			"web 203.0.113.1 g",
		},
		{
			"in another state, at another address",
			"",
			[]resources{{"vm.web": web}, {"ansible_host.h": declared("web", "192.0.2.9", "g")}},
			"a-web 203.0.113.1; b-web 192.0.2.9 g",
		},
		{"a bad address", "", []resources{{"ansible_host.h": declared("h", "-oX")}}, "h; !bad_address"},
		{
			"children",
			"",
			[]resources{{"ansible_host.h": declared("h", "", "a"), "ansible_group.b": `{"name":"b","children":["a"]}`}},
			"h a b",
		},
		{
			"a cycle",
			"",
			[]resources{
				{
					"ansible_group.a": `{"name":"a","children":["b"]}`,
					"ansible_group.b": `{"inventory_group_name":"b","children":["a"]}`,
				},
			},
			"error: groups form a cycle",
		},
		{
			"all as a child",
			"",
			[]resources{{"ansible_group.a": `{"name":"a","children":["all"]}`}},
			"error: groups form a cycle",
		},
		{
			"dropped",
			"resource_types: {ansible_host: false}",
			[]resources{{"ansible_host.h": declared("h", ""), "vm.web": web}},
			"web 203.0.113.1",
		},
	})

	inv, err := build(t, "vars: {d: config}", resources{
		"ansible_host.h":      `{"inventory_hostname":"h","groups":["g"],"vars":{"a":"host","b":"host"}}`,
		"ansible_host_var.a":  `{"inventory_hostname":"h","key":"a","value":"single"}`,
		"ansible_host_var.b":  `{"inventory_hostname":"h","key":"b","value":"weak","variable_priority":10}`,
		"ansible_group_var.c": `{"inventory_group_name":"g","key":"c","value":"group"}`,
		"ansible_group.all":   `{"inventory_group_name":"all","vars":{"c":"all","d":"all","e":"all"}}`,
	}.state(t))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"a": "single", "b": "host", "c": "group", "d": "config", "e": "all"} {
		if v := inv.Lookup("h", name); v.Text() != want || v.Trusted != (name == "d") {
			t.Errorf("%s = %+v, want %s", name, v, want)
		}
	}
}

func TestOutputHosts(t *testing.T) {
	for _, c := range []struct{ config, value, want string }{
		{"[{output: ip, name: notes-vm, groups: [notes]}]", `"203.0.113.5"`, "notes-vm 203.0.113.5 notes"},
		{"{ip: {name: notes-vm, groups: notes}}", `"203.0.113.5"`, "notes-vm 203.0.113.5 notes"},
		{"[ip]", `["10.0.0.1",null]`, "ip-0 10.0.0.1; ip-1"},
		{"ip", `{"name":["a","b"],"public_ip":["203.0.113.1",""],"private_ip":["10.0.0.1","10.0.0.2"]}`,
			"a 203.0.113.1; b 10.0.0.2"},
		{"ip", `{"name":"a","public_ip":"203.0.113.1","ansible_host":"10.0.0.1"}`, "a 10.0.0.1"},
		{"ip", `{"a":"10.0.0.1","b":"b.example.com"}`, "a 10.0.0.1; b b.example.com"},
		{"ip", `{"name":"a","public_ip":"203.0.113.1","ipv6":["2001:db8::1","2001:db8::2"]}`, "a 203.0.113.1"},
		{"ip", `{"name":[],"public_ip":[]}`, "!no_machines"},
		{"ip", `{"public_ip":["203.0.113.1"],"user":"root"}`, "ip-0 203.0.113.1"},
		{"ip", `{"name":["10.0.0.1"],"db":["10.0.0.2"]}`, "name-0 10.0.0.1; db-0 10.0.0.2"},
		{"ip\nallow: [ambiguous_output]", `{"host":"10.0.0.1","guest":"10.0.0.2"}`, "ip 10.0.0.1"},
		{"ip", `{"endpoint":"10.0.0.1","password":"Hunter2","token":"eyJ.aB.cD"}`,
			"endpoint 10.0.0.1; password; token"},
		{"[{output: ip, groups: x}, {output: ip, groups: y}]", `{"a":"10.0.0.1"}`, "a 10.0.0.1 x y"},
		{"[{output: ip, public_ip: wan}]", `[{"name":"a","wan":"203.0.113.5","private_ip":"10.0.0.1"}]`,
			"a 203.0.113.5"},
	} {
		inv, err := build(
			t,
			"default_groups: []\noutput_hosts: "+c.config,
			&state.State{Outputs: []state.Output{{Name: "ip", Value: c.value, Sensitive: true}}},
		)
		if err != nil || summary(inv) != c.want {
			t.Errorf("%s of %s: got %s, %v; want %s", c.config, c.value, summary(inv), err, c.want)
		}
	}
	if _, err := build(
		t,
		"output_hosts: [ips]",
		&state.State{Outputs: []state.Output{{Name: "ip", Value: "1"}}},
	); err == nil ||
		!strings.Contains(err.Error(), `did you mean "ip"`) {
		t.Errorf("a missing output: %v", err)
	}
	if inv, err := build(t, "output_hosts: [ip]", &state.State{}); err != nil || summary(inv) != "" {
		t.Errorf("a destroyed state: %v", err)
	}
}

func TestBastion(t *testing.T) {
	gate := func(n int) resources {
		return resources{
			"vm.gate": vm("gate", fmt.Sprint("203.0.113.", n), "10.0.0.1", `"labels":{"role":"jump"}`),
			"vm.app":  vm(fmt.Sprint("app", n), "192.0.2.1", "10.0.0.2"),
		}
	}
	inner := resources{"vm.db": vm("db", "", "10.0.0.3")}
	runCases(t, []buildCase{
		{"a host", "bastion: gate", []resources{gate(1)}, "app1 10.0.0.2 >203.0.113.1; gate 203.0.113.1"},
		{
			"a group",
			"bastion: {host: role_jump, user: ops}\ndefault_groups: [labels]",
			[]resources{gate(1)},
			"app1 10.0.0.2 >ops@203.0.113.1; gate 203.0.113.1 role_jump",
		},
		{
			"the jump is public whatever compose says",
			"bastion: gate\ncompose: {ansible_host: tf.private_ip}",
			[]resources{gate(1)},
			"app1 10.0.0.2 >203.0.113.1; gate 10.0.0.1",
		},
		{
			"each source its own",
			"bastion: gate",
			[]resources{gate(1), gate(2)},
			"app1 10.0.0.2 >203.0.113.1; a-gate 203.0.113.1; app2 10.0.0.2 >203.0.113.2; b-gate 203.0.113.2",
		},
		{
			"a shared one",
			"bastion: gate",
			[]resources{inner, gate(1)},
			"db 10.0.0.3 >203.0.113.1; app1 10.0.0.2 >203.0.113.1; gate 203.0.113.1",
		},
		{
			"an excluded one is not replaced",
			"bastion: gate\nexclude: [tf.public_ip == '203.0.113.2']",
			[]resources{gate(1), gate(2)},
			"error: the bastion of source b, is no host",
		},
		{
			"nor is one of a group",
			"bastion: jumps\ngroups: {jumps: labels.role == 'jump'}\nexclude: [tf.public_ip == '203.0.113.1']",
			[]resources{gate(1), gate(2)},
			"error: the bastion of source a",
		},
		{
			"a whole source may be excluded",
			"bastion: gate\nexclude: [tf.source == 'b']",
			[]resources{gate(1), gate(2)},
			"app1 10.0.0.2 >203.0.113.1; gate 203.0.113.1",
		},
		{"outside the state", "bastion: jump.example.com", []resources{inner}, "db 10.0.0.3 >jump.example.com"},
		{
			"other connections go direct",
			"bastion: gate\nvars: {ansible_connection: winrm}",
			[]resources{gate(1)},
			"app1 192.0.2.1; gate 203.0.113.1",
		},
		{"a typo", "bastion: gaet", []resources{gate(1)}, `error: did you mean "gate"`},
		{"no public address", "bastion: db", pair, "error: has no public address"},
		{"from inside", "bastion: db\nconnect: private", pair, "db 10.0.0.2; web 10.0.0.1 >10.0.0.2"},
		{"a destroyed state", "bastion: gate", []resources{{}}, ""},
	})
}

func TestAStateWithNoMachinesBesideOthers(t *testing.T) {
	runCases(t, []buildCase{
		{
			"a network is let be",
			"",
			[]resources{{"vm.a": named("a")}, {"aws_vpc.a": `{"id":"x"}`, "aws_db_instance.a": `{"id":"x"}`}},
			"a",
		},
		{
			"a likely machine is not",
			"",
			[]resources{{"vm.a": named("a")}, {"acme_server_v2.a": `{"id":"x"}`}},
			"a; !no_machines",
		},
		{
			"unless it is dropped",
			"resource_types: {acme_server: false}",
			[]resources{{"vm.a": named("a")}, {"acme_server.a": `{"id":"x"}`}},
			"a",
		},
	})
	inv, _ := build(t, "", resources{"vm.a": vm("a", "", "10.0.0.1"), "acme_server.a": `{"id":"x"}`}.state(t))
	if !slices.ContainsFunc(
		inv.Check(),
		func(f finding.Finding) bool { return f.Code == finding.UnknownType },
	) {
		t.Errorf("the check does not mention the unknown type: %v", inv.Check())
	}
}

func TestAdviceOnARuleThatAlwaysFails(t *testing.T) {
	aws := resources{"aws_instance.a": `{"id":"i-1","tags":{"role":"web"}}`}.state(t)
	for rule, want := range map[string]string{
		"ec2_user":                       `write x: "'ec2_user'"`,
		"example.com":                    `write x: "'example.com'"`,
		"labels.role":                    "tf.labels.role works on every cloud",
		"network_interface.0.ip_address": "aws_instance has no such attribute",
		"tags.team":                      "see --explain=a",
	} {
		inv, err := build(t, "compose: {x: "+rule+"}", aws)
		failures := inv.Warnings.WithCode(finding.RuleFails)
		if err != nil || len(failures) != 1 || !strings.Contains(failures[0].Message, want) {
			t.Errorf("%s: got %v, %v; want %q", rule, inv.Warnings, err, want)
		}
	}
}
