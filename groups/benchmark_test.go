package groups_test

import (
	"fmt"
	"testing"

	"github.com/tidwall/gjson"

	"tf-inventory/groups"
)

// BenchmarkRule times one rule on one host, whose variables are indented as in a state.
func BenchmarkRule(b *testing.B) {
	composed := func(expression string) groups.Config {
		return groups.Config{Compose: []groups.Rule{{Name: "a", Expr: expression}}}
	}
	condition := func(expression string) groups.Config {
		return groups.Config{Groups: []groups.Rule{{Name: "a", Expr: expression}}}
	}
	host := testHost(b)
	for _, c := range []struct {
		name   string
		config groups.Config
	}{
		{"path", composed("network_interface.0.nat_ip_address")},
		{"default", composed("labels.user | default('ubuntu')")},
		{"split", composed("name.split('-')[0] | upper")},
		{"regex", composed(`name | regex_replace('-\d+$', '')`)},
		{"selectattr", composed("network_interface | selectattr('nat') | map(attribute='nat_ip_address') | first")},
		{"condition", condition("labels.env == 'prod' and 'web' in tags")},
		{"undefined", condition("labels.tier == 'db'")},
		{"keyed", groups.Config{KeyedGroups: []groups.KeyedRule{{Key: "labels.role", Prefix: "role"}}}},
		{"keyed_map", groups.Config{KeyedGroups: []groups.KeyedRule{{Key: "labels", Prefix: "label"}}}},
	} {
		rules, err := groups.Compile(c.config)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := rules.Apply(host); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkDirectLookup is BenchmarkRule/path written on gjson.
func BenchmarkDirectLookup(b *testing.B) {
	host := testHost(b)
	for b.Loop() {
		interfaces, _ := host.Vars.Lookup("network_interface")
		if !gjson.Get(interfaces, "0.nat_ip_address").Exists() {
			b.Fatal("no address")
		}
	}
}

// BenchmarkManyRules has as many conditions as compose rules. Ten times the rules should take ten times as long.
func BenchmarkManyRules(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		var config groups.Config
		host := groups.Host{Name: "h", Vars: vars{"zone": `"a"`}}
		for i := range count {
			name := fmt.Sprint("v", i)
			config.Compose = append(config.Compose, groups.Rule{Name: name, Expr: "zone"})
			condition := name + " == zone and group_names is defined"
			config.Groups = append(config.Groups, groups.Rule{Name: name, Expr: condition})
			host.Groups = append(host.Groups, name)
		}
		rules, err := groups.Compile(config)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if _, err := rules.Apply(host); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
