package inventory_test

import (
	"fmt"
	"testing"

	"tf-inventory/groups"
	"tf-inventory/internal/diff"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

// BenchmarkLargeConfigs builds and compares an inventory. Ten times the entries should take ten times as long.
func BenchmarkLargeConfigs(b *testing.B) {
	grow := map[string]func(config *inventory.Config, s *state.State, name string){
		"compose": func(config *inventory.Config, _ *state.State, name string) {
			config.Rules.Compose = append(config.Rules.Compose, groups.Rule{Name: name, Expr: "tf.name"})
		},
		"groups": func(config *inventory.Config, _ *state.State, name string) {
			config.Rules.Groups = append(config.Rules.Groups, groups.Rule{Name: name, Expr: "true"})
		},
		"output_hosts": func(config *inventory.Config, s *state.State, name string) {
			config.OutputHosts = append(config.OutputHosts, inventory.OutputHosts{Output: name})
			s.Outputs = append(s.Outputs, state.Output{Name: name, Value: `"` + name + `.example.test"`})
		},
	}
	for kind, add := range grow {
		for _, count := range []int{1000, 10_000} {
			config := inventory.Config{OutputHosts: []inventory.OutputHosts{{Output: "first"}}}
			s := &state.State{Outputs: []state.Output{{Name: "first", Value: `"10.0.0.1"`}}}
			for i := range count {
				add(&config, s, fmt.Sprint("n", i))
			}
			b.Run(fmt.Sprint(kind, "/", count), func(b *testing.B) {
				for b.Loop() {
					builder, err := inventory.Compile(config)
					if err != nil {
						b.Fatal(err)
					}
					inv, err := builder.Build(inventory.Source{Name: "default", State: s})
					if err != nil || len(diff.Compare(inv, inv)) > 0 {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
