package inventory_test

import (
	"strings"
	"testing"
)

func TestADeclaredHostWithSeveralAddresses(t *testing.T) {
	const fails = "error: allow: [several_addresses]"
	named := func(name string) []resources { return []resources{{"ansible_host.a": `{"name":"` + name + `"}`}} }
	twice := func(second string) []resources {
		return []resources{{"ansible_host.a": declared("web", "10.0.0.1"), "ansible_host.b": second}}
	}
	runCases(t, []buildCase{
		{"joined with commas", "", named("10.0.0.1,10.0.0.2"), fails},
		{"joined with line breaks", "", named(`a.example.com\nb.example.com\n`), fails},
		{"a name with a space", "", named("web 1"), "web-1"},
		{"one name at two addresses", "", twice(declared("web", "10.0.0.2")), fails},
		{"one name at one address", "", twice(declared("web", "10.0.0.1")), "web 10.0.0.1"},
		{"one address outranks", "",
			twice(`{"inventory_hostname":"web","vars":{"ansible_host":"10.0.0.2"},"variable_priority":70}`),
			"web 10.0.0.2"},
	})
}

func TestVariableNamesThatAnsibleWillRefuse(t *testing.T) {
	inv, _ := build(t, "", resources{
		"ansible_host.a":  `{"name":"a","groups":["g"],"variables":{"app-port":"80","not":"1","_fine2":"1"}}`,
		"ansible_group.g": `{"name":"g","variables":{"2fa":"on"}}`,
	}.state(t))
	got := messages(inv.Check())
	for name, isRefused := range map[string]bool{
		`"app-port" of a`: true, `"not"`: true, `"2fa" of g`: true, "_fine2": false,
	} {
		if strings.Contains(got, name) != isRefused {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
