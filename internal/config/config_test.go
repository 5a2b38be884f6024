package config

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"tf-inventory/internal/ansible"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
	"tf-inventory/state/backend"
)

func mustLoad(t testing.TB, name string) *Config {
	t.Helper()
	c, err := Load(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// every-key.yml stands for the configs that users have: it must keep loading as it is.
func TestEveryKey(t *testing.T) {
	c := mustLoad(t, "every-key.yml")
	if _, err := inventory.Compile(c.Inventory); err != nil {
		t.Error(err)
	}
	want := []backend.Source{
		{
			Name:               "net",
			ProjectPath:        "../network",
			Workspace:          "007",
			BinaryPath:         "tofu",
			Dir:                "testdata",
			BackendType:        "s3",
			BackendConfigFiles: []string{"common.tfbackend"},
			BackendConfig: map[string]json.RawMessage{
				"bucket":         []byte(`"states"`),
				"key":            []byte(`"0123"`),
				"use_path_style": []byte("true"),
			},
		},
		{
			StateFile:          "old/*.tfstate",
			BinaryPath:         "tofu",
			Dir:                "testdata",
			BackendConfigFiles: []string{"common.tfbackend"},
			BackendConfig:      map[string]json.RawMessage{"bucket": []byte(`"states"`)},
		},
	}
	if !reflect.DeepEqual(c.Sources, want) {
		t.Errorf("sources:\ngot  %+v\nwant %+v", c.Sources, want)
	}
	inv := c.Inventory
	keyFile, _ := filepath.Abs("testdata/keys/id")
	for _, pair := range [][2]any{
		{c.OnLock, backend.WaitOnLock},
		{fmt.Sprint(inv.Rules.Compose[1:]),
			"[{ansible_port 2222 testdata/every-key.yml:17} {managed true testdata/every-key.yml:18}]"},
		{*inv.Rules.KeyedGroups[0].Separator + *inv.Rules.KeyedGroups[0].DefaultValue, "none"},
		{[]bool{inv.Rules.Strict, inv.Rules.NoLeadingSeparator, inv.Rules.KeepDashes,
			inv.IncludeSensitive.All, inv.RootModuleOnly, inv.AllAttributes},
			[]bool{true, true, true, true, true, true}},
		{*c.Connection.Bastion, connect.Bastion{Host: "gate", User: "ops", Port: 2200,
			KeyFile: keyFile, Origin: "testdata/every-key.yml:30"}},
		{inv.Vars, []ansible.Variable{
			{Name: "mode", JSON: "420", Trusted: true, Origin: "testdata/every-key.yml:33"},
			{Name: "enabled", JSON: "true", Trusted: true, Origin: "testdata/every-key.yml:34"},
			{Name: "raw", JSON: `{"__ansible_unsafe":"{{ x }}"}`, Trusted: true, Origin: "testdata/every-key.yml:35"},
			{Name: "password", JSON: `{"__ansible_vault":"$ANSIBLE_VAULT;1.1;AES256\n6162\n"}`,
				Trusted: true, Origin: "testdata/every-key.yml:36"},
		}},
		{inv.DefaultGroups, []string{"labels", "zone"}},
		{[]string{inv.ResourceTypes[0].Type, inv.ResourceTypes[1].Type, fmt.Sprint(inv.ResourceTypes[2].Drop)},
			[]string{"acme_box", "acme_vm", "true"}},
		{inv.OutputHosts[0].Name + inv.OutputHosts[0].Groups[0], "notes-vmnotes"},
		{inv.Expect[0].AtLeast, 2},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("got %v, want %v", pair[0], pair[1])
		}
	}
}

func TestEveryKeyOfTheSecondRelease(t *testing.T) {
	c := mustLoad(t, "every-key-2.yml")
	if _, err := inventory.Compile(c.Inventory); err != nil {
		t.Error(err)
	}
	inv := c.Inventory
	got := fmt.Sprintln(inv.Groups[0].Hosts, inv.Groups[1].Children, inv.Hosts[0].Name, inv.StateVars[0].Name,
		*inv.Expect[0].AtMost, inv.Facts, c.Connection.Bastion.For != nil, c.Connection.Bastion.SSHArgs,
		c.Connection.PlaybookDir, c.Connection.HostKeys,
		c.Live, c.Folders, c.Yandex)
	want := "[resource_pg[0]] [master] localhost db_host 1 [private_ip labels] " +
		"true -o BatchMode=yes playbooks pin true [{b1gexample }] {api.yandexcloud.kz key.json work}\n"
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestFaults(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		laughs += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for text, want := range map[string]string{
		"- secret":                                       "c.yml:1: expected a map",
		"a: b: secret":                                   "invalid YAML",
		"backend_config: {password: *secret}":            "invalid YAML",
		"strict: true\n---\nstrict: true":                "a second YAML document",
		"\n\nprojectpath: x":                             `:3: unknown key "projectpath"; did you mean "project_path"`,
		"all:\n  hosts: {}":                              "looks like a static inventory",
		"state_file: ''":                                 "state_file: it is empty",
		"state_file: [secret]":                           "state_file: expected text, found a list",
		"compose: [a]":                                   "compose: expected a map",
		"keyed_groups: [labels.role]":                    "keyed_groups[0]: expected a map such as",
		"keyed_groups: [{prefix: a}]":                    "keyed_groups[0]: `key` is missing",
		"include: [[a]]":                                 "include[0]: expected an expression",
		"a: 1\nb: 2\n\ninclude: [x in ['secret']]\nc: 3": "invalid YAML: line 4: ",
		"exclude: [labels['secret']]\nb: 2":              "invalid YAML: line 1: ",
		"a: [\n 1,\n 2]\ngroups:\n  a: b\n  web: 'secret' in tags\n  c: d": "invalid YAML: line 6: ",
		"exclude: [a | default('secret', true)]":                           "or {...}, a comma ends the value",
		"keyed_groups: [{key: a | default('secret', true)}]":               "a comma ends the value",
		"sources: []":                         "sources: the list is empty",
		"sources: [{path: a}]":                `sources[0]: unknown key "path"`,
		"sources: [{name: a}, {name: a}]":     "sources[1]: an earlier source has the same name",
		"state_file: a\nsources: [{name: a}]": "c.yml:2: sources: it cannot stand beside",
		"on_lock: secret":                     "on_lock: expected one of warn, wait, fail",
		"default_groups: [label]":             `did you mean "labels"?`,
		"bastion: {user: a}":                  "bastion: `host` is missing",
		"bastion: {host: a, port: 70000}":     "bastion.port: expected a whole number from 1 to 65535",
		"expect: {web: many}":                 "expect.web: expected a whole number",
		"resource_types: {a: {publicip: x}}":  `resource_types.a: unknown key "publicip"; did you mean "public_ip"?`,
		"output_hosts: [{name: a}]":           "`output` is missing",
		"vars: {a: {{ b }} }":                 "needs quotes",
		"vars: &a {b: *a}":                    "an alias refers to a value that contains it",
		"use_extra_vars: true":                "does not pass extra variables",
		"#!/usr/bin/env tf-inventory":         "needs the line `plugin: tf-inventory`",
		laughs:                                "aliases expand to more than the limit",
		"vars: " + strings.Repeat("[", 300) + strings.Repeat("]", 300): "nested deeper than the limit",
	} {
		if _, err := Parse(
			"c.yml",
			[]byte(text),
		); err == nil || !strings.Contains(err.Error(), want) ||
			strings.Contains(err.Error(), "secret") {
			t.Errorf("%.60q: got %v, want %q", text, err, want)
		}
	}
}

func TestWorkspaceReachesS3Entries(t *testing.T) {
	c, err := Parse(
		"c.yml",
		[]byte(
			"workspace: qa\nsources: [{state_file: s3://b/k}, {state_file: a.tfstate}, "+
				"{state_file: 'https://example.com/s'}]",
		),
	)
	if err != nil || c.Sources[0].Workspace != "qa" || c.Sources[1].Workspace+c.Sources[2].Workspace != "" {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestSizeLimit(t *testing.T) {
	if _, err := Load("/dev/zero"); err == nil || !strings.Contains(err.Error(), "limit of 4 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestSavedOnWindows(t *testing.T) {
	want := mustLoad(t, "every-key.yml")
	data, _ := os.ReadFile(want.Path)
	utf16 := []byte{0xff, 0xfe}
	for _, c := range []byte(strings.ReplaceAll(string(data), "\n", "\r\n")) {
		utf16 = append(utf16, c, 0)
	}
	want.FirstLine.CRLF, want.FirstLine.Encoded = true, true
	if got, err := Parse(want.Path, utf16); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func FuzzParse(f *testing.F) {
	data, _ := os.ReadFile("testdata/every-key.yml")
	f.Add(data)
	f.Add(
		[]byte(
			"output_hosts: {a: b, c: {name: d}}\nvars: {<<: [{a: 1:30}, {b: 0x_f}], c: !!float 1}\n" +
				"project_path: [a, b]",
		),
	)
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := Parse("c.yml", data)
		if err != nil {
			return
		}
		for _, v := range c.Inventory.Vars {
			if !json.Valid([]byte(v.JSON)) {
				t.Fatalf("vars.%s is %s", v.Name, v.JSON)
			}
		}
		_, _ = inventory.Compile(c.Inventory)
	})
}

func TestKeyFileStartsAtTheConfigUnlessATemplateStartsIt(t *testing.T) {
	for written, want := range map[string]string{
		"keys/{{ stage }}.pem":                 "/project/keys/{{ stage }}.pem",
		"{{ keys }}/id":                        "{{ keys }}/id",
		"{% if ci %}/a{% else %}/b{% endif %}": "{% if ci %}/a{% else %}/b{% endif %}",
	} {
		c, err := Parse("/project/a.yml", fmt.Appendf(nil, "bastion: {host: gate, key_file: %q}", written))
		if err != nil {
			t.Fatal(err)
		}
		if got := c.Connection.Bastion.KeyFile; got != want {
			t.Errorf("%s: got %s", written, got)
		}
	}
}
