package state_test

import (
	"fmt"
	"log"

	"tf-inventory/state"
)

func ExampleParse() {
	s, err := state.Parse([]byte(`{"version": 4, "resources": [{
		"module": "module.app", "mode": "managed", "type": "aws_instance", "name": "web",
		"instances": [{
			"index_key": "blue",
			"attributes": {"id": "i-1", "user_data": "a secret"},
			"sensitive_attributes": [[{"type": "get_attr", "value": "user_data"}]]
		}]
	}]}`), state.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, resource := range s.Resources {
		for _, instance := range resource.Instances {
			fmt.Println(resource.Address(instance.Index), instance.Redacted("null"))
		}
	}
	// Output: module.app.aws_instance.web["blue"] {"id":"i-1"}
}
