package inventory_test

import (
	"fmt"
	"log"

	"tf-inventory/groups"
	"tf-inventory/inventory"
	"tf-inventory/state"
)

func Example() {
	builder, err := inventory.Compile(inventory.Config{
		DefaultGroups: []string{},
		Rules:         groups.Config{KeyedGroups: []groups.KeyedRule{{Key: "tf.labels.role", Prefix: "role"}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	s, err := state.Parse([]byte(`{"version": 4, "resources": [{
		"mode": "managed", "type": "yandex_compute_instance", "name": "web",
		"instances": [{"attributes": {
			"name": "frontend", "labels": {"role": "web"}, "network_interface": [{"nat_ip_address": "203.0.113.10"}]
		}}]
	}]}`), state.Options{})
	if err != nil {
		log.Fatal(err)
	}
	inv, err := builder.Build(inventory.Source{Name: "shop", State: s})
	if err != nil {
		log.Fatal(err)
	}
	for _, host := range inv.Hosts {
		fmt.Println(host.Name, host.Address(), host.Groups[0].Name)
	}
	// Output: frontend 203.0.113.10 role_web
}
