package groups_test

import (
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"tf-inventory/groups"
)

var web = groups.Host{Name: "web-1.example", Groups: []string{"zone_a", "all", "role_web", "zone_a"}, Vars: vars{
	"ansible_host": `"10.0.0.5"`,
	"labels":       `{"role": "front-end", "note": ""}`,
	"tags":         `["a-b", "a_b", "", "c"]`,
}}

func apply(t *testing.T, config groups.Config, host groups.Host) ([]groups.Outcome, error) {
	t.Helper()
	rules, err := groups.Compile(config)
	if err != nil {
		t.Fatal(err)
	}
	return rules.Apply(host)
}

func TestCompileNamesEveryBadRule(t *testing.T) {
	_, err := groups.Compile(groups.Config{
		Compose: []groups.Rule{{Name: "user", Expr: "name | uper", Origin: "a.yml:3"}, {Name: "ok", Expr: "1"}},
		Groups:  []groups.Rule{{Expr: "true", Origin: "a.yml:6"}},
		KeyedGroups: []groups.KeyedRule{
			{Key: "zone", ParentGroup: "{{ a", Origin: "a.yml:8"},
			{Key: "labels", DefaultValue: new(""), TrailingSeparator: new(true)},
		},
	})
	const want = `a.yml:3: compose.user: unknown filter "uper"
  name | uper
         ^
did you mean "upper"?
a.yml:6: groups.: the name is empty
a.yml:8: keyed_groups[zone]: parent_group: expected "}}", found the end of the expression
  {{ a
      ^
keyed_groups[labels]: default_value and trailing_separator exclude each other; keep one`
	if err == nil || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func TestFailuresAreFatalOnlyUnderStrict(t *testing.T) {
	for want, config := range map[string]groups.Config{
		"a.yml:2: compose.user: host web-1.example: ubuntu is undefined": {
			Compose: []groups.Rule{{Name: "user", Expr: "ubuntu", Origin: "a.yml:2"}},
		},
		"groups.prod: host web-1.example: labels.env is undefined": {
			Groups: []groups.Rule{{Name: "prod", Expr: "labels.env == 'prod'"}},
		},
		"compose.list: host web-1.example: the rule is not an expression": {
			Compose: []groups.Rule{{Name: "list"}},
		},
		"keyed_groups[labels.note]: host web-1.example: the key is empty": {
			KeyedGroups: []groups.KeyedRule{{Key: "labels.note"}},
		},
		"keyed_groups[tags]: host web-1.example: parent_group: zone is undefined": {
			KeyedGroups: []groups.KeyedRule{{Key: "tags", ParentGroup: "{{ zone }}"}},
		},
		"keyed_groups[tags]: host web-1.example: parent_group: the result is a list": {
			KeyedGroups: []groups.KeyedRule{{Key: "tags", ParentGroup: "{{ tags }}"}},
		},
	} {
		outcomes, err := apply(t, config, web)
		if err != nil || outcomes[0].Err == nil || outcomes[0].Value != "" || outcomes[0].Groups != nil {
			t.Errorf("%s: without strict got %+v, %v", want, outcomes, err)
		}
		config.Strict = true
		if _, err := apply(t, config, web); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLimitsAreAlwaysFatal(t *testing.T) {
	for _, config := range []groups.Config{
		{Compose: []groups.Rule{{Name: "a", Expr: "'a' * 10 ** 9"}}},
		{KeyedGroups: []groups.KeyedRule{{Key: "tags", ParentGroup: "{{ 'a' * 10 ** 9 }}"}}},
	} {
		if _, err := apply(t, config, web); err == nil || !strings.Contains(err.Error(), "limit of 16 MiB") {
			t.Errorf("got %v", err)
		}
	}
}

func TestWhatRulesSee(t *testing.T) {
	refused := errors.New("refused")
	got, err := apply(t, groups.Config{
		Strict: true,
		Compose: []groups.Rule{
			{Name: "ansible_host", Expr: "''"},
			{Name: "labels", Expr: "labels.absent | default(omit)"},
			{Name: "inventory_hostname", Expr: "[group_names, inventory_hostname_short]"},
		},
		KeyedGroups: []groups.KeyedRule{{Key: "[ansible_host, labels.role, inventory_hostname]", Prefix: "k"}},
		Accept: func(name, json string) error {
			if name == "ansible_host" && json == `""` {
				return refused
			}
			return nil
		},
	}, web)
	want := []groups.Outcome{
		{Err: refused},
		{},
		{Value: `[["role_web","zone_a"],"web-1"]`},
		{Groups: []groups.Group{{Name: "k_10_0_0_5"}, {Name: "k_front_end"}, {Name: "k_web_1_example"}}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v (%v)\nwant %+v", got, err, want)
	}
}

func TestHostWithOnlyAnAddress(t *testing.T) {
	got, err := compose(t, groups.Host{Name: "10.0.0.5"}, "[inventory_hostname_short, group_names, name is defined]")
	if got != `["10.0.0.5",[],false]` {
		t.Errorf("got %s (%v)", got, err)
	}
}

func TestKeyedNamesThatAnsibleRefuses(t *testing.T) {
	got, _ := apply(t, groups.Config{NoLeadingSeparator: true, KeyedGroups: []groups.KeyedRule{
		{Key: "tags", ParentGroup: "c"},
		{Key: "1.5", Prefix: "size", ParentGroup: "v{{ 2 }}"},
	}}, web)
	wantGroups := []groups.Group{{Name: "a_b", Parent: "c"}, {Name: "c"}}
	if !reflect.DeepEqual(got[0].Groups, wantGroups) || got[0].Err == nil {
		t.Errorf("got %+v, want %+v and an error for the empty name", got[0], wantGroups)
	}
	if want := []groups.Group{{Name: "size_1_5", Parent: "v2"}}; !reflect.DeepEqual(got[1].Groups, want) {
		t.Errorf("got %+v, want %+v", got[1], want)
	}
}

func TestKeepDashes(t *testing.T) {
	got, _ := apply(t, groups.Config{
		KeepDashes: true,
		Groups:     []groups.Rule{{Name: "my-web", Expr: "true"}},
		KeyedGroups: []groups.KeyedRule{
			{Key: "labels.role", Prefix: "role", Separator: new("-"), ParentGroup: "by-role"},
		},
	}, web)
	want := []groups.Outcome{
		{Groups: []groups.Group{{Name: "my-web"}}},
		{Groups: []groups.Group{{Name: "role-front-end", Parent: "by-role"}}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCleanName(t *testing.T) {
	for name, want := range map[string][2]string{
		"":              {"", ""},
		"role_Web2":     {"role_Web2", "role_Web2"},
		"22.04-lts":     {"_2_04_lts", "22.04-lts"},
		"Веб сервер":    {"Веб_сервер", "Веб_сервер"},
		"{{a}}:b,!&*[]": {"__a___b______", "__a___b______"},
		"a\xff\n":       {"a__", "a__"},
	} {
		if got := [2]string{groups.CleanName(name, false), groups.CleanName(name, true)}; got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestRecipesInTheDocs(t *testing.T) {
	page, err := os.ReadFile("../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	_, recipes, _ := strings.Cut(string(page), "## Recipes\n\n```yaml\n")
	recipes, _, _ = strings.Cut(recipes, "```")
	var document map[string]any
	var config constructed
	if err := yaml.Unmarshal([]byte(recipes), &document); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(marshal(document)), &config); err != nil {
		t.Fatal(err)
	}
	var want result
	if err := json.Unmarshal([]byte(`{
		"new_vars": {"ansible_host": "203.0.113.24", "nat_ip": "203.0.113.24",
			"static_ip": "10.128.0.15", "ansible_user": "ubuntu",
			"cloud_init_user": "deploy", "service_port": 443, "backup_minute": 16},
		"groups": ["backed_up", "edge", "large", "monitored", "office_network", "region_ru_central1/zone_ru_central1_a",
			"tier_none", "web", "zone_ru_central1_a"]}`), &want); err != nil {
		t.Fatal(err)
	}
	checkResult(t, "recipes", config.ours(testHost(t)), want)
}
