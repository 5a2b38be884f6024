package static

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/pattern"
	"tf-inventory/internal/dev/fleet"
	"tf-inventory/internal/dev/testenv"
)

var _ pattern.Inventory = (*Inventory)(nil)

func TestMain(m *testing.M) {
	testenv.Isolate()
	os.Exit(m.Run())
}

var files = map[string]struct{ text, want string }{
	"hosts.ini": {"; a comment\r\nlone ansible_ssh_host=192.0.2.1 ansible_host=192.0.2.2\r\n" + `
[web] # front
w[08:10]:2222 ansible_user='a b' # note
[a:c:2]-[1:2].example.com
[2001:db8::1]:22
2001:db8::2
[db]
w08 ansible_host="192.0.2.8"
d[:1]
[db:vars]
ansible_host = 192.0.2.9
[shop:children]
web # all of it
[top:children]
shop
db
`, "lone=192.0.2.1; w08=192.0.2.8 db shop top web; w09= shop top web; w10= shop top web; " +
		"a-1.example.com= shop top web; a-2.example.com= shop top web; c-1.example.com= shop top web; " +
		"c-2.example.com= shop top web; 2001:db8::1= shop top web; 2001:db8::2= shop top web; " +
		"d0=192.0.2.9 db top; d1=192.0.2.9 db top"},
	"hosts": {`# no extension
all:
  hosts:
    lone: &lone {ansible_host: 192.0.2.1}
  children:
    shop:
      vars: {ansible_host: 192.0.2.9, a: 1, a: [yes, 0644, 1e3, 1.5e+3, 1:30, ~, "007", {b: 1, b: 2}]}
      children:
        web:
          hosts:
            "w[1:2]:22":
            copy: {<<: *lone}
db:
  hosts: only
`, "lone=192.0.2.1; w1=192.0.2.9 shop web; w2=192.0.2.9 shop web; copy=192.0.2.1 shop web; only= db"},
	"hosts.json": {
		`{"web": {
			"hosts": {"a": {"ansible_host": "b", "c": [1e3, 2, null, "\ud83d\ude00", true]}}}}`,
		"a=b web",
	},
}

func mustParse(t testing.TB, name, text string) *Inventory {
	t.Helper()
	inv, err := Parse(name, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return inv
}

func TestHostsAddressesAndGroups(t *testing.T) {
	for name, file := range files {
		var hosts []string
		for _, host := range mustParse(t, name, "\ufeff"+file.text).Hosts() {
			hosts = append(hosts, strings.Join(append([]string{host.Name + "=" + host.Address}, host.Groups...), " "))
		}
		if got := strings.Join(hosts, "; "); got != file.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, file.want)
		}
	}
}

func describe(vars []ansible.Variable) string {
	var parts []string
	for _, v := range vars {
		parts = append(parts, fmt.Sprintf("%s=%s@%s", v.Name, v.JSON, v.Origin))
	}
	return strings.Join(parts, " ")
}

