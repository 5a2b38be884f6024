package groups_test

import (
	"fmt"
	"log"

	"tf-inventory/groups"
)

// vars holds the JSON of each variable.
type vars map[string]string

func (v vars) Lookup(name string) (string, bool) {
	json, ok := v[name]
	return json, ok
}

func Example() {
	rules, err := groups.Compile(groups.Config{
		Compose: []groups.Rule{{Name: "ansible_host", Expr: "nics.0.address"}},
		Groups:  []groups.Rule{{Name: "production", Expr: "labels.env == 'prod'"}},
		KeyedGroups: []groups.KeyedRule{
			{Key: "labels.role", Prefix: "role", ParentGroup: "roles"},
			{Key: "labels.team"},
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	outcomes, err := rules.Apply(groups.Host{Name: "web-1", Vars: vars{
		"nics":   `[{"address": "203.0.113.7"}]`,
		"labels": `{"env": "prod", "role": "front-end"}`,
	}})
	if err != nil {
		log.Fatal(err)
	}
	for i, rule := range rules.List() {
		fmt.Printf("%s: %+v\n", rule, outcomes[i])
	}
	// Output:
	// compose.ansible_host: {Value:"203.0.113.7" Groups:[] Err:<nil>}
	// groups.production: {Value: Groups:[{Name:production Parent:}] Err:<nil>}
	// keyed_groups[labels.role]: {Value: Groups:[{Name:role_front_end Parent:roles}] Err:<nil>}
	// keyed_groups[labels.team]: {Value: Groups:[] Err:labels.team is undefined}
}
