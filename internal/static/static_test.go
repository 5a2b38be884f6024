package static

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testenv.Isolate()
	os.Exit(m.Run())
}

var files = map[string]struct{ text, want string }{
	"hosts.ini": {"; a comment\r\nlone ansible_ssh_host=192.0.2.1\r\n" + `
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
`, "2001:db8::1= shop top web; 2001:db8::2= shop top web; a-1.example.com= shop top web; a-2.example.com= shop top web; " +
		"c-1.example.com= shop top web; c-2.example.com= shop top web; d0=192.0.2.9 db top; d1=192.0.2.9 db top; lone=192.0.2.1; " +
		"w08=192.0.2.8 db shop top web; w09= shop top web; w10= shop top web"},
	"hosts": {`# no extension
all:
  hosts:
    lone: &lone {ansible_host: 192.0.2.1}
  children:
    shop:
      vars: {ansible_host: 192.0.2.9}
      children:
        web:
          hosts:
            "w[1:2]:22":
            copy: {<<: *lone}
db:
  hosts: only
`, "copy=192.0.2.1 shop web; lone=192.0.2.1; only= db; w1=192.0.2.9 shop web; w2=192.0.2.9 shop web"},
}

func summary(hosts []Host) string {
	var lines []string
	for _, h := range hosts {
		lines = append(lines, strings.Join(append([]string{h.Name + "=" + h.Address}, h.Groups...), " "))
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

func TestParse(t *testing.T) {
	for name, file := range files {
		inv, err := Parse(name, []byte("\ufeff"+file.text))
		if err != nil {
			t.Fatal(err)
		}
		if got := summary(inv.Hosts()); got != file.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, file.want)
		}
	}
}

func TestAnsibleReadsTheSame(t *testing.T) {
	ansible, dir := testenv.Tool(t, "ansible-inventory"), t.TempDir()
	for name, file := range files {
		testenv.WriteFiles(t, dir, map[string]string{name: file.text})
		var list map[string]struct {
			Hosts, Children []string
			HostVars        map[string]map[string]any
		}
		if err := json.Unmarshal([]byte(testenv.Run(t, dir, []string{"HOME=" + dir}, ansible, "-i", name, "--list").Stdout), &list); err != nil {
			t.Fatal(err)
		}
		groupsOf := map[string][]string{}
		var visit func(path []string, group string)
		visit = func(path []string, group string) {
			if group != "all" && group != "ungrouped" {
				path = append(slices.Clone(path), group)
			}
			for _, host := range list[group].Hosts {
				groupsOf[host] = append(groupsOf[host], path...)
			}
			for _, child := range list[group].Children {
				visit(path, child)
			}
		}
		visit(nil, "all")
		var hosts []Host
		for host := range maps.Keys(groupsOf) {
			h := Host{Name: host, Groups: slices.Compact(slices.Sorted(slices.Values(groupsOf[host])))}
			for _, variable := range []string{"ansible_host", "ansible_ssh_host"} {
				if address, ok := list["_meta"].HostVars[host][variable]; ok {
					h.Address = fmt.Sprint(address)
				}
			}
			hosts = append(hosts, h)
		}
		if got := summary(hosts); got != file.want {
			t.Errorf("%s:\nAnsible has %s\nwant        %s", name, got, file.want)
		}
	}
}

func TestBadFiles(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "no hosts and no groups",
		"[web\n":                        "line 1: expected a section",
		"[web:kids]\n":                  "line 1: expected a section",
		"a\nb secret\n":                 "line 2: expected NAME=VALUE",
		"a x='secret\n":                 "line 1: a quote is not closed",
		"[a:vars]\nsecret\n":            "line 2: expected NAME=VALUE",
		"w[1:x]\n":                      "line 1: a range must be",
		"w[01:100]\n":                   "line 1: a range must be",
		"w[1:5:0]\n":                    "line 1: a range must be",
		"w[0:999999999999]\n":           "limit of 200000 hosts",
		"a[1:150000]\nb[1:150000]\n":    "line 2: the ranges stand for more",
		"all:\n  hosts: [secret]\n":     "line 2: expected a map",
		"---\nplugin: constructed\n":    "a plugin's config",
		"#!/usr/bin/env tf-inventory\n": "not a static inventory",
	} {
		if _, err := Parse("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, file := range files {
		f.Add(file.text)
	}
	f.Add("[a:children]\nb\n[b:children]\na\n[a]\nh\n")
	f.Fuzz(func(t *testing.T, text string) {
		inv, err := Parse("f", []byte(text))
		if err != nil {
			return
		}
		for _, h := range inv.Hosts() {
			if h.Name == "" || slices.ContainsFunc(h.Groups, func(name string) bool { return !inv.HasGroup(name) }) {
				t.Fatalf("%+v", h)
			}
		}
	})
}