func TestVariablesHaveTypesAndLines(t *testing.T) {
	for text, want := range map[string]string{
		"[g]\nh:22 a=\"1\" b=\"'1'\" c=true\n[g:vars]\nd=\"1\"\ne=1.10 # note\na=0\n": `d="1"@f:4 e=1.1@f:5 a=1@f:2 ` +
			`ansible_port=22@f:2 b="1"@f:2 c="true"@f:2`,
		"g:\n  hosts:\n    h:\n      a: !vault x\n      b: !unsafe [y1]\n": `a={"__ansible_vault":"x"}@f:4 ` +
			`b=[{"__ansible_unsafe":"y1"}]@f:5`,
		"{\"g\": {\"hosts\": {\"h\": {\n\n\"a\":\n1e3}}}}": `a=1000.0@f:3`,
		"h a=1,2 b={3,1,3} c=\"b'x'\" d=1j e=1e999\n": `a=[1,2]@f:1 b=[3,1]@f:1 c="x"@f:1 ` +
			`d="1j"@f:1 e="1e999"@f:1`,
	} {
		inv := mustParse(t, "f", text)
		if got := describe(inv.EffectiveVars(inv.Host("h"))); got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestAnUnsafeAddressIsItsText(t *testing.T) {
	inv := mustParse(t, "f", "all:\n  hosts:\n    h: {ansible_host: !unsafe a.example.com}\n")
	if got := inv.Host("h").Address; got != "a.example.com" {
		t.Errorf("got %q", got)
	}
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		"h\n[a:children]\nb\n":         "line 3: this group has no section",
		"h\n[b:vars]\nx=1\n":           "line 2: this group has no section",
		"b:\n  hosts: h\n  host: i\n":  "line 3: a group has only hosts",
		"b:\n  hosts: h\nversion: 1\n": "line 3: expected a group",
	} {
		inv := mustParse(t, "f", text)
		if len(inv.Findings) != 1 || !strings.HasPrefix(inv.Findings[0].Message, want) || !inv.HasGroup("b") {
			t.Errorf("%q: got %v, want %q", text, inv.Findings, want)
		}
	}
}

func TestBadFiles(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "no hosts and no groups",
		"[web\n":                             "line 1: expected a section",
		"[web:kids]\n":                       "line 1: expected a section",
		"[ web ]\n":                          "line 1: expected a section",
		"a\nb secret\n":                      "line 2: expected NAME=VALUE",
		"a x='secret\n":                      "line 1: a quote is not closed",
		"a\nsecret:\n":                       "line 2: expected a host's name",
		"[a:vars]\nsecret\n":                 "line 2: expected NAME=VALUE",
		"[a:children]\nb secret\n":           "line 2: expected one group's name",
		"[a:children]\nall\n":                "line 1: this group has `all` as a child",
		"[a:children]\nb\n[b:children]\na\n": "line 1: this group, or a group above it, is its own descendant",
		"[all:vars]\nansible_group_priority=secret\n": "line 1: the ansible_group_priority of group all must be",
		"w[1:x]\n":                   "line 1: a range must be",
		"w[01:100]\n":                "line 1: a range must be",
		"w[1:5:0]\n":                 "line 1: a range must be",
		"w[0:999999999999]\n":        "limit of 200000 hosts",
		"w[0:999][0:999]\n":          "limit of 200000 hosts",
		"a[1:150000]\nb[1:150000]\n": "line 2: the ranges stand for more",
		"a[1:150000]" + strings.Repeat(" x=1", 20): "limit of 2000000 variables",
		"all:\n  hosts: [secret]\n":                "line 2: expected a map",
		"all:\n  hosts: {a: secret}\n":             "line 2: expected a map of variables",
		"state_file: secret\n":                     "line 1: expected a group",
		"---\nplugin: constructed\n":               "a plugin's config",
		"#!/usr/bin/env tf-inventory\n":            "not a static inventory",
	} {
		_, err := Parse("f", []byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

// The text of a local_file comes from a state, so it does not pass through Load.
func TestParseRefusesATextAboveTheLimit(t *testing.T) {
	_, err := Parse("f", make([]byte, MaxSize+1))
	if err == nil || !strings.Contains(err.Error(), "limit of 64 MiB") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, file := range files {
		f.Add(file.text)
	}
	for _, value := range values {
		f.Add("h\n[all:vars]\nv=" + value)
	}
	f.Add("[a:children]\nb\n[b:children]\na\n[a]\nh\n")
	f.Fuzz(func(t *testing.T, text string) {
		inv, err := Parse("f", []byte(text))
		if err != nil {
			return
		}
		if all, _ := inv.GroupHosts("all"); len(all) != len(inv.Hosts()) {
			t.Fatalf("all has %d of the %d hosts", len(all), len(inv.Hosts()))
		}
		for _, host := range inv.Hosts() {
			if host.Name == "" || slices.ContainsFunc(host.Groups, func(g string) bool { return !inv.HasGroup(g) }) {
				t.Fatalf("%+v", host)
			}
			for _, variable := range inv.EffectiveVars(host) {
				if !json.Valid([]byte(variable.JSON)) {
					t.Fatalf("%+v", variable)
				}
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, hosts := range []int{1000, 10_000} {
		text := string(fleet.HostsINI(hosts))
		b.Run(fmt.Sprint(hosts), func(b *testing.B) {
			for b.Loop() {
				inv := mustParse(b, "hosts.ini", text)
				for _, host := range inv.Hosts() {
					inv.EffectiveVars(host)
				}
			}
		})
	}
}

func TestARangeThatIsRepeatedCountsOnce(t *testing.T) {
	if inv := mustParse(t, "f", "[a]\nh[1:100001]\n[b]\nh[1:100001]\n"); len(inv.Hosts()) != 100001 {
		t.Errorf("got %d hosts", len(inv.Hosts()))
	}
}

func TestAFileCalledYAMLMayHoldINI(t *testing.T) {
	for _, text := range []string{"[web]\na x=1\n", "a\nb\n", "a x=1\n[web]\n", "%YAML 1.1\n---\nweb: {hosts: a}\n"} {
		if inv := mustParse(t, "hosts.yml", text); !inv.HasHost("a") {
			t.Errorf("%q: got %v", text, inv.HostNames())
		}
	}
	if _, err := Parse("hosts.yml", []byte("web:\n  hosts: [\n")); err == nil {
		t.Error("broken YAML was read")
	}
}

func TestALaterFileAddsToAnEarlierOne(t *testing.T) {
	inv, err := ParseAll([]File{
		{Name: "a.yml", Data: []byte("web: {hosts: {a: {x: 1, y: 1}}}\nungrouped: {hosts: b}")},
		{Name: "b.ini", Data: []byte("[db]\na x=2\nb\n[web:vars]\nz=3\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, v := range inv.EffectiveVars(inv.Host("a")) {
		got = append(got, v.Name+"="+v.JSON)
	}
	if all := fmt.Sprint(got, inv.Group("ungrouped").Hosts, inv.Findings); all != "[z=3 x=2 y=1] [] []" {
		t.Errorf("got %s", all)
	}
}
