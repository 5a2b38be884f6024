package inventory_test

import (
	"fmt"
	"testing"

	"tf-inventory/groups"
	"tf-inventory/internal/diff"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

// BenchmarkOtherResources reads one of many resources for each machine. Ten times the machines should take ten times
// as long.
func BenchmarkOtherResources(b *testing.B) {
	rule := groups.Rule{Name: "disk", Expr: "tf_resources.yandex_compute_disk.data[name].id"}
	builder, _ := inventory.Compile(inventory.Config{Rules: groups.Config{Compose: []groups.Rule{rule}, Strict: true}})
	for _, count := range []int{1000, 10_000} {
		r := resources{}
		for i := range count {
			r[fmt.Sprintf("vm.a[%d]", i)] = vm(fmt.Sprint("n", i), "", "10.0.0.1")
			r[fmt.Sprintf(`yandex_compute_disk.data["n%d"]`, i)] = `{"id":"d"}`
		}
		source := inventory.Source{State: r.state(b)}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if _, err := builder.Build(source); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkLargeConfigs builds and compares an inventory. Ten times the entries should take ten times as long.
func BenchmarkLargeConfigs(b *testing.B) {
	grow := map[string]func(config *inventory.Config, s *state.State, name string){
		"compose": func(config *inventory.Config, _ *state.State, name string) {
			config.Rules.Compose = append(config.Rules.Compose, groups.Rule{Name: name, Expr: "tf.name"})
		},
		"groups": func(config *inventory.Config, _ *state.State, name string) {
			config.Rules.Groups = append(config.Rules.Groups, groups.Rule{Name: name, Expr: "true"})
		},
		"hosts that name nothing": func(config *inventory.Config, s *state.State, name string) {
			config.Hosts = append(config.Hosts, inventory.HostDefinition{Name: "gone-" + name})
			addOutputHost(config, s, name)
		},
		"output_hosts": addOutputHost,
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

func addOutputHost(config *inventory.Config, s *state.State, name string) {
	config.OutputHosts = append(config.OutputHosts, inventory.OutputHosts{Output: name})
	s.Outputs = append(s.Outputs, state.Output{Name: name, Value: `"` + name + `.example.test"`})
}
