package inventory_test

import (
	"regexp"
	"strings"
	"testing"

	"tf-inventory/internal/finding"
	"tf-inventory/state"
)

// withSecret returns a state with one resource, in which the attribute at a dotted path is sensitive.
func withSecret(t *testing.T, resourceType, attributes, path string) *state.State {
	t.Helper()
	var steps []string
	for step := range strings.SplitSeq(path, ".") {
		steps = append(steps, `{"type":"get_attr","value":"`+step+`"}`)
	}
	instance := `{"attributes":` + attributes + `,"sensitive_attributes":[[` + strings.Join(steps, ",") + `]]}`
	resource := `{"mode":"managed","type":"` + resourceType + `","name":"a","instances":[` + instance + `]}`
	s, err := state.Parse([]byte(`{"version":4,"resources":[`+resource+`]}`), state.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestARuleThatMeetsASensitiveValueFails(t *testing.T) {
	s := withSecret(t, "aws_instance", `{"private_ip":"10.0.0.1","tags":{"env":"hunter2","role":"db"}}`, "tags.env")
	for config, fails := range map[string]bool{
		"exclude: [tf.labels.env == 'hunter']":                      true,
		"exclude: [\"tags.env | default('') is match('hunt')\"]":    true,
		"include: [tags.role == 'db' and tags.env is not defined]":  true,
		"groups: {g: tags.env == 'prod'}":                           true,
		"keyed_groups: [{key: tags}]":                               true,
		"hostnames: ['tag:env', 'tag:role']":                        true,
		"compose: {ansible_port: \"tags.env | default(22)\"}":       true,
		"compose: {note: \"tags.env | default('')\"}":               false,
		"exclude: [tags.role == 'web']\ngroups: {g: tags.role}":     false,
		"include_sensitive: true\nexclude: [tf.labels.env == 'no']": false,
	} {
		inv, err := build(t, config, s)
		got := messages(inv.Findings)
		if (err != nil) != fails || strings.Contains(got, "sensitive_rule") != fails ||
			strings.Contains(got, "hunter2") {
			t.Errorf("%s: the warnings are %q", config, got)
		}
	}
}

func TestASensitiveDeclarationFails(t *testing.T) {
	const host = `{"name":"h","groups":["web"],"variables":{"ansible_host":"10.0.0.5","ansible_port":"2222"}}`
	const group = `{"name":"g","children":["c"],"variables":{"ansible_port":"2222"}}`
	for _, c := range []struct {
		resourceType, attributes, path string
		fails                          bool
	}{
		{"ansible_host", host, "groups", true},
		{"ansible_host", host, "variables", true},
		{"ansible_host", host, "variables.ansible_port", true},
		{"ansible_host", host, "variables.ansible_host", false},
		{"ansible_host", host, "name", false},
		{"ansible_group", group, "name", true},
		{"ansible_group", group, "children", true},
		{"ansible_group", group, "variables", true},
	} {
		inv, err := build(t, "", withSecret(t, c.resourceType, c.attributes, c.path))
		if (err != nil) != c.fails || strings.Contains(messages(inv.Findings), "sensitive_declaration") != c.fails {
			t.Errorf("%s.%s: %v, %v", c.resourceType, c.path, inv.Warnings, err)
		}
	}
}

func TestWhatCannotBeWorkedOutIsReported(t *testing.T) {
	const both = "db 10.0.0.2; web 203.0.113.1"
	onlyDeclared := []resources{{"ansible_host.h": declared("h", "")}}
	runCases(t, []buildCase{
		{"a composed name", "compose: {env: labels.env}\nexclude: [env == 'prod']", pair, "error: [unknown_variable]"},
		{"with a default", "compose: {env: labels.env}\nexclude: [env is defined]", pair, "error: [unknown_variable]"},
		{"the groups", "exclude: [group_names is defined]", pair, "error: [unknown_variable]"},
		{"in hostnames", "compose: {n: name}\nhostnames: [n, name]", pair, both + "; !hostname_unused"},
		{"vars in a group rule", "vars: {env: prod}\ngroups: {g: env == 'prod'}", pair, "error: [unknown_variable]"},
		{"hostnames that name nothing", "hostnames: ['tag:Name']", pair, both + "; !hostname_unused"},
		{"a misspelt entry", "hostnames: [lables.role, name]", pair, both + "; !hostname_unused"},
		{"an entry for other machines", "hostnames: [labels.dns, name]", pair, both},
		{"hostnames that do not apply", "hostnames: [name]", onlyDeclared, "h; !hostname_unused"},
	})
}

func TestAnOutputNamedLikeASecretDrawsAdvice(t *testing.T) {
	s := pair[0].state(t)
	s.Outputs = []state.Output{
		{Name: "db_password", Value: `"hunter2"`},
		{Name: "marked_password", Value: `"hunter2"`, Sensitive: true},
		{Name: "site", Value: `"example.test"`},
	}
	inv, err := build(t, "", s)
	if err != nil {
		t.Fatal(err)
	}
	if got := inv.Check(); len(got) != 1 || got[0].Subject != "db_password" || got[0].Code != finding.UnmarkedSecret {
		t.Errorf("got %v", got)
	}
}

// Each case takes the part of the finding that the pattern finds, and puts it into a second config.
func TestHintsWorkWhenPasted(t *testing.T) {
	const typeEntry = `(  resource_types:\n.*)`
	aws := resources{
		"aws_instance.a": `{"id":"i-1","public_ip":"203.0.113.1","private_ip":"10.0.0.1","tags":{"e":"d"}}`,
	}
	for _, c := range []struct {
		config             string
		machines           resources
		hint, pasted, want string
	}{
		{"", resources{"acme_server.a": `{"title":"n","lan":[{"addr":"10.0.0.1"}]}`}, typeEntry, "$1", "n 10.0.0.1"},
		{"", resources{"docker_container.a": `{"name":"n","network_data":[{"ip_address":"172.17.0.2"}]}`},
			typeEntry, "$1", "n 172.17.0.2"},
		{"compose: {ansible_host: private_ip_address}", aws, `write (.*)`, "  compose: {$1}", "a 10.0.0.1"},
		{"compose: {ansible_host: privat_ip}", aws, `write (.*)`, "  compose: {$1}", "a 10.0.0.1"},
		{"hostnames: [instance-id]", aws, `write (\S+)`, "  hostnames: [$1]", "i-1 203.0.113.1"},
		{"compose: {e: tags.e}\nexclude: [e == 'x']", aws, `write (\S+)`, "  exclude: [$1 == 'x']", "a 203.0.113.1"},
	} {
		inv, err := build(t, c.config, c.machines.state(t))
		if len(inv.Findings) != 1 {
			t.Fatalf("%s: %v, %v", c.config, inv.Findings, err)
		}
		hint := regexp.MustCompile(c.hint).FindStringSubmatch(inv.Findings[0].Message)
		if hint == nil {
			t.Fatalf("no hint in %q", inv.Findings[0].Message)
		}
		pasted := "  default_groups: []\n" + strings.ReplaceAll(c.pasted, "$1", hint[1])
		inv, err = build(t, pasted, c.machines.state(t))
		if err != nil || summary(inv) != c.want {
			t.Errorf("%s gives %s, %v", pasted, summary(inv), err)
		}
	}

	inv, _ := build(t, "", resources{"local_file.f": `{"filename":"note.txt","content":"10.0.0.1"}`}.state(t))
	if got := messages(inv.Warnings); strings.Contains(got, "resource_types") {
		t.Errorf("a file is proposed as a machine: %s", got)
	}
}
