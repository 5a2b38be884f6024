package groups_test

import (
	"slices"
	"testing"

	"tf-inventory/groups"
	"tf-inventory/internal/expr"
	"tf-inventory/internal/rawjson"
)

var unknown = `"` + rawjson.Unknown + `"`

var planned = groups.Host{Name: "web-1", Vars: vars{
	"role":   `"web"`,
	"zone":   unknown,
	"tags":   `["a", ` + unknown + `, [` + unknown + `]]`,
	"labels": `{"id": ` + unknown + `, "env": "prod"}`,
}}

func TestUnknownPartsOfAKeyGiveNoGroup(t *testing.T) {
	for _, c := range []struct {
		rule groups.KeyedRule
		want []groups.Group
	}{
		{groups.KeyedRule{Key: "zone[:-2]", Prefix: "region"}, nil},
		{groups.KeyedRule{Key: "zone", DefaultValue: new("none"), ParentGroup: "zones"}, nil},
		{groups.KeyedRule{Key: "tags", ParentGroup: "tags"}, []groups.Group{{Name: "_a", Parent: "tags"}}},
		{groups.KeyedRule{Key: "labels"}, []groups.Group{{Name: "_env_prod"}}},
		{groups.KeyedRule{Key: "role", ParentGroup: "in_{{ zone }}"}, []groups.Group{{Name: "_web"}}},
	} {
		outcomes, err := apply(t, groups.Config{Strict: true, KeyedGroups: []groups.KeyedRule{c.rule}}, planned)
		if err != nil || !slices.Equal(outcomes[0].Groups, c.want) || !expr.IsUnknown(outcomes[0].Err) {
			t.Errorf("%s: got %v (%v), want %v and an unknown rest", c.rule.Key, outcomes, err, c.want)
		}
	}
}

func TestAComposedValueStaysUnknownForLaterRules(t *testing.T) {
	outcomes, err := apply(t, groups.Config{
		Strict:  true,
		Compose: []groups.Rule{{Name: "region", Expr: "zone[:-2]"}},
		Groups:  []groups.Rule{{Name: "abroad", Expr: "region != 'ru'"}},
	}, planned)
	if err != nil {
		t.Fatal(err)
	}
	if composed := outcomes[0]; composed.Value != unknown || composed.Err != nil {
		t.Errorf("the variable is %v", composed)
	}
	if condition := outcomes[1]; condition.Groups != nil || !expr.IsUnknown(condition.Err) {
		t.Errorf("the condition gives %v", condition)
	}
}
