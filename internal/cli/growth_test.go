package cli

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

// growingInput is a project with parts that are repeated. In those, NUMBER counts up and ADDRESS is a new address.
type growingInput struct {
	// config is followed by the entries. resource has a %s for the elements.
	config, entry, resource, element string
	exit                             int
}

const (
	growingMachines = `{"mode":"managed","type":"aws_instance","name":"web","instances":[%s]}`
	growingMachine  = `{"index_key":NUMBER,"attributes":{"id":"i-NUMBER","private_ip":"ADDRESS",
		"tags":{"Name":"web-NUMBER","shard":"NUMBER"}}}`
)

var growingInputs = map[string]growingInput{
	"hosts that name nothing": {"hosts:", "  old-NUMBER: {port: 1}", growingMachines, growingMachine, 2},
	"groups that list a host": {"groups:", "  gNUMBER: {hosts: web-NUMBER}", growingMachines, growingMachine, 0},
	"unmet expectations":      {"expect:", "  old_NUMBER: 1", growingMachines, growingMachine, 2},
	"vars":                    {"vars:", "  vNUMBER: 1", growingMachines, growingMachine, 0},
	"members of a group": {
		resource: `{"mode":"managed","type":"yandex_compute_instance_group","name":"web","instances":[{"attributes":
			{"instances":[%s],"instance_template":[{"labels":{"role":"{role}"}}],"variables":{"role":"a"}}}]}`,
		element: `{"instance_id":"iNUMBER","name":"web-NUMBER","network_interface":[{"ip_address":"ADDRESS"}]}`,
	},
	"scale sets": {
		config: "resource_types: {data.azurerm_virtual_machine_scale_set: true}", resource: "%s",
		element: `{"mode":"managed","type":"azurerm_linux_virtual_machine_scale_set","name":"sNUMBER",
			"instances":[{"attributes":{"id":"sNUMBER","instances":1}}]},
			{"mode":"data","type":"azurerm_virtual_machine_scale_set","name":"sNUMBER","instances":[{"attributes":
			{"id":"sNUMBER","instances":[{"name":"web-NUMBER","private_ip_address":"ADDRESS"}]}}]}`,
	},
}

func (in growingInput) files(count int) map[string]string {
	var entries, elements []string
	for i := range count {
		numbered := strings.NewReplacer("NUMBER", fmt.Sprint(i), "ADDRESS", fmt.Sprintf("10.%d.%d.1", i/256, i%256))
		entries, elements = append(entries, numbered.Replace(in.entry)), append(elements, numbered.Replace(in.element))
	}
	resources := fmt.Sprintf(in.resource, strings.Join(elements, ","))
	return map[string]string{
		"terraform.tfstate":       `{"version":4,"resources":[` + resources + "]}",
		"inventory.terraform.yml": in.config + "\n" + strings.Join(entries, "\n"),
	}
}

// BenchmarkGrowth should take ten times as long for ten times the input.
func BenchmarkGrowth(b *testing.B) {
	for name, input := range growingInputs {
		for _, count := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				b.Chdir(b.TempDir())
				testenv.WriteFiles(b, ".", input.files(count))
				process := Process{Args: []string{"tf-inventory", "--check"}, Stdout: io.Discard, Stderr: io.Discard}
				for b.Loop() {
					if exit := Run(b.Context(), process); exit != input.exit {
						b.Fatalf("exit %d, want %d", exit, input.exit)
					}
				}
			})
		}
	}
}
